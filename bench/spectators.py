"""One race with a thousand spectators, one of whom never reads.

The spectators have a process of their own, or the players' answers would wait for them to be read.
"""

import asyncio
import os
import subprocess
import sys

from thieves_protocol.messages.race import Watch

from .players import Player, close_all, duels, in_waves, take_waits
from .rig import node, p99_ms, resident_kib

SPECTATORS = 1000
SECONDS = 7
MOVE_EVERY = 0.05


async def measure() -> dict[str, float]:
    with node() as (server, _):
        players = await duels(server.port, 2)
        arguments = "-m", "bench.spectators", str(server.port), players[0].latest["race"]["watch"].hex()
        crowd = await asyncio.create_subprocess_exec(
            sys.executable, *arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        await players[0].until(lambda latest: latest["progress"].get("watchers") == SPECTATORS)
        memory = []
        for _ in range(3):
            await asyncio.gather(*(player.play_steadily(SECONDS, MOVE_EVERY) for player in players))
            memory.append(resident_kib(server))
        frames, _ = await crowd.communicate(b"")
        close_all(players)
    return {
        "spectated_p99_ms": p99_ms(take_waits(players)),
        "frames_a_second_to_a_spectator": round(int(frames) / (3 * SECONDS), 1),
        "kib_grown_in_the_last_14_s": round(memory[-1] - memory[0]),
    }


async def watch(port: int, code: bytes) -> None:
    """Until standard input ends. Prints how many frames the last to arrive was sent."""

    async def spectator() -> Player:
        watcher = await Player.sign_in(port, f"Spectator {os.urandom(8).hex()}")
        await watcher.ask(Watch(code))
        return watcher

    watchers = await in_waves(spectator() for _ in range(SPECTATORS))
    watchers[0].socket.transport.pause_reading()
    await asyncio.to_thread(sys.stdin.read)
    print(watchers[-1].frames)
    close_all(watchers)


if __name__ == "__main__":
    asyncio.run(watch(int(sys.argv[1]), bytes.fromhex(sys.argv[2])))
