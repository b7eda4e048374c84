"""What another process works out for whoever asks: hints, a record's boards, reviews and QR codes."""

from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from thieves_protocol import codec
from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.messages.exploring import Compared, Explore, Explored
from thieves_protocol.messages.lobby import Reviewed, Reviewing, Slip, Stage
from thieves_protocol.messages.race import Advice
from thieves_protocol.messages.session import QrCode
from thieves_protocol.notation import Move
from thieves_protocol.records import Record

from ...domain.race import exploring, replays, turning
from ...domain.race.state import Race
from ...rules.games import Game
from ...runtime.process_pool import ProcessPool, cpu_budget
from ...solver.hints import hint
from ...solver.most_home import most_home
from ...solver.stages import Look, StageReview
from ..session import Player, Session

T = TypeVar("T")
Args = TypeVarTuple("Args")

# A review is many short jobs, so that a deal or another player's review never waits long.
_LOOKS = 50
_SECONDS_A_LOOK = 0.2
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
        move = await _run(self._adviser, player, hint, race.game, seat.patience.board)
        return Advice(str(move or ""), seat.step)

    async def trace(self, player: Player, record: Record, playable: bool, id: int) -> bytes:
        """The answer to request `id`, encoded already, since thousands of boards take long to pass on."""
        return await _run(self._adviser, player, _trace, record, playable, id)

    async def explore(self, player: Player, request: Explore) -> Explored:
        return await _run(self._adviser, player, exploring.explore, request)

    async def compare(self, player: Player, one: Record, other: Record) -> Compared:
        return await _run(self._adviser, player, turning.compare, one, other)

    async def review(self, session: Session, record: Record) -> Reviewed:
        game, progress = await _run(self._solver, session.player, _begin_review, record)
        while (look := progress.next_look()) is not None and not session.closed:
            session.send(Reviewing(progress.done, progress.total))
            progress.record(look, await _run(self._solver, session.player, _look, game, look))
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
        return await _run(self._adviser, player, _qr_code, data)


async def _run(pool: ProcessPool, player: Player, work: Callable[[*Args], T], *arguments: *Args) -> T:
    return await pool.run_for(player.address, player.id, work, *arguments)


def _trace(record: Record, playable: bool, id: int) -> bytes:
    boards = replays.trace(record, playable)
    boards.id = id
    return codec.encode(boards)


def _begin_review(record: Record) -> tuple[Game, StageReview]:
    game, boards, _ = replays.walk(record)
    return game, StageReview(game, boards, _LOOKS)


def _qr_code(data: bytes) -> QrCode:
    import segno

    return QrCode(["".join(map(str, row)) for row in segno.make_qr(data).matrix])


def _spelt(line: list[Move]) -> list[str]:
    return [str(move) for move in line]


def _look(game: Game, look: Look) -> list[Move]:
    return most_home(game, look.board, cpu_budget(_SECONDS_A_LOOK), look.variant)
