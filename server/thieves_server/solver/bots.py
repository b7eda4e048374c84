"""Bots. Each tidies the cards that it can see as well as its level allows, then draws."""

from typing import NamedTuple

from thieves_protocol.notation import DRAW, REDEAL, STOCK, Move

from ..rules.board import Board
from ..rules.games import Game
from ..rules.moves import expand, shift
from .beam import Beam
from .piles import Piles
from .position import line_to, position_of
from .sight import as_seen
from .weights import LAST_PASS, blind_weights


class Skill(NamedTuple):
    width: int  # positions weighed before each draw
    recall: int  # the width of its search through a stock that it has seen; 0 if it forgets


SKILLS = {"easy": Skill(2, 0), "medium": Skill(8, 0), "hard": Skill(300, 64)}
LEVELS: tuple[str, ...] = tuple(SKILLS)


def plan(game: Game, board: Board, level: str) -> list[Move]:
    """The bot's next legal moves, up to and including a draw, redeal or flip. Empty when it has finished.

    Every plan turns a card, sends one home or lowers the cost, so a bot finishes from wherever it starts.
    """
    board = as_seen(board)
    singles = []
    for move in choose(game, board, SKILLS[level]):
        for single in expand(game, board, move):
            singles.append(single)
            before, board = board, shift(board, single)
            if STOCK in (single.source, single.target) or board.hidden != before.hidden:
                return singles
    return singles


def choose(game: Game, seen: Board, skill: Skill) -> list[Move]:
    """The line that looks best on a board from `as_seen`. It may hold shortcuts, and run past a draw."""
    last_pass = seen.pass_number == game.passes
    if skill.recall and seen.stock and seen.pass_number > 1:
        piles = Piles(game, LAST_PASS)
        ends = Beam().sweep([piles], position_of(piles, seen), skill.recall)
        return line_to(min(ends, key=lambda end: end.cost))
    piles = Piles(game, blind_weights(last_pass))
    ending = last_pass and not seen.stock
    reached = Beam().explore(piles, [position_of(piles, seen)], skill.width * (5 if ending else 1))
    best = min(reached, key=lambda position: position.cost)
    if seen.stock:
        return [*line_to(best), DRAW]
    if not last_pass and best.waste.size:
        return [*line_to(best), REDEAL]
    # With nothing left to tidy, only the score matters.
    return line_to(best) or line_to(min(reached, key=lambda position: position.cards_out))
