"""Finding the most cards home, at any game and with every card known. It never shows that no more can go."""

from collections.abc import Callable
from itertools import cycle

from thieves_protocol.notation import Move

from ..rules.board import Board
from ..rules.games import Game
from .attempts import Attempts
from .beam import Beam, OutOfTime
from .detours import without_detours
from .piles import Piles
from .position import line_to, position_of
from .weights import FIRST_PASS, LAST_PASS, Weights

# What a card costs just for not being home. Attempts take turns, because no one value suits every deal.
_GREEDS = (300, 1000, 0)
# Without a cost for each move, a line shuffles runs to and fro for hundreds of moves.
_TOLL = 20


def most_home(game: Game, board: Board, out_of_time: Callable[[], bool], variant: int = 0) -> list[Move]:
    """The best line found, shortcuts included, as far as its last card home. Each variant tries others."""
    prices = [FIRST_PASS] * (game.passes - board.pass_number) + [LAST_PASS]
    beam, attempts, greeds = Beam(out_of_time), Attempts(variant), cycle(_GREEDS)
    fewest_out = position_of(Piles(game, LAST_PASS), board).cards_out
    best: list[Move] = []
    while fewest_out and not attempts.widest:
        greed = next(greeds)
        passes = [
            Piles(game, _greedy(attempts.jittered(each), greed), attempts.blame, _TOLL) for each in prices
        ]
        try:
            beam.poll()
            ends = beam.sweep(passes, position_of(passes[0], board), attempts.width)
        except OutOfTime:
            break
        end = min(ends, key=lambda position: position.cards_out)
        if end.cards_out <= fewest_out:
            line = without_detours(game, board, line_to(end))
            if (end.cards_out, len(line)) < (fewest_out, len(best)):
                fewest_out, best = end.cards_out, line
        attempts.failed_at(min(ends, key=lambda position: position.cost))
    return best


def _greedy(weights: Weights, greed: int) -> Weights:
    return weights._replace(card=weights.card + greed, waste=weights.waste + greed)
