"""Hints: a strong bot's next move, from the cards that the player has seen."""

from thieves_protocol.notation import HOME, STOCK, WASTE, Move, parse_move

from ..rules.board import Board
from ..rules.games import Game
from ..rules.moves import play
from ..rules.offers import offers
from .bots import Skill, choose
from .sight import as_seen

_SKILL = Skill(width=60, recall=0)
_MOST_STEPS = 24


def hint(game: Game, board: Board) -> Move | None:
    """A legal move or a shortcut, or None if nothing seems to help. Following hints never goes in circles."""
    seen = as_seen(board)
    if move := _first_step_to_progress(game, seen):
        return move
    return next(
        (move for move in map(parse_move, offers(game, seen)[0]) if _is_progress(game, seen, move)), None
    )


def _first_step_to_progress(game: Game, seen: Board) -> Move | None:
    # One move into its plan a bot may think again and turn back, so its advice is followed through first.
    steps: list[Move] = []
    while len(steps) < _MOST_STEPS and (line := choose(game, seen, _SKILL)):
        steps.append(line[0])
        if _is_progress(game, seen, line[0]):
            return steps[0]
        seen = play(game, seen, line[0])
    return None


def _is_progress(game: Game, seen: Board, move: Move) -> bool:
    """True of a move that no later hint can reverse."""
    return (
        move.source in (STOCK, WASTE) or move.target == HOME or play(game, seen, move).hidden != seen.hidden
    )
