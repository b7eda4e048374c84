"""One record as boards, and lining two of them up."""

from bisect import bisect_left, bisect_right
from itertools import accumulate

from msgspec.structs import replace

from thieves_protocol.messages.lessons import Lesson
from thieves_protocol.messages.lobby import Boards, Reviewed, Trace
from thieves_protocol.messages.race import Board, GameInfo
from thieves_protocol.records import Record, spell_record

_MOVES_A_PIECE = 1500
_UNTIMED_MOVE = 500
_LONGEST_THOUGHT = 4000


class Track:
    def __init__(self, record: Record, starts_at: int = 0, source: "Track | None" = None) -> None:
        self.record = record
        self.starts_at = starts_at  # where a review's line leaves the game that was played
        self.source = source  # that game
        self.boards: list[Board] = []  # empty until the server has traced the record
        self.positions: list[bytes] = []  # for each board
        self.review: Reviewed | None = None
        self.uncovered: list[Lesson] = []  # of its review: those whose answers I have seen
        self.game: GameInfo | None = None
        self.asked = False
        self._traced: list[Board] = []
        self._draws: list[int] = []

    @property
    def name(self) -> str:
        return self.record.player or ("Winning line" if self.record.solution else "Unnamed")

    @property
    def line(self) -> str:
        """The whole record, as a request carries it."""
        return spell_record(replace(self.record, times=[]))

    @property
    def end(self) -> int:
        return len(self.boards) - 1

    @property
    def share_traced(self) -> float:
        return len(self._traced) / (len(self.record.moves or ()) + 1)

    def next_piece(self) -> Trace:
        """A long game is traced in pieces, each small enough for one request."""
        done = max(len(self._traced) - 1, 0)
        moves = (self.record.moves or [])[done : done + _MOVES_A_PIECE]
        piece = spell_record(replace(self.record, moves=moves, times=[], player="", race=""))
        return Trace(piece, playable=True, position=self.positions[-1] if self.positions else b"")

    def take(self, traced: Boards) -> None:
        """Add the boards of the piece that was asked for. It starts with the last of the piece before."""
        self.game = traced.game
        first = 1 if self._traced else 0
        self.positions += traced.positions[first:]
        self._traced += traced.boards[first:]
        if len(self._traced) > len(self.record.moves or ()):
            self.boards = self._traced
            self._draws = list(accumulate(int(board.last == "draw") for board in self.boards))

    def draws_at(self, index: int) -> int:
        return self._draws[index]

    def span_of(self, draw: int) -> range:
        """The boards from this draw up to the next; empty if the game ended before it."""
        return range(bisect_left(self._draws, draw), bisect_right(self._draws, draw))

    def time_at(self, index: int) -> int | None:
        times = self.record.times
        return (times[index - 1] if index else 0) if times and index <= len(times) else None

    def pause_before(self, index: int) -> int:
        """Milliseconds to wait before showing this board, at the speed it was played."""
        now, before = self.time_at(index), self.time_at(index - 1)
        return (
            _UNTIMED_MOVE if now is None or before is None else min(max(now - before, 60), _LONGEST_THOUGHT)
        )

    def beside(self, other: "Track", index: int) -> int:
        """My board at the same draw as the other's; when they are about to draw, so am I."""
        theirs = other.span_of(other.draws_at(index))
        mine = self.span_of(other.draws_at(index))
        if not mine:
            return self.end
        return mine[-1] if index == theirs[-1] and index else mine[min(index - theirs[0], len(mine) - 1)]

    def divergence(self, other: "Track") -> int | None:
        """My first board that differs from the other's game. The same moves in another order do not."""
        for draw in range(self._draws[-1] + 1):
            mine, theirs = self.span_of(draw), other.span_of(draw)
            if not theirs:
                return mine[0]
            if _position(self.boards[mine[-1]]) != _position(other.boards[theirs[-1]]):
                pairs = zip(mine, theirs, strict=False)
                return next(
                    (i for i, j in pairs if _position(self.boards[i]) != _position(other.boards[j])),
                    min(mine[0] + len(theirs), mine[-1]),
                )
        return self.end if other.span_of(self._draws[-1] + 1) else None


def _position(board: Board) -> object:
    return sorted(board.columns), board.waste, board.foundations
