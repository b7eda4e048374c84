"""Playing bots' seats, at a human pace and through the same checks as people."""

import asyncio
import contextlib

from thieves_protocol.errors import Refusal
from thieves_protocol.times import SECOND

from ...domain.race import commands
from ...domain.race.state import Race
from ...eventlog.log import RaceLog
from ...runtime.context import Runtime
from ...runtime.process_pool import ProcessPool
from ...solver.bots import plan
from ...solver.pace import LONGEST_PAUSE, ordinary_seconds, seconds_a_move, thought
from ...store.base import Store

LOOK_EVERY = 2 * SECOND
# A bot that has been still for this much more than its longest pause has lost the node that played it.
_ORPHANED_AFTER = 4 * SECOND
_HURRY_NOTICED_IN_SECONDS = 0.5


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
        patience = _ORPHANED_AFTER + (0 if race.hurried else self._longest_pause(race) * SECOND)
        for index in racing:
            seat = race.seats[index]
            orphaned = self._store.now() - race.starts_at - seat.moved_at > patience
            if (race.id, index) not in self._playing and (orphaned or not seat.step):
                self._playing.add((race.id, index))
                self._runtime.tasks.start(self._play(log, index))
        return bool(racing)

    def _longest_pause(self, race: Race) -> float:
        return ordinary_seconds(race.options.limit / SECOND) * LONGEST_PAUSE * self._pace

    async def _play(self, log: RaceLog, index: int) -> None:
        # A bot has quick games and slow ones, so no one speed wins or loses every tie.
        usual = ordinary_seconds(log.state.options.limit / SECOND) * self._runtime.random.uniform(0.75, 1.4)
        try:
            # Any refusal means that it is not this node's turn: a pause, the end, or another node's move.
            with contextlib.suppress(Refusal):
                while await self._play_a_plan(log, index, usual):
                    pass
                await log.submit(lambda race, now: commands.end(race, index, "done", now))
        finally:
            self._playing.remove((log.id, index))

    async def _play_a_plan(self, log: RaceLog, index: int, usual: float) -> bool:
        seat, clock = log.state.seats[index], self._runtime.clock.monotonic
        began = clock()
        # All the bots of one event, or of one person's races, take one turn between them.
        owner = log.state.setup.event or max(it.who.player for it in log.state.seats)
        moves = await self._planner.run(owner, plan, log.state.game, seat.patience.board, seat.who.bot)
        for step, (move, share) in enumerate(zip(moves, thought(moves), strict=True), seat.step):
            due = began + self._pause(log.state, index, usual, share)
            await self._wait(log, due)
            ahead = log.state.seats[index].ahead
            if log.state.hurried:
                ahead = max(ahead + int((due - clock()) * SECOND), 1)
                if self._store.now() + ahead >= log.state.ends_at:
                    return False
            await self._move(log, index, str(move), step, ahead)
            began = clock()
        return bool(moves)

    def _pause(self, race: Race, index: int, usual: float, share: float) -> float:
        seat = race.seats[index]
        left = (race.ends_at - self._store.now() - seat.ahead) / SECOND
        seconds = seconds_a_move(seat.patience.board, seat.step, usual, left) * share
        return min(seconds * self._runtime.random.uniform(0.6, 1.4) * self._pace, self._longest_pause(race))

    async def _wait(self, log: RaceLog, due: float) -> None:
        """Until `due`, or until the race is hurried or over."""
        while not (log.state.hurried or log.state.closed):
            left = due - self._runtime.clock.monotonic()
            await asyncio.sleep(min(left, _HURRY_NOTICED_IN_SECONDS))
            if left <= _HURRY_NOTICED_IN_SECONDS:
                return

    @staticmethod
    async def _move(log: RaceLog, index: int, move: str, step: int, ahead: int) -> None:
        await log.submit(lambda race, now: commands.play(race, index, move, step, False, now, ahead))
