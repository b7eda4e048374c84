"""Finding the most cards home, at any game and with every card known. It never shows that no more can go."""

from collections.abc import Callable

from thieves_protocol.notation import HOME, Move

from ..rules.board import Board
from ..rules.games import Game
from .attempts import Attempts
from .beam import Beam, OutOfTime
from .piles import Piles
from .position import line_to, position_of
from .weights import FIRST_PASS, LAST_PASS


def most_home(game: Game, board: Board, out_of_time: Callable[[], bool], variant: int = 0) -> list[Move]:
    """The best line found, shortcuts included, as far as its last card home. Each variant tries others."""
    prices = [FIRST_PASS] * (game.passes - board.pass_number) + [LAST_PASS]
    beam, attempts = Beam(out_of_time), Attempts(variant)
    best = position_of(Piles(game, LAST_PASS), board)
    while best.cards_out and not attempts.widest:
        passes = [Piles(game, attempts.jittered(weights), attempts.blame) for weights in prices]
        try:
            beam.poll()
            ends = beam.sweep(passes, position_of(passes[0], board), attempts.width)
        except OutOfTime:
            break
        best = min(best, *ends, key=lambda position: position.cards_out)
        attempts.failed_at(min(ends, key=lambda position: position.cost))
    line = line_to(best)
    while line and line[-1].target != HOME:
        line.pop()
    return line
