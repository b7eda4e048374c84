"""Reviewing a game by cards home: the most found from each stage, and the moves after which that fell."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from thieves_protocol.cards import DECK_SIZE
from thieves_protocol.messages.lobby import Slip, Stage
from thieves_protocol.notation import Move

from ..rules.board import Board
from ..rules.games import Game
from ..rules.moves import shift
from .position import replay

_STRETCHES = 8  # the evenly spread stages cut a game into this many
_MOST_SLIPS = 3
_MOST_LOOKS = 3  # searches of one board


class Look(NamedTuple):
    """A search to be made."""

    after: int
    board: Board
    variant: int  # how often this board has been searched before


class StageReview:
    """Spends up to `total` searches on a game's boards, which run from the deal to the last move.

    The caller searches each `next_look()` and gives the line to `record()`.
    """

    def __init__(self, game: Game, boards: list[Board], total: int) -> None:
        self.done = 0
        self.total = total
        self._game = game
        self._boards = boards
        self._last_seen = {board: after for after, board in enumerate(boards)}
        self._end = len(boards) - 1
        self._spread = sorted({self._end * step // _STRETCHES for step in range(_STRETCHES + 1)})
        self._looks: Counter[int] = Counter()
        # For each board that counts: the cards home that its best line reaches, and that line.
        self._best: dict[int, tuple[int, list[str]]] = {}
        peak = -1
        for after in range(self._end, -1, -1):
            # With take-backs, a game can have more home midway than at its end.
            if boards[after].home > peak or after in self._spread:
                self._best[after] = (boards[after].home, [])
                peak = max(peak, boards[after].home)

    def next_look(self) -> Look | None:
        """None when the review is finished."""
        if self.done >= self.total:
            return None
        found = self._found()
        for after, looks in self._wanted():
            if self._looks[after] < looks and found.get(after) != DECK_SIZE:
                return Look(after, self._boards[after], self._looks[after])
        return None

    def record(self, look: Look, line: list[Move]) -> None:
        """Replays the line by the rules, and keeps it if it is the best. Raises IllegalMove."""
        singles, last = replay(self._game, look.board, line)
        self.done += 1
        self._looks[look.after] += 1
        spelt = list(map(str, singles))
        self._keep(look.after, last.home, spelt)
        # Where the player reached one of the line's boards, the rest of the line holds from there.
        for played, board in enumerate(accumulate(singles, shift, initial=look.board)):
            if (after := self._last_seen.get(board, -1)) > look.after:
                self._keep(after, last.home, spelt[played:])

    def stages(self) -> list[Stage]:
        """The evenly spread stages, and both ends of each slip."""
        found, ends = self._found(), (end for slip in self.slips() for end in (slip.after, slip.until))
        shown = sorted({*self._spread, *ends})
        return [Stage(after=after, home=self._boards[after].home, found=found[after]) for after in shown]

    def slips(self) -> list[Slip]:
        """The furthest falls first, and of equal ones the earliest."""
        steps = [*self._found().items(), (self._end, self._boards[-1].home)]
        falls = [
            Slip(after=after, until=until, found=found, fell_to=fell_to, line=self._best[after][1])
            for (after, found), (until, fell_to) in pairwise(steps)
            if found > fell_to
        ]
        return sorted(falls, key=lambda slip: slip.fell_to - slip.found)[:_MOST_SLIPS]

    def last_win(self) -> tuple[int | None, list[str]]:
        """The most moves after which a win was found, and its line; or None and no line."""
        after = max((after for after, (home, _) in self._best.items() if home == DECK_SIZE), default=None)
        return after, [] if after is None else self._best[after][1]

    def _wanted(self) -> Iterator[tuple[int, int]]:
        """Boards and how many searches each should have had, the most pressing first."""
        # These go backwards, because a win from one stage saves searching all those before it.
        yield from ((after, 1) for after in reversed(self._spread))
        slips = self.slips()
        for slip in slips:
            if slip.until - slip.after > 1:
                yield (slip.after + slip.until) // 2, 1
            # The fall may be only an unlucky search, so the move is not blamed without another.
            yield slip.until, 2
        for looks in range(2, _MOST_LOOKS + 1):
            yield from ((slip.until, looks) for slip in slips)
            yield from ((after, looks) for after in reversed(self._spread))

    def _keep(self, after: int, home: int, line: list[str]) -> None:
        known, old = self._best.setdefault(after, (self._boards[after].home, []))
        if home > known or (home == known and len(line) < len(old)):
            self._best[after] = (home, line)

    def _found(self) -> dict[int, int]:
        """In order. The player's own moves lead to each later board, so its lines count for earlier ones."""
        backwards = sorted(self._best, reverse=True)
        most = accumulate((self._best[after][0] for after in backwards), max)
        return dict(sorted(zip(backwards, most, strict=True)))
