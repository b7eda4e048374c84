"""Par: the cards that each level of bot brings home on a deal."""

from ..rules.board import Board
from ..rules.games import Game
from ..rules.moves import shift
from .bots import LEVELS, plan


def par_of(game: Game, first: Board) -> dict[str, int]:
    """Each bot plays to its own end, with no clock."""
    par = {}
    for level in LEVELS:
        board = first
        while moves := plan(game, board, level):
            for move in moves:
                board = shift(board, move)
        par[level] = board.home
    return par
