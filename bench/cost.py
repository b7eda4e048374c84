"""Server CPU for each acknowledged move, with players who move as soon as they are answered."""

import asyncio
import statistics
import subprocess
import sys
import time
from types import SimpleNamespace

import redis as redis_py

from tests.support.servers import Process, Redis, Server
from thieves_protocol.invites import make_id
from thieves_protocol.messages.race import Play
from thieves_server.store import key_of, make_store, redis_keys
from thieves_server.store.base import pack_entries

from .finished import finished_race
from .players import Player, close_all, duels, in_waves, take_waits
from .rig import cpu_seconds, node

PLAYERS = 200
SECONDS = 2
ROUNDS = 7
FINISHED_RACES = 100_000


async def measure() -> dict[str, float]:
    """The echo and the server take turns, so that both meet the same machine; medians are reported."""
    with node() as (server, redis):
        rounds = [(await echo_cost(), *await move_cost(server, redis, PLAYERS)) for _ in range(ROUNDS)]
        echo, cost, redis_cost, rate = map(statistics.median, zip(*rounds, strict=True))
        many, _, _ = await move_cost(server, redis, 2000)
        await fill_with_finished_races(server, redis)
        full, _, _ = await move_cost(server, redis, PLAYERS)
    with node(embedded=True) as (server, _):
        embedded, _, _ = await move_cost(server, None, PLAYERS)
    return {
        "cpu_vs_echo": round(statistics.median(each[1] / each[0] for each in rounds), 2),
        "echo_us": round(echo, 1),
        "move_us": round(cost, 1),
        "redis_us": round(redis_cost, 1),
        "moves_a_second": round(rate),
        "embedded_move_us": round(embedded, 1),
        "move_us_2000_players": round(many, 1),
        "move_us_100000_finished": round(full, 1),
    }


async def move_cost(server: Server, redis: Process | None, count: int) -> tuple[float, float, float]:
    """The server's and Redis's microseconds a move, and moves a second."""
    players = await duels(server.port, count)
    await asyncio.gather(*(player.play_flat_out(0.3) for player in players))
    take_waits(players)
    before = cpu_seconds(server), cpu_seconds(redis), time.monotonic()
    await asyncio.gather(*(player.play_flat_out(SECONDS) for player in players))
    after = cpu_seconds(server), cpu_seconds(redis), time.monotonic()
    moves = len(take_waits(players))
    close_all(players)
    return (
        (after[0] - before[0]) / moves * 1e6,
        (after[1] - before[1]) / moves * 1e6,
        moves / (after[2] - before[2]),
    )


async def echo_cost() -> float:
    async def ask_flat_out(player: Player, end: float) -> int:
        count = 0
        while time.monotonic() < end:
            await player.ask(Play("c3>c7", count))
            count += 1
        return count

    with subprocess.Popen([sys.executable, "-m", "bench.echo"], stdout=subprocess.PIPE) as process:
        try:
            echo, port = SimpleNamespace(process=process), int(process.stdout.readline())
            players = await in_waves(Player.dial(port) for _ in range(PLAYERS))
            before, end = cpu_seconds(echo), time.monotonic() + SECONDS
            count = sum(await asyncio.gather(*(ask_flat_out(player, end) for player in players)))
            spent = cpu_seconds(echo) - before
            close_all(players)
        finally:
            process.kill()
    return spent / count * 1e6


async def fill_with_finished_races(server: Server, redis: Redis) -> None:
    """Play one short race, and store its packed log, outcome and history under many other IDs."""
    entries, outcome, past = await finished_race(server, redis, 30)
    packed = pack_entries(entries)
    store = make_store(server.folder, redis.url)
    await store.open()
    with redis_py.Redis.from_url(redis.url) as direct:
        for first in range(0, FINISHED_RACES, 1000):
            records, shards = {}, {}
            for number in range(first, first + 1000):
                id = make_id(b"%d" % number)
                records[key_of.settlement(id)] = outcome
                records |= {key_of.past_race(f"{number % 5000}-{n}", False, number, id): past for n in (0, 1)}
                shards.setdefault(redis_keys.shard_of(f"race:{id}"), {})[f"race:{id}"] = packed
            await store.commit({}, records)
            for shard, logs in shards.items():
                direct.hset(redis_keys.packed(shard), mapping=logs)
        # Or the rewrite that this much writing sets off would be measured too.
        while (info := direct.info("persistence"))["aof_rewrite_in_progress"] or info[
            "aof_rewrite_scheduled"
        ]:
            await asyncio.sleep(0.1)
    await store.close()
