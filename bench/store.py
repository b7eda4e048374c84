"""`python -m bench.store`: an idle node beside a busy one, a large restore, and Redis's memory."""

import asyncio
import io
import resource
import tempfile
import time
from collections.abc import AsyncGenerator
from pathlib import Path

import redis as redis_py

from tests.support.memory_store import Memory, MemoryStore
from tests.support.servers import Redis, Server
from thieves_protocol.invites import make_id
from thieves_server.app import backups
from thieves_server.runtime.clock import SYSTEM_CLOCK
from thieves_server.service.accounts.server_key import ServerKey
from thieves_server.store import key_of, stored
from thieves_server.store.base import Saved

from .finished import finished_race
from .players import close_all, duels, take_waits
from .rig import cpu_seconds, node, stage

PLAYERS = 1000
SECONDS = 10
FINISHED_RACES = 100_000
MOVES_EACH = 100


async def measure_idle_node() -> dict[str, float]:
    """All the players are on one node, and move as soon as they are answered."""
    with node() as (busy, redis), Server(busy.folder, redis=redis) as idle:
        players = await duels(busy.port, PLAYERS)
        await asyncio.gather(*(player.play_flat_out(1) for player in players))
        take_waits(players)
        held = _bytes_held(redis)
        before = cpu_seconds(idle), cpu_seconds(busy), time.monotonic()
        await asyncio.gather(*(player.play_flat_out(SECONDS) for player in players))
        after = cpu_seconds(idle), cpu_seconds(busy), time.monotonic()
        each_move = (_bytes_held(redis) - held) / len(take_waits(players))
        close_all(players)
    idle_spent, busy_spent, seconds = (end - start for start, end in zip(before, after, strict=True))
    return {
        "idle_node_percent_of_busy": round(idle_spent / busy_spent * 100, 1),
        "idle_node_percent_of_core": round(idle_spent / seconds * 100, 1),
        "redis_bytes_a_live_move": round(each_move),
    }


async def measure_restore() -> dict[str, float]:
    """Seconds for the whole command, and the CPU seconds of it and its Redis."""
    figures = {}
    with tempfile.TemporaryDirectory() as folder, Redis(Path(folder, "redis")) as redis:
        backup = Path(folder, "backup")
        backup.write_bytes(await large_backup())
        for name, store in (("embedded", None), ("redis", redis)):
            before = _children_cpu() + cpu_seconds(store), time.monotonic()
            said = Server(Path(folder, name), redis=store).command("restore", backup).stdout
            figures[f"restore_{name}_s"] = round(time.monotonic() - before[1], 1)
            figures[f"restore_{name}_cpu_s"] = round(_children_cpu() + cpu_seconds(store) - before[0], 1)
            if f"{FINISHED_RACES:,} races" not in said:
                raise RuntimeError(said)
        figures["redis_bytes_a_finished_race"] = round(_bytes_held(redis) / FINISHED_RACES)
    return figures


async def large_backup() -> bytes:
    """One real race, with its outcome and its lines of history, under many IDs."""
    with node() as (server, redis):
        entries, outcome, past = await finished_race(server, redis, MOVES_EACH)

    class Finished(MemoryStore):
        async def snapshot(self) -> AsyncGenerator[Saved, None]:
            yield Saved("record", key_of.SERVER_KEY, [key])
            for number in range(FINISHED_RACES):
                id = make_id(b"%d" % number)
                yield Saved("packed", f"race:{id}", list(entries))
                yield Saved("record", key_of.settlement(id), [outcome])
                yield Saved("record", key_of.archive(number, id), [stored.encode([])])
                for seat in (0, 1):
                    yield Saved(
                        "record", key_of.past_race(f"{number % 5000}-{seat}", False, number, id), [past]
                    )

    store = Finished(Memory(), SYSTEM_CLOCK)
    key = (await ServerKey.load(store)).pem
    await backups.save(store, file := io.BytesIO())
    return file.getvalue()


def _bytes_held(redis: Redis) -> int:
    with redis_py.Redis.from_url(redis.url) as client:
        return int(client.info("memory")["used_memory"])


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    for title, measure in (
        ("An idle node beside a busy one", measure_idle_node),
        (f"Restoring {FINISHED_RACES:,} finished races", measure_restore),
    ):
        with stage(title) as figures:
            figures.update(asyncio.run(measure()))
