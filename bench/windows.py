"""A daily race with a large table against a small one, and a server that holds many open challenges."""

import asyncio
import contextlib
import random
import time
from collections.abc import AsyncIterator

from tests.support.servers import Redis, Server
from thieves_protocol.messages import race, windows
from thieves_server.app.node import Node
from thieves_server.domain.window.attempts import Attempt
from thieves_server.runtime.config import Config
from thieves_server.runtime.context import Runtime
from thieves_server.store import make_store, stored

from .players import Player, close_all, in_waves, take_waits
from .rig import cpu_seconds, node, resident_kib

SMALL, LARGE = 100, 10_000
PLAYING = 100
CHALLENGES = 10_000
_IDLE_SECONDS = 15
_SETTLES_WITHIN = 3
_STORES = {"sqlite": True, "redis": False}


async def measure_daily() -> dict[str, float]:
    """The CPU is the node's and Redis's together. The last 100 of each table play over real connections."""
    figures = {}
    for store, embedded in _STORES.items():
        costs = []
        for size in (SMALL, LARGE):
            with node(embedded=embedded) as (server, redis):
                costs.append(await _daily_costs(server, redis, size))
        for what, small, large in zip(("move", "result"), *costs, strict=True):
            figures[f"daily_{what}_us_{SMALL}_{store}"] = round(small)
            figures[f"daily_{what}_us_{LARGE}_{store}"] = round(large)
            figures[f"daily_{what}_ratio_{store}"] = round(large / small, 2)
    return figures


async def _daily_costs(server: Server, redis: Redis | None, size: int) -> tuple[float, float]:
    first = await Player.sign_in(server.port)
    await first.ask(windows.Daily("forty-and-eight"))
    await first.until(lambda latest: latest["window"].get("commitment"))
    id = first.latest["window"]["window"]
    first.close()
    async with _stopped(server, redis) as services:
        await _fill_table(services, id, size - PLAYING)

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
    await asyncio.gather(*(player.play_flat_out(2) for player in players))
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


async def _fill_table(services: Node, window: str, count: int) -> None:
    """Ended attempts with more cards home than the scripted players get, since low places cost most."""
    log, dice = await services.windows.find(window), random.Random(1)
    for number in range(count):
        name = f"Earlier {number}"
        reached = tuple(sorted(dice.sample(range(900_000), dice.randint(30, 104))))
        attempt = Attempt(stored.player_id(name), name, "done", f"race-{number}", reached)
        await services.windows.change(log, attempt.player, lambda *_, it=attempt: it)


@contextlib.asynccontextmanager
async def _stopped(server: Server, redis: Redis | None) -> AsyncIterator[Node]:
    """The server's own services, in this process while it is stopped. It then starts afresh."""
    server.terminate()
    config = Config(data=server.folder / "data", pool=0)
    services = Node(config, make_store(config.data, redis and redis.url), Runtime())
    await services.start()
    try:
        yield services
    finally:
        await services.stop()
    server.start()


async def measure_challenges() -> dict[str, float]:
    """An empty server and a full one are measured side by side, with nobody connected."""
    figures = {}
    for store, embedded in _STORES.items():
        with node(embedded=embedded) as empty, node("--max-open-races", "100", embedded=embedded) as full:
            await _open_challenges(full[0])
            figures[f"challenges_mib_just_opened_{store}"] = round(resident_kib(full[0]) / 1024, 1)
            # Python keeps the memory that opening them took, which says nothing about holding them.
            for server, _ in (empty, full):
                server.terminate()
                server.start()
            await asyncio.sleep(_SETTLES_WITHIN)
            before, began = [sum(map(cpu_seconds, pair)) for pair in (empty, full)], time.monotonic()
            await asyncio.sleep(_IDLE_SECONDS)
            for name, pair, then in zip(("none", CHALLENGES), (empty, full), before, strict=True):
                spent = (sum(map(cpu_seconds, pair)) - then) / (time.monotonic() - began)
                figures[f"challenges_cpu_percent_{name}_{store}"] = round(spent * 100, 2)
                figures[f"challenges_mib_{name}_{store}"] = round(resident_kib(pair[0]) / 1024, 1)
                if pair[1]:
                    figures[f"challenges_redis_mib_{name}"] = round(resident_kib(pair[1]) / 1024, 1)
    return figures


async def _open_challenges(server: Server) -> None:
    async def open_some() -> None:
        player = await Player.sign_in(server.port)
        for _ in range(100):
            await player.ask(windows.OpenChallenge())
        player.close()

    await in_waves(open_some() for _ in range(CHALLENGES // 100))
    async with asyncio.timeout(120):
        while server.metric("logs"):
            await asyncio.sleep(0.5)
