"""How far a board may be shown in `fair` mode: up to a card that someone still racing has not seen."""

from typing import NamedTuple

from thieves_protocol.notation import HOME, parse_move

from ...rules.board import Board
from ...rules.moves import moved_card, shift
from .state import Race


class Held(NamedTuple):
    board: Board
    moves: int
    offset: int  # into the seat's line
    # These three are as in the wire's `Board`.
    last: str = ""
    card: int | None = None
    auto: int = 0


class Holdback:
    """Remembers where each board of one race is held, only so as not to replay it from the deal.

    That is safe because a board is held just before a move that shows a card, which no race can undo.
    """

    def __init__(self) -> None:
        self._held: dict[int, Held] = {}

    @staticmethod
    def seen_by_all(race: Race) -> int:
        seen = -1
        for seat in race.seats:
            if not seat.ended:
                seen &= _seen(seat.patience.board)
        return seen

    def held(self, race: Race, index: int, seen_by_all: int) -> Held | None:
        """None if the board may be shown as it is."""
        patience = race.seats[index].patience
        if not _seen(patience.board) & ~seen_by_all:
            return None
        held = self._held.get(index) or Held(race.first_board(), 0, 0)
        while True:
            end = patience.line.index("\n", held.offset)
            after = _after(held, patience.line[held.offset : end].split(), end + 1)
            if _seen(after.board) & ~seen_by_all:
                self._held[index] = held
                return held
            held = after


def shown_live(race: Race) -> set[int]:
    """The seats whose boards a watcher sees as they are, in a race that is being played."""
    if race.phase != "racing" or race.options.watch == "after":
        return set()
    seen = Holdback.seen_by_all(race) if race.options.watch == "fair" else -1
    return {index for index, seat in enumerate(race.seats) if not _seen(seat.patience.board) & ~seen}


def _after(held: Held, singles: list[str], offset: int) -> Held:
    """One turn later. A line keeps only single moves, so the last before any safe cards stands for them."""
    board, last, card, auto = held.board, "", None, 0
    for single in singles:
        move = parse_move(single)
        if last and move.target == HOME:
            auto += 1
        else:
            last, card = single, moved_card(board, move)
        board = shift(board, move)
    return Held(board, held.moves + 1, offset, last, card, auto)


def _seen(board: Board) -> int:
    """A bit for each place in the stock and the columns that holds no unseen card."""
    unseen = (1 << len(board.stock)) - 1 if board.pass_number == 1 else 0
    for index, down in enumerate(board.hidden):
        unseen |= ((1 << down) - 1) << (128 + 16 * index)
    return ~unseen
