"""One race with a thousand spectators, one of whom never reads."""

import asyncio

from thieves_protocol.messages.race import Watch

from .players import Player, close_all, duels, in_waves, take_waits
from .rig import node, p99_ms, resident_kib

SPECTATORS = 1000
SECONDS = 7
MOVE_EVERY = 0.05


async def measure() -> dict[str, float]:
    with node() as (server, _):
        players = await duels(server.port, 2)

        async def spectator() -> Player:
            watcher = await Player.sign_in(server.port)
            await watcher.ask(Watch(players[0].latest["race"]["watch"]))
            return watcher

        watchers = await in_waves(spectator() for _ in range(SPECTATORS))
        watchers[0].socket.transport.pause_reading()
        memory, frames = [], watchers[1].frames
        for _ in range(3):
            await asyncio.gather(*(player.play_steadily(SECONDS, MOVE_EVERY) for player in players))
            memory.append(resident_kib(server))
        close_all([*players, *watchers])
    return {
        "spectated_p99_ms": p99_ms(take_waits(players)),
        "frames_a_second_to_a_spectator": round((watchers[1].frames - frames) / (3 * SECONDS), 1),
        "kib_grown_in_the_last_14_s": round(memory[-1] - memory[0]),
    }
