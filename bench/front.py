"""Racers' waits with a thousand nameless viewers of the front page, and with none.

The viewers have a process of their own, or the racers' answers would wait for them to be read.
"""

import asyncio
import random
import subprocess
import sys

from thieves_protocol import codec
from thieves_protocol.messages.lobby import FollowLists
from thieves_protocol.messages.session import Hello, LookIn, Ping

from .players import Player, close_all, duels, in_waves, take_waits
from .rig import cpu_seconds, node, p99_ms

VIEWERS = 1000
RACERS = 20
SECONDS = 20
MOVE_EVERY = 0.2
PING_EVERY = 5  # as a page does


async def measure() -> dict[str, float]:
    figures: dict[str, float] = {}
    with node() as (server, _):
        for viewers in (0, VIEWERS):
            racers = await duels(server.port, RACERS, public=True)
            arguments = "-m", "bench.front", str(server.port), str(viewers)
            crowd = await asyncio.create_subprocess_exec(
                sys.executable, *arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE
            )
            assert crowd.stdout
            await crowd.stdout.readline()
            cpu = cpu_seconds(server)
            await asyncio.gather(*(racer.play_steadily(SECONDS, MOVE_EVERY) for racer in racers))
            figures[f"front_{viewers}_p99_ms"] = p99_ms(take_waits(racers))
            figures[f"front_{viewers}_percent_cpu"] = round(100 * (cpu_seconds(server) - cpu) / SECONDS, 1)
            size, _ = await crowd.communicate(b"")
            close_all(racers)
    added = figures[f"front_{VIEWERS}_p99_ms"] - figures["front_0_p99_ms"]
    return figures | {"front_added_ms": round(added, 1), "bytes_a_second_to_a_viewer": int(size) // SECONDS}


async def view(port: int, count: int) -> None:
    """Until standard input ends. Prints the fewest bytes that a viewer was sent meanwhile."""

    async def arrive() -> Player:
        viewer = await Player.dial(port)
        for request in (Hello(codec.VERSION), LookIn(), FollowLists(["featured"])):
            await viewer.ask(request)
        await viewer.until(lambda latest: "race" in latest["lists"]["featured"])
        return viewer

    async def ping(viewer: Player) -> None:
        viewer.bytes = 0
        await asyncio.sleep(random.random() * PING_EVERY)
        while await viewer.ask(Ping()):
            await asyncio.sleep(PING_EVERY)

    viewers = await in_waves(arrive() for _ in range(count))
    pings = [asyncio.create_task(ping(viewer)) for viewer in viewers]
    print("watching", flush=True)
    await asyncio.to_thread(sys.stdin.read)
    print(min((viewer.bytes for viewer in viewers), default=0))
    for task in pings:
        task.cancel()
    close_all(viewers)


if __name__ == "__main__":
    asyncio.run(view(int(sys.argv[1]), int(sys.argv[2])))
