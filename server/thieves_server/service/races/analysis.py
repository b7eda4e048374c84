"""Learning from a game: hints, a record's boards, and reviews."""

import asyncio

from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.messages.lobby import Boards, Reviewed, Reviewing, Slip, Stage
from thieves_protocol.messages.race import Advice
from thieves_protocol.messages.session import QrCode
from thieves_protocol.notation import Move
from thieves_protocol.records import Record

from ...domain.race import replays
from ...domain.race.state import Race
from ...rules.board import Board
from ...rules.games import Game
from ...runtime.process_pool import ProcessPool, cpu_budget
from ...solver.hints import hint
from ...solver.most_home import most_home
from ...solver.review import Review
from ...solver.search import Win, require_solver, solve
from ...solver.stages import Look, StageReview
from ..session import Player, Session

_SECONDS_A_POSITION = 1.5
# A review by stages is many short jobs, so that a deal or another player's review never waits long.
_LOOKS = 50
_SECONDS_A_LOOK = 0.2
# A thread shares the event loop's core, so a record with more moves than this goes to another process.
_LONG_RECORD = 1000
_LONGEST_QR_TEXT = 600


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
        return Reviewed(progress.winnable_until, _spelt(progress.line))

    async def review_stages(self, session: Session, record: Record) -> Reviewed:
        game, boards, _ = await asyncio.to_thread(replays.walk, record)
        progress = await asyncio.to_thread(StageReview, game, boards, _LOOKS)
        while (look := progress.next_look()) is not None and not session.closed:
            session.send(Reviewing(progress.done, progress.total))
            progress.record(look, await self._solver.run(session.player.id, _look, game, look))
        winnable_until, line = progress.last_win()
        stages = [Stage(**stage._asdict()) for stage in progress.stages()]
        slips = [
            Slip(after=after, until=until, found=found, fell_to=fell_to, line=_spelt(better))
            for after, until, found, fell_to, better in progress.slips()
        ]
        return Reviewed(winnable_until, _spelt(line), stages, slips)

    async def qr_code(self, player: Player, text: str) -> QrCode:
        if not 0 < len(data := text.encode()) <= _LONGEST_QR_TEXT:
            raise BadInput(f"a QR code takes 1 to {_LONGEST_QR_TEXT} characters")
        return await self._adviser.run(player.id, _qr_code, data)


def _qr_code(data: bytes) -> QrCode:
    import segno

    return QrCode(["".join(map(str, row)) for row in segno.make_qr(data).matrix])


def _spelt(line: list[Move]) -> list[str]:
    return [str(move) for move in line]


def _look(game: Game, look: Look) -> list[Move]:
    return most_home(game, look.board, cpu_budget(_SECONDS_A_LOOK), look.variant)


def _search(game: Game, board: Board) -> Win | None:
    return solve(game, board, cpu_budget(_SECONDS_A_POSITION))
