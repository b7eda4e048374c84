"""What another process works out for whoever asks: hints, a record's boards and QR codes."""

from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from thieves_protocol import codec
from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.messages.exploring import Compared, Explore, Explored
from thieves_protocol.messages.lobby import Trace
from thieves_protocol.messages.race import Advice
from thieves_protocol.messages.session import QrCode
from thieves_protocol.records import Record

from ...domain.race import exploring, replays, turning
from ...domain.race.state import Race
from ...runtime.process_pool import ProcessPool
from ...solver.hints import hint
from ..session import Player

T = TypeVar("T")
Args = TypeVarTuple("Args")

_LONGEST_QR_TEXT = 600


class Analysis:
    """Every method may raise ThievesError."""

    def __init__(self, adviser: ProcessPool) -> None:
        self._adviser = adviser

    async def hint(self, player: Player, race: Race) -> Advice:
        if not race.policy.assisted:
            raise Refusal(RefusalCode.NO_HINTS, "hints are for practice only")
        if race.phase != "racing":
            code = RefusalCode.OVER if race.closed else RefusalCode.NOT_STARTED
            raise Refusal(code, "there is no game in play")
        seat = race.seats[0]
        found = await self._run(player, hint, race.game, seat.patience.board)
        return Advice(str(found.move), seat.step, found.reason) if found else Advice("", seat.step)

    async def trace(self, player: Player, record: Record, request: Trace) -> bytes:
        """The answer, encoded already, since thousands of boards take long to pass on."""
        return await self._run(player, _trace, record, request)

    async def explore(self, player: Player, request: Explore) -> Explored:
        return await self._run(player, exploring.explore, request)

    async def compare(self, player: Player, one: Record, other: Record) -> Compared:
        return await self._run(player, turning.compare, one, other)

    async def qr_code(self, player: Player, text: str) -> QrCode:
        if not 0 < len(data := text.encode()) <= _LONGEST_QR_TEXT:
            raise BadInput(f"a QR code takes 1 to {_LONGEST_QR_TEXT} characters")
        return await self._run(player, _qr_code, data)

    async def _run(self, player: Player, work: Callable[[*Args], T], *arguments: *Args) -> T:
        return await self._adviser.run_for(player.address, player.id, work, *arguments)


def _trace(record: Record, request: Trace) -> bytes:
    boards = replays.trace(record, request.playable, request.position)
    boards.id = request.id
    return codec.encode(boards)


def _qr_code(data: bytes) -> QrCode:
    import segno

    return QrCode(["".join(map(str, row)) for row in segno.make_qr(data).matrix])
