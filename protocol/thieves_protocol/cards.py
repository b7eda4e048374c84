"""Cards. A card is a number from 0 to 51, and a pile is `bytes`, bottom card first."""

from collections.abc import Iterable

from .errors import BadInput
from .text import quoted

RANKS = "A23456789TJQK"
SUITS = "CDHS"
FACE_DOWN = 52
DECK_SIZE = 104

NAMES = (*(rank + suit for suit in SUITS for rank in RANKS), "??")
_BY_NAME = {name: card for card, name in enumerate(NAMES[:FACE_DOWN])}
_SYMBOLS = str.maketrans("♣♦♥♠", SUITS)


def make_card(rank: int, suit: int) -> int:
    return suit * 13 + rank - 1


def rank_of(card: int) -> int:
    """1 for an ace, 13 for a king."""
    return card % 13 + 1


def suit_of(card: int) -> int:
    """An index into SUITS."""
    return card // 13


def is_red(card: int) -> bool:
    return SUITS[suit_of(card)] in "DH"


def parse_card(text: str) -> int:
    """Read `5H`, `th`, `10h` or `Q♠`. Raises BadInput."""
    card = _BY_NAME.get(text.strip().upper().translate(_SYMBOLS).replace("10", "T"))
    if card is None:
        raise BadInput(f"{quoted(text)} is not a card: write a rank and a suit, such as 5H or TC")
    return card


def parse_pile(names: Iterable[str]) -> bytes:
    return bytes(parse_card(name) for name in names)


def pile_names(pile: bytes) -> list[str]:
    return [NAMES[card] for card in pile]
