"""Finding each race's par, and storing it in the race's log."""

import asyncio
import contextlib

from thieves_protocol.errors import Refusal

from ...domain.race import facts as f
from ...eventlog.log import RaceLog
from ...rules.board import Board
from ...rules.games import Game
from ...runtime.context import Runtime
from ...solver.par import par_of

# A result waits for its par, so on a busy machine this process must not be starved.
_NICENESS = 1
_MOST_OWNERS = 2000
_DEALS_KEPT = 500


class Pars:
    """Works par out while a race is played, and once for all of a deal's races on this node."""

    def __init__(self, runtime: Runtime) -> None:
        self._tasks = runtime.tasks
        self._process = runtime.process_pool(_NICENESS, _MOST_OWNERS)
        self._by_deal: dict[tuple[Game, Board], asyncio.Future[dict[str, int]]] = {}  # the latest used last
        self._races: set[str] = set()

    def look_after(self, log: RaceLog) -> bool:
        """Set about finding the race's par. Returns whether it still lacks one."""
        if log.state.awaits_par and log.id not in self._races:
            self._races.add(log.id)
            self._tasks.start(self._store_par(log))
        return log.state.awaits_par

    async def _store_par(self, log: RaceLog) -> None:
        try:
            # After a refusal, the next look tries again.
            with contextlib.suppress(Refusal):
                dealt = log.state
                owner = dealt.setup.event or max(seat.who.player for seat in dealt.seats)
                found = f.ParFound(await self._find(owner, dealt.game, dealt.first_board()))
                # If the store has lost writes meanwhile, the race may have been dealt again.
                await log.submit(
                    lambda race, _: found if race.awaits_par and race.deal == dealt.deal else None
                )
        finally:
            self._races.remove(log.id)

    async def _find(self, owner: str, game: Game, board: Board) -> dict[str, int]:
        search = self._by_deal.pop((game, board), None)
        if search is None or (search.done() and search.exception()):
            search = asyncio.ensure_future(self._process.run(owner, par_of, game, board))
        self._by_deal[game, board] = search
        if len(self._by_deal) > _DEALS_KEPT:
            del self._by_deal[next(iter(self._by_deal))]
        return await search
