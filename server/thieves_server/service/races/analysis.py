"""Learning from a game: hints, a record's boards, and reviews."""

import asyncio

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages.lobby import Boards, Reviewed, Reviewing
from thieves_protocol.messages.race import Advice
from thieves_protocol.records import Record

from ...domain.race import replays
from ...domain.race.state import Race
from ...rules.board import Board
from ...rules.games import Game
from ...runtime.process_pool import ProcessPool, cpu_budget
from ...solver.hints import hint
from ...solver.review import Review
from ...solver.search import Win, require_solver, solve
from ..session import Player, Session

_SECONDS_A_POSITION = 1.5
# A thread shares the event loop's core, so a record with more moves than this goes to another process.
_LONG_RECORD = 1000


class Analysis:
    """Every method may raise ThievesError."""

    def __init__(self, adviser: ProcessPool, solver: ProcessPool) -> None:
        self._adviser = adviser
        self._solver = solver

    async def hint(self, player: Player, race: Race) -> Advice:
        if not race.policy.assisted:
            raise Refusal(RefusalCode.NO_HINTS, "hints are for practice only")
        if race.phase != "racing":
            code = RefusalCode.OVER if race.closed else RefusalCode.NOT_STARTED
            raise Refusal(code, "there is no game in play")
        seat = race.seats[0]
        return Advice(
            str(await self._adviser.run(player.id, hint, race.game, seat.patience.board) or ""), seat.step
        )

    async def trace(self, player: Player, record: Record) -> Boards:
        if len(record.moves or ()) > _LONG_RECORD:
            return await self._adviser.run(player.id, replays.trace, record)
        return await asyncio.to_thread(replays.trace, record)

    async def review(self, session: Session, record: Record) -> Reviewed:
        game, boards, moves = await asyncio.to_thread(replays.walk, record)
        require_solver(game)
        progress = Review(game, boards[0], moves)
        while (board := progress.next_board()) is not None and not session.closed:
            session.send(Reviewing(progress.done, progress.total))
            progress.record(await self._solver.run(session.player.id, _search, game, board))
        return Reviewed(progress.winnable_until, [str(move) for move in progress.line])


def _search(game: Game, board: Board) -> Win | None:
    return solve(game, board, cpu_budget(_SECONDS_A_POSITION))
