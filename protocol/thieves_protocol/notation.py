"""Moves, and how they are written: `draw`, `c3>c7*4`, `w>f`, `f5H>c2`."""

import re
from functools import lru_cache
from typing import NamedTuple

from .cards import NAMES, parse_card
from .errors import BadInput
from .text import quoted

# A pile is a column's index, from 0, or one of these.
WASTE = -1
HOME = -2
STOCK = -3


class Move(NamedTuple):
    source: int
    target: int
    length: int = 1
    card: int | None = None  # which card is taken back, when the source is HOME

    def __str__(self) -> str:
        return _spell(self)


DRAW = Move(STOCK, WASTE)
REDEAL = Move(WASTE, STOCK)

_COLUMN = r"c[1-9][0-9]?"
_MOVE = re.compile(rf"(w|{_COLUMN}|f\w{{2,3}})-?>(f|{_COLUMN})(?:\*([1-9][0-9]?))?")
_PILE = re.compile(rf"w|{_COLUMN}")
_LONGEST = 40


def pile_name(pile: int) -> str:
    return {WASTE: "w", HOME: "f"}.get(pile) or f"c{pile + 1}"


def parse_pile_name(text: str) -> int | None:
    """The pile that `w` or `c3` names, or None if the text is anything else."""
    word = text.strip().lower()
    return _pile(word) if _PILE.fullmatch(word) else None


@lru_cache(maxsize=4096)
def parse_move(text: str) -> Move:
    """Read a move in any letter case, with or without spaces. Raises BadInput."""
    word = "".join(text.split()).lower() if len(text) <= _LONGEST else ""
    if word == "draw":
        return DRAW
    if word == "redeal":
        return REDEAL
    match = _MOVE.fullmatch(word)
    if not match:
        raise BadInput(f"{quoted(text)} is not a move: write draw, redeal, c3>c7, w>f or c3>c7*4")
    source, target, length = match.groups()
    if source.startswith("f"):
        return Move(HOME, _pile(target), int(length or 1), parse_card(source[1:]))
    return Move(_pile(source), _pile(target), int(length or 1))


def _pile(word: str) -> int:
    return {"w": WASTE, "f": HOME}.get(word) or int(word[1:]) - 1


@lru_cache(maxsize=4096)
def _spell(move: Move) -> str:
    if move == DRAW:
        return "draw"
    if move == REDEAL:
        return "redeal"
    card = "" if move.card is None else NAMES[move.card]
    length = "" if move.length == 1 else f"*{move.length}"
    return f"{pile_name(move.source)}{card}>{pile_name(move.target)}{length}"
