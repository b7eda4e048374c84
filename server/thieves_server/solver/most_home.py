"""Finding the most cards home, at any game and with every card known. It never shows that no more can go."""

from collections.abc import Callable

from thieves_protocol.notation import Move

from ..rules.board import Board
from ..rules.games import Game
from .attempts import Attempts
from .beam import Beam
from .detours import without_detours
from .piles import Piles
from .position import line_to, position_of
from .weights import LAST_PASS

# What a card costs just for not being home. Attempts take turns, because no one value suits every deal.
_GREEDS = (300, 1000, 0)
# Without a cost for each move, a line shuffles runs to and fro for hundreds of moves.
_TOLL = 20


def most_home(game: Game, board: Board, out_of_time: Callable[[], bool], variant: int = 0) -> list[Move]:
    """The best line found, shortcuts included, as far as its last card home. Each variant tries others."""
    attempts = Attempts(variant)
    fewest_out = position_of(Piles(game, LAST_PASS), board).cards_out
    best: list[Move] = []
    for ends in attempts.sweeps(game, board, Beam(out_of_time), _GREEDS, _TOLL):
        end = min(ends, key=lambda position: position.cards_out)
        if end.cards_out <= fewest_out:
            line = without_detours(game, board, line_to(end))
            if (end.cards_out, len(line)) < (fewest_out, len(best)):
                fewest_out, best = end.cards_out, line
        if not fewest_out or attempts.widest:
            break
    return best
