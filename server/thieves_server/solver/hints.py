"""Hints: a strong bot's next move and its reason, from the cards that the player has seen."""

from typing import NamedTuple

from thieves_protocol.notation import DRAW, HOME, REDEAL, STOCK, WASTE, Move, parse_move

from ..rules.board import Board
from ..rules.games import Game
from ..rules.moves import play
from ..rules.offers import offers
from .bots import Skill, choose
from .moments import turn_of
from .reasons import advantages
from .sight import as_seen

_SKILL = Skill(width=60, recall=0)
_MOST_STEPS = 24
_WORTH_OF_A_CARD_HOME = 500


class Hint(NamedTuple):
    move: Move  # a legal move or a shortcut
    reason: str


def hint(game: Game, board: Board) -> Hint | None:
    """None if nothing seems to help. Following hints never goes in circles."""
    seen = as_seen(board)
    legal = map(parse_move, offers(game, seen)[0])
    steps = _steps_to_progress(game, seen) or [move for move in legal if _is_progress(game, seen, move)][:1]
    return Hint(steps[0], _reason(game, seen, steps)) if steps else None


def _steps_to_progress(game: Game, seen: Board) -> list[Move]:
    # One move into its plan a bot may think again and turn back, so its advice is followed through first.
    steps: list[Move] = []
    while len(steps) < _MOST_STEPS and (line := choose(game, seen, _SKILL)):
        steps.append(line[0])
        if _is_progress(game, seen, line[0]):
            return steps
        seen = play(game, seen, line[0])
    return []


def _is_progress(game: Game, seen: Board, move: Move) -> bool:
    """True of a move that no later hint can reverse."""
    return (
        move.source in (STOCK, WASTE) or move.target == HOME or play(game, seen, move).hidden != seen.hidden
    )


def _reason(game: Game, seen: Board, steps: list[Move]) -> str:
    if steps[0] in (DRAW, REDEAL):
        return "No move on the table looks worth making first."
    turn = turn_of(game, seen, steps)
    subject = "It" if len(turn.moves) == 1 else "It begins a line that"
    gained = advantages(game, seen, turn.end, seen)
    if steps[0].target == HOME:
        # That it sends the card home is the hint itself, and is reason enough beside a slight one.
        weighty = (it.phrase for it in gained if it.worth > _WORTH_OF_A_CARD_HOME)
        return f"It {next(weighty, 'adds a card to your score')}."
    return f"{subject} {gained[0].phrase if gained else 'rearranges the columns for the cards to come'}."
