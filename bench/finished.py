"""One real finished race, for the benchmarks that fill a store with copies of it."""

import asyncio
from collections.abc import Sequence

from tests.support.servers import Redis, Server
from thieves_protocol.messages.race import Done
from thieves_server.store import key_of, make_store

from .players import close_all, duels


async def finished_race(
    server: Server, redis: Redis, moves_each: int
) -> tuple[Sequence[bytes], bytes, bytes]:
    """Play a duel to its end. Returns its log's entries, its stored outcome and a line of history."""
    pair = await duels(server.port, 2)
    for player in pair:
        for _ in range(moves_each):
            await player.move()
        await player.ask(Done())
    race = pair[0].latest["race"]["race"]
    close_all(pair)
    store = make_store(server.folder, redis.url)
    await store.open()
    while (outcome := (await store.get([key_of.settlement(race)]))[0]) is None:
        await asyncio.sleep(0.05)
    ((_, past),) = await store.scan("history/", 1)
    entries = await store.read(f"race:{race}")
    await store.close()
    return entries, outcome, past
