"""A roster that an organiser uploads. It is held by their connection, and is never stored or logged."""

from dataclasses import dataclass

from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.messages.club import MAX_ROSTER_BYTES, ReadRoster, RosterPiece, RosterRead
from thieves_protocol.text import counted

from ..runtime.process_pool import ProcessPool
from ..service.club.members import Members
from ..service.limits import ROSTER_COST
from ..service.session import Session
from .registry import handles

_CUT_SHORT = "the file did not arrive whole: send it again"
_MOST_PARTS = 4


@dataclass
class RosterHandlers:
    members: Members
    reader: ProcessPool

    @handles(RosterPiece, "organiser")
    async def take_piece(self, session: Session, piece: RosterPiece) -> None:
        so_far, session.upload = session.upload if piece.offset else b"", b""
        if piece.offset != len(so_far):
            raise Refusal(RefusalCode.STALE, _CUT_SHORT)
        if piece.offset + len(piece.data) > MAX_ROSTER_BYTES:
            raise BadInput(f"a roster has at most {MAX_ROSTER_BYTES // 1024:,} KiB")
        session.upload = so_far + piece.data

    @handles(ReadRoster, "organiser", cost=20, slow=True, units=ROSTER_COST)
    async def read(self, session: Session, request: ReadRoster) -> RosterRead:
        data, session.upload, player = session.upload, b"", session.player
        if len(data) != request.size:
            raise Refusal(RefusalCode.STALE, _CUT_SHORT)
        found = await player.run_in(self.reader, _read, data, request.columns[:_MOST_PARTS], request.encoding)
        if found.names:
            invites = await self.members.add(player, found.names, trial=True)
            found.remarks += [line for it in invites for line in it.remarks]
            if listed := sum(it.was == "listed" for it in invites):
                found.remarks.append(
                    f"the club has {counted(listed, 'name')} of these already: for them nothing changes"
                )
        return found


def _read(data: bytes, columns: list[str], encoding: str) -> RosterRead:
    # Only the child process needs the reader, and its libraries take long to import.
    from thieves_protocol.roster import columns_of, read_roster

    choices: list[str] = []
    try:
        choices = columns_of(data, encoding)
        roster = read_roster(data, columns, encoding)
    except BadInput as error:
        return RosterRead(problem=str(error), columns=choices)
    others = [list(it.others) for it in roster.entries]
    return RosterRead(roster.names, roster.merge_headings, others, roster.notes, columns=choices)
