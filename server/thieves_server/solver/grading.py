"""Proving a deal winnable for the pool, and grading it by the effort that took."""

from bisect import bisect_left
from collections.abc import Callable

from ..rules.board import Board
from ..rules.games import Game
from .beam import Beam
from .search import Win, search

GRADES = ("easy", "medium", "hard")

_MOST_EFFORT = 90_000
# The most effort that an easy and a medium deal take. These cut each game's proven deals into thirds.
_GRADE_LIMITS = {
    "forty-thieves": (2_500, 15_000),
    "forty-and-eight": (4_400, 11_000),
    "forty-and-eight-classic": (2_000, 4_800),
    "josephine": (1_700, 5_800),
}


def prove(game: Game, board: Board, out_of_time: Callable[[], bool]) -> tuple[Win, str] | None:
    """A win and the deal's grade, or None if it resists. Raises Refusal if the game has no solver."""
    beam: Beam = Beam(lambda: beam.effort > _MOST_EFFORT or out_of_time())
    win = search(game, board, beam)
    if win is None:
        return None
    return win, GRADES[bisect_left(_GRADE_LIMITS[game.name], win.effort)]
