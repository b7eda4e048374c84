"""Proving a deal winnable for the pool, and grading it by the effort that took."""

from collections.abc import Callable

from ..rules.board import Board
from ..rules.games import Game
from .beam import Beam
from .search import Win, search

# The most effort that each grade may take.
GRADES = {"easy": 2_500, "medium": 6_000, "hard": 80_000}


def prove(game: Game, board: Board, out_of_time: Callable[[], bool]) -> tuple[Win, str] | None:
    """A win and the deal's grade, or None if it resists. Raises Refusal if the game has no solver."""
    beam: Beam = Beam(lambda: beam.effort > GRADES["hard"] or out_of_time())
    win = search(game, board, beam)
    if win is None:
        return None
    return win, next((grade for grade, most in GRADES.items() if win.effort <= most), "hard")
