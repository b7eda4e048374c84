"""How long a bot takes over a move: about as long as a person would, at every level."""

from collections.abc import Sequence

from thieves_protocol.cards import DECK_SIZE
from thieves_protocol.notation import HOME, STOCK, Move

from ..rules.board import Board

# An ordinary player uses the time that there is: four seconds a move in a race of fifteen minutes.
_MOVES_IN_A_LIMIT = 225
_QUICKEST, _SLOWEST = 1.4, 8.0  # seconds a move, on average
LONGEST_PAUSE = 5  # in ordinary moves


def ordinary_seconds(limit: float) -> float:
    """For an average move, in a race of this many seconds."""
    return min(max(limit / _MOVES_IN_A_LIMIT, _QUICKEST), _SLOWEST)


def seconds_a_move(board: Board, made: int, usual: float, left: float) -> float:
    """The usual time, unless the seconds that are left call for haste. `made` counts the moves so far."""
    # Nobody knows how long their game will be, but one that has been long is likely to go on.
    moves_to_come = len(board.stock) + 0.3 * (DECK_SIZE - board.home) + 0.6 * made
    return max(min(usual, left / moves_to_come), _QUICKEST)


def thought(moves: Sequence[Move]) -> list[float]:
    """For each move of a plan, its time in average moves. The thinking is done before the first."""
    choices = sum(move.target != HOME and STOCK not in (move.source, move.target) for move in moves)
    return [0.7 if index else 0.9 + min(0.9 * choices, 3) for index in range(len(moves))]
