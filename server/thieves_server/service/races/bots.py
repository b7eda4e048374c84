"""Playing bots' seats, at a human pace and through the same checks as people."""

import asyncio
import contextlib

from thieves_protocol.errors import Refusal
from thieves_protocol.notation import STOCK
from thieves_protocol.times import SECOND

from ...domain.race import commands
from ...eventlog.log import RaceLog
from ...runtime.context import Runtime
from ...runtime.process_pool import ProcessPool
from ...solver.bots import LEVELS, plan
from ...store.base import Store

LOOK_EVERY = 2 * SECOND
# A bot that has been still for this long has lost the node that played it.
_ORPHANED_AFTER = 4 * SECOND
_SECONDS_A_MOVE = dict(zip(LEVELS, (2.4, 1.9, 1.4), strict=True))
_SECONDS_A_DRAW = 1.2


class Bots:
    """Two nodes may take up one bot. The slower one's move is refused as stale, and it lets go."""

    def __init__(self, store: Store, runtime: Runtime, planner: ProcessPool, pace: float) -> None:
        self._store = store
        self._runtime = runtime
        self._planner = planner
        self._pace = pace
        self._playing: set[tuple[str, int]] = set()

    def look_after(self, log: RaceLog) -> bool:
        """Take up the bots that nobody plays. Returns whether any is still racing."""
        race = log.state
        racing = [index for index, seat in enumerate(race.seats) if seat.who.bot and seat.status == "racing"]
        if race.phase != "racing":
            return False
        for index in racing:
            seat = race.seats[index]
            orphaned = self._store.now() - race.starts_at - seat.moved_at > _ORPHANED_AFTER
            if (race.id, index) not in self._playing and (orphaned or not seat.step):
                self._playing.add((race.id, index))
                self._runtime.tasks.start(self._play(log, index))
        return bool(racing)

    async def _play(self, log: RaceLog, index: int) -> None:
        try:
            # Any refusal means that it is not this node's turn: a pause, the end, or another node's move.
            with contextlib.suppress(Refusal):
                while await self._play_a_plan(log, index):
                    pass
                await log.submit(lambda race, now: commands.end(race, index, "done", now))
        finally:
            self._playing.remove((log.id, index))

    async def _play_a_plan(self, log: RaceLog, index: int) -> bool:
        seat, clock = log.state.seats[index], self._runtime.clock.monotonic
        began = clock()
        # All the bots of one event, or of one person's races, take one turn between them.
        owner = log.state.setup.event or max(it.who.player for it in log.state.seats)
        moves = await self._planner.run(owner, plan, log.state.game, seat.patience.board, seat.who.bot)
        for step, move in enumerate(moves, seat.step):
            usual = _SECONDS_A_DRAW if move.source == STOCK else _SECONDS_A_MOVE[seat.who.bot]
            pause = began + usual * self._runtime.random.uniform(0.5, 1.5) * self._pace - clock()
            ahead = log.state.seats[index].ahead
            if not log.state.hurried:
                await asyncio.sleep(pause)
            elif self._store.now() + (ahead := max(ahead + int(pause * SECOND), 1)) >= log.state.ends_at:
                return False
            await self._move(log, index, str(move), step, ahead)
            began = clock()
        return bool(moves)

    @staticmethod
    async def _move(log: RaceLog, index: int, move: str, step: int, ahead: int) -> None:
        await log.submit(lambda race, now: commands.play(race, index, move, step, False, now, ahead))
