"""A daily race with a large table against a small one, and a server that holds many open challenges."""

import asyncio
import random
import statistics
import time
from collections import defaultdict

from tests.support.servers import Redis, Server
from thieves_protocol.messages import race, windows
from thieves_protocol.shuffle import SEED_BYTES
from thieves_server.domain.deal import Deal
from thieves_server.domain.window.attempts import Attempt, Tally
from thieves_server.eventlog.kinds import WINDOW
from thieves_server.service.windows.windows import attempt_records
from thieves_server.store import key_of, make_store, stored
from thieves_server.store.base import Store

from .players import Player, close_all, in_waves, take_waits
from .rig import cpu_seconds, node, resident_kib

SMALL, LARGE = 100, 10_000
PLAYING = 100
MOVES = 20
CHALLENGES = 10_000
TURNS = 3
_IDLE_SECONDS = 10
_STORES = ("sqlite", "redis")

Turns = defaultdict[str, list[float]]


async def measure_daily() -> dict[str, float]:
    """The CPU is the node's and Redis's together. The last 100 of each table play over real connections."""
    turns: Turns = defaultdict(list)
    for store in _STORES * TURNS:
        costs = []
        for size in (SMALL, LARGE):
            with node(embedded=store == "sqlite") as (server, redis):
                costs.append(await _daily_costs(server, redis, size))
        for what, small, large in zip(("move", "result"), *costs, strict=True):
            turns[f"{store}_{what}_us_{SMALL}"].append(small)
            turns[f"{store}_{what}_us_{LARGE}"].append(large)
            turns[f"{store}_{what}_ratio"].append(large / small)
    return summary("daily", turns)


async def _daily_costs(server: Server, redis: Redis | None, size: int) -> tuple[float, float]:
    store = make_store(server.folder / "data", redis and redis.url, serving=False)
    await store.open()
    # Every table gets the same deal, and no solver runs.
    await store.commit({}, {key_of.pool("forty-thieves", "1"): stored.encode(Deal(seed=bytes(SEED_BYTES)))})
    first = await Player.sign_in(server.port)
    await first.ask(windows.Daily())
    id = first.latest["window"]["window"]
    first.close()
    await _fill_table(store, id, size - PLAYING)
    await store.close()

    def cpu() -> float:
        return (cpu_seconds(server) + cpu_seconds(redis)) * 1e6

    async def begin() -> Player:
        player = await Player.sign_in(server.port)
        await player.ask(windows.FollowWindow(id))
        await player.ask(windows.Begin(id))
        await player.until(lambda latest: "board" in latest)
        return player

    players = await in_waves(begin() for _ in range(PLAYING))
    before = cpu()
    for _ in range(MOVES):
        await asyncio.gather(*(player.move() for player in players))
    move = (cpu() - before) / len(take_waits(players))
    # One after another, so that each result is ranked and shown apart, as it is through a day.
    before = cpu()
    for player in players:
        await player.ask(race.Done())
        await player.until(lambda latest: latest["window"].get("turn") == "played")
    result = (cpu() - before) / PLAYING
    assert players[-1].latest["window"]["played"] == size
    close_all(players)
    return move, result


async def _fill_table(store: Store, window: str, count: int) -> None:
    """Ended attempts with more cards home than the scripted players get, since low places cost most."""
    plan, dice = WINDOW.decode((await store.read(WINDOW.log_name(window)))[0])[2].plan, random.Random(1)
    for first in range(0, count, 100):
        records = {}
        for name in (f"Earlier {number}" for number in range(first, min(first + 100, count))):
            reached = tuple(sorted(dice.sample(range(900_000), dice.randint(30, 104))))
            attempt = Attempt(stored.player_id(name), name, "done", window, reached)
            records |= attempt_records(plan, attempt, attempt)
        await store.commit({}, records)
    await store.commit({}, {key_of.tally(window): stored.encode(Tally(count, 0, count))})


async def measure_challenges() -> dict[str, float]:
    """An empty server and a full one are measured side by side, with nobody connected."""
    turns: Turns = defaultdict(list)
    await asyncio.gather(*(_idle_costs(store, turns) for store in _STORES))
    return summary("idle", turns)


async def _idle_costs(store: str, turns: Turns) -> None:
    embedded = store == "sqlite"
    with node(embedded=embedded) as empty, node("--max-open-races", "1000", embedded=embedded) as full:
        await _open_challenges(full[0])
        turns[f"{store}_mib_just_opened"].append(resident_kib(full[0]) / 1024)
        # Python keeps the memory that opening them took, which says nothing about holding them.
        for server, _ in (empty, full):
            await asyncio.to_thread(server.terminate)
            await asyncio.to_thread(server.start)
        await asyncio.sleep(_IDLE_SECONDS)
        for _ in range(TURNS):
            before, began = [sum(map(cpu_seconds, pair)) for pair in (empty, full)], time.monotonic()
            await asyncio.sleep(_IDLE_SECONDS)
            for count, pair, then in zip((0, CHALLENGES), (empty, full), before, strict=True):
                spent = (sum(map(cpu_seconds, pair)) - then) / (time.monotonic() - began)
                turns[f"{store}_cpu_percent_{count}"].append(spent * 100)
                turns[f"{store}_mib_{count}"].append(resident_kib(pair[0]) / 1024)
                if pair[1]:
                    turns[f"redis_own_mib_{count}"].append(resident_kib(pair[1]) / 1024)


async def _open_challenges(server: Server) -> None:
    async def open_some() -> None:
        player = await Player.sign_in(server.port)
        for _ in range(CHALLENGES // 50):
            await player.ask(windows.OpenChallenge())
        player.close()

    await in_waves(open_some() for _ in range(50))
    async with asyncio.timeout(300):
        while server.metric("logs"):
            await asyncio.sleep(0.5)


def summary(prefix: str, turns: Turns) -> dict[str, float]:
    """Each figure's median, and its range if it has one."""
    figures = {}
    for name, values in sorted(turns.items()):
        figures[f"{prefix}_{name}"] = round(statistics.median(values), 2)
        if min(values) != max(values):
            figures[f"{prefix}_{name}_min"] = round(min(values), 2)
            figures[f"{prefix}_{name}_max"] = round(max(values), 2)
    return figures
