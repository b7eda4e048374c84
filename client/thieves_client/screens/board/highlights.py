"""What stands out on a board, and how each card is styled for it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from thieves_protocol.cards import FACE_DOWN, make_card, rank_of, suit_of
from thieves_protocol.messages.race import Board
from thieves_protocol.notation import HOME, STOCK, WASTE

from ..canvas import ACCENT, CHOSEN, FAINT, GOOD, Area, Ink, Paper, Span, Style
from ..words import as_move

SUIT_INKS: tuple[Ink, ...] = ("clubs", "diamonds", "hearts", "spades")
BACK = Style("faint", "back")
GOES_HOME: Span = ("↑", GOOD)
BUILDS: Span = ("◂", ACCENT)
FILLS_A_SPACE: Span = ("·", FAINT)


class Spot(NamedTuple):
    """The last `length` cards of a pile or, at home, the foundation that shows `card`."""

    pile: int
    length: int = 1
    card: int | None = None

    def covers(self, other: "Spot") -> bool:
        if self.pile != other.pile:
            return False
        return self.card in (None, other.card) if self.pile == HOME else other.length <= self.length


@dataclass
class Highlights:
    labels: Mapping[int, str] = field(default_factory=dict)  # each pile's key
    playable: Mapping[int, Span] = field(default_factory=dict)  # the sign beside a pile's last card
    last: Spot | None = None
    picked: Spot | None = None
    targets: Sequence[int] = ()
    cursor: int | None = None
    found: int | None = None
    # Called with what was clicked, and whether with the right button.
    touch: Callable[[Spot, bool], object] | None = None
    areas: dict[Spot, Area] = field(default_factory=dict)  # where each spot is, once the board is drawn

    def face(self, card: int, spot: Spot, paper: Paper = "card") -> Style:
        """Every mark also shows without colour: as bold, underline or reverse."""
        if card >= FACE_DOWN:
            return BACK if paper == "card" else FAINT
        style = Style(SUIT_INKS[suit_of(card)], paper)
        if card == self.found or (self.picked and self.picked.covers(spot)):
            return style._replace(paper="playable", bold=True, reverse=True)
        if spot.length == 1 and self.playable.get(spot.pile, FILLS_A_SPACE) != FILLS_A_SPACE:
            style = style._replace(paper="playable", bold=True)
        if self.last and self.last.covers(spot):
            style = style._replace(paper="marked", underline=True)
        return style

    def fold(self, cards: bytes, paper: Paper = "card") -> Style:
        return Style("text", paper, reverse=self.found in list(cards))

    def label(self, pile: int) -> Span:
        key = self.labels.get(pile, "")
        if pile == self.cursor:
            return f"[{key}]", CHOSEN
        if pile in self.targets:
            return f"›{key}‹", GOOD
        return f" {key} ", ACCENT if pile in self.playable else FAINT


def last_spot(board: Board) -> Spot | None:
    """Where the last move's cards now lie, which is at home if auto-play has taken them on."""
    move = as_move(board.last)
    if move is None or move.target == STOCK or board.card is None:
        return None
    if move.target != HOME and pile_cards(board, move.target)[-move.length :][:1] != bytes([board.card]):
        return Spot(HOME, 1, board.card)
    return Spot(move.target, move.length, board.card)


def pile_cards(board: Board, pile: int) -> bytes:
    if pile == WASTE:
        return board.waste
    return board.columns[pile] if 0 <= pile < len(board.columns) else b""


def foundation_tops(board: Board) -> list[int | None]:
    return [
        make_card(height, index // 2) if height else None for index, height in enumerate(board.foundations)
    ]


def descending_length(cards: bytes) -> int:
    """How many cards at the end of a pile fall one rank at a time, whatever their suits."""
    length = min(len(cards), 1)
    while (
        length < len(cards)
        and cards[-length - 1] < FACE_DOWN
        and rank_of(cards[-length - 1]) == rank_of(cards[-length]) + 1
    ):
        length += 1
    return length


def folded(cards: bytes, rows: int) -> list[int | range]:
    """The index of the card on each row. Where there are too many, a range stands for a run's middle."""
    indexes: list[int | range] = list(range(len(cards)))
    if len(cards) > rows >= 3:
        hidden = len(cards) - rows + 1
        start = max(min(len(cards) - descending_length(cards) + 1, len(cards) - 1 - hidden), 1)
        indexes[start : start + hidden] = [range(start, start + hidden)]
    return indexes
