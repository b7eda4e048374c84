"""A board in the form that the search works on, and the way back to legal moves."""

from collections.abc import Iterable
from functools import reduce

from msgspec import Struct
from msgspec.structs import replace

from thieves_protocol.cards import FACE_DOWN, make_card
from thieves_protocol.notation import REDEAL, STOCK, WASTE, Move

from ..rules.board import Board
from ..rules.games import Game
from ..rules.moves import expand, shift
from .piles import NO_COLUMN, NO_STOCK, NO_WASTE, Pile, Piles, cards_of

# The last move, after the trail that led to it: (trail, source, target, length).
Trail = tuple["Trail", int, int, int] | None


class Position(Struct, gc=False):
    columns: list[Pile]
    waste: Pile
    stock: Pile  # the next card to be drawn is its top
    taller: int  # the set of cards that each suit's taller foundation needs next
    shorter: int  # and its shorter one: these are safe to send home, and none is left in a win
    cost: int
    key: int  # the same whatever the order of the columns
    trail: Trail
    # The columns' top cards as a set, and how many are empty. Set once the columns' moves have been offered.
    tops: int = 0
    spaces: int = 0

    @property
    def cards_out(self) -> int:
        return sum(pile.size for pile in (*self.columns, self.waste, self.stock))


def position_of(piles: Piles, board: Board) -> Position:
    taller, shorter = (
        sum(1 << make_card(height + 1, suit) for suit, height in enumerate(heights) if height < 13)
        for heights in (board.foundations[::2], board.foundations[1::2])
    )
    tableau = [_column(piles, *column) for column in zip(board.columns, board.hidden, strict=True)]
    return _laid_out(piles, tableau, board.waste, board.stock, (taller, shorter), None)


def redealt(piles: Piles, position: Position) -> Position:
    """The position after its redeal, priced afresh by `piles`."""
    # No game with a redeal has face-down cards.
    tableau = [_column(piles, cards_of(column), 0) for column in position.columns]
    # The rules refuse to redeal an empty waste, and play goes on just as well without.
    trail = (position.trail, REDEAL.source, REDEAL.target, 1) if position.waste.size else position.trail
    needs = (position.taller, position.shorter)
    return _laid_out(piles, tableau, b"", cards_of(position.waste), needs, trail)


def drawn(piles: Piles, position: Position) -> Position:
    waste, stock = position.waste, position.stock
    grown, rest = piles.made.get(waste.key + stock.top) or piles.on_waste(waste, stock.top), stock.below
    return Position(
        position.columns, grown, rest, position.taller, position.shorter,
        position.cost + grown.cost - waste.cost,
        position.key + grown.key - waste.key + rest.key - stock.key,
        (position.trail, STOCK, WASTE, 1), position.tops, position.spaces,
    )  # fmt: skip


def turned_over(piles: Piles, position: Position, dealt: tuple[bytes, ...]) -> Position:
    """With each blank that ends a column replaced by the card dealt there. Itself, if there is none."""
    for index, blank in enumerate(position.columns):
        if blank.size and blank.top == FACE_DOWN:
            columns = position.columns.copy()
            turned = columns[index] = piles.on_column(blank.below, dealt[index][blank.size - 1])
            cost, key = position.cost + turned.cost - blank.cost, position.key + turned.key - blank.key
            position = replace(position, columns=columns, cost=cost, key=key, tops=0)
    return position


def line_to(position: Position) -> list[Move]:
    """The moves that led here, shortcuts included."""
    moves, trail = [], position.trail
    while trail:
        trail, source, target, length = trail
        moves.append(Move(source, target, length))
    return moves[::-1]


def replay(game: Game, board: Board, line: Iterable[Move]) -> tuple[list[Move], Board]:
    """A line as legal single moves, and the board after it, by the rules. Raises IllegalMove."""
    singles = []
    for move in line:
        for single in expand(game, board, move):
            singles.append(single)
            board = shift(board, single)
    return singles, board


def _column(piles: Piles, cards: bytes, hidden: int) -> Pile:
    split = hidden + 1 if hidden else 0
    return reduce(piles.on_column, cards[split:], reduce(piles.on_face_down, cards[:split], NO_COLUMN))


def _laid_out(
    piles: Piles, tableau: list[Pile], waste: bytes, stock: bytes, needs: tuple[int, int], trail: Trail
) -> Position:
    hand = reduce(piles.on_waste, waste, NO_WASTE), reduce(piles.on_stock, stock[::-1], NO_STOCK)
    spaces = sum(not column.size for column in tableau)
    cost = sum(pile.cost for pile in (*tableau, *hand)) - sum(piles.space_gains[:spaces])
    return Position(tableau, *hand, *needs, cost, sum(pile.key for pile in (*tableau, *hand)), trail)
