"""Players who keep moving in races of their own, to show how long other work holds a node up.

They have a process of their own, or their answers would wait while a crowd's frames are read.
"""

import asyncio
import contextlib
import itertools
import json
import math
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator

from .players import Player, close_all, duels
from .rig import p99_ms

PLAYERS = 4
MOVE_EVERY = 0.02
_SPARES = 60  # each takes over from a player who has no move left


class Bystanders:
    def __init__(self) -> None:
        self.moves: list[tuple[float, float]] = []  # when each was due, and when it was answered
        self._spans: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)

    @contextlib.contextmanager
    def during(self, name: str) -> Iterator[None]:
        began = time.monotonic()
        yield
        self._spans[name].append((began, time.monotonic()))

    def figures(self) -> dict[str, float]:
        """For each name, the wait of the moves that were due during it. Call this once they have stopped."""
        return {
            f"{name}_bystander_p99_ms": p99_ms(
                [done - due for due, done in self.moves if any(first <= due <= last for first, last in spans)]
            )
            for name, spans in self._spans.items()
        }


@contextlib.asynccontextmanager
async def bystanders(port: int) -> AsyncIterator[Bystanders]:
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "bench.bystanders", str(port), stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    assert process.stdin
    assert process.stdout
    await process.stdout.readline()
    try:
        yield (found := Bystanders())
    finally:
        process.stdin.close()
        moves, _ = await process.communicate()
    found.moves = json.loads(moves)


async def _play(port: int) -> None:
    """Until standard input ends. On a fixed schedule, so a stall counts against each move it delays."""
    players, moves = await duels(port, PLAYERS + _SPARES, called="Bystander"), []
    spares, stop_at = players[PLAYERS:], math.inf
    print("playing", flush=True)

    async def keep_moving(player: Player, start: float) -> None:
        # Moves that are overdue at the end are still made, since they are the ones that have waited longest.
        for due in itertools.takewhile(lambda due: due < stop_at, itertools.count(start, MOVE_EVERY)):
            await asyncio.sleep(due - time.monotonic())
            while not await player.move():
                player = spares.pop()
            moves.append((due, time.monotonic()))

    starts = itertools.count(time.monotonic(), MOVE_EVERY / PLAYERS)
    moving = asyncio.gather(*(keep_moving(player, next(starts)) for player in players[:PLAYERS]))
    await asyncio.to_thread(sys.stdin.read)
    stop_at = time.monotonic()
    await moving
    close_all(players)
    print(json.dumps(moves))


if __name__ == "__main__":
    asyncio.run(_play(int(sys.argv[1])))
