"""What another process works out for whoever asks: hints, a record's boards and QR codes."""

from dataclasses import dataclass

from thieves_protocol import codec
from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.exploring import Compare, Explore
from thieves_protocol.messages.lobby import Trace
from thieves_protocol.messages.race import Advice, Hint
from thieves_protocol.messages.session import Qr, QrCode
from thieves_protocol.records import Record, parse_record

from ..domain.race import exploring, replays, turning
from ..runtime.process_pool import ProcessPool
from ..service.limits import QR_COST
from ..service.live.viewer import racer_of
from ..service.session import Session
from ..solver.hints import hint
from .registry import ANSWERED, handles

_LONGEST_QR_TEXT = 600


@dataclass
class AnalysisHandlers:
    adviser: ProcessPool

    @handles(Hint, "guest", cost=5, slow=True)
    async def hint(self, session: Session, request: Hint) -> Advice:
        race = racer_of(session).room.log.state
        if not race.policy.assisted:
            raise Refusal(RefusalCode.NO_HINTS, "hints are for practice only")
        if race.phase != "racing":
            code = RefusalCode.OVER if race.closed else RefusalCode.NOT_STARTED
            raise Refusal(code, "there is no game in play")
        seat = race.seats[0]
        found = await session.player.run_in(self.adviser, hint, race.game, seat.patience.board)
        return Advice(str(found.move), seat.step, found.reason) if found else Advice("", seat.step)

    @handles(Trace, "guest", cost=20, slow=True)
    async def trace(self, session: Session, request: Trace) -> Reply:
        """The answer comes encoded already, since thousands of boards take long to pass on."""
        record = parse_record(request.record)
        session.peer.push(await session.player.run_in(self.adviser, _trace, record, request))
        return ANSWERED

    @handles(Explore, "guest", cost=2, slow=True)
    async def explore(self, session: Session, request: Explore) -> Reply:
        return await session.player.run_in(self.adviser, exploring.explore, request)

    @handles(Compare, "guest", cost=20, slow=True)
    async def compare(self, session: Session, request: Compare) -> Reply:
        one, other = parse_record(request.record), parse_record(request.other)
        return await session.player.run_in(self.adviser, turning.compare, one, other)

    @handles(Qr, "guest", cost=20, slow=True, units=QR_COST)
    async def qr_code(self, session: Session, request: Qr) -> QrCode:
        if not 0 < len(data := request.text.encode()) <= _LONGEST_QR_TEXT:
            raise BadInput(f"a QR code takes 1 to {_LONGEST_QR_TEXT} characters")
        return await session.player.run_in(self.adviser, _qr_code, data)


def _trace(record: Record, request: Trace) -> bytes:
    boards = replays.trace(record, request.playable, request.position)
    boards.id = request.id
    return codec.encode(boards)


def _qr_code(data: bytes) -> QrCode:
    import segno

    return QrCode(["".join(map(str, row)) for row in segno.make_qr(data).matrix])
