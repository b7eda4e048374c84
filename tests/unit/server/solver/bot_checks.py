"""What must hold of every bot in every game. tests/system/solver checks the pairs that are slow."""

from functools import cache
from itertools import product

from tests.unit.server.rules.boards import dealt, with_unseen_reordered
from tests.unit.server.solver.tables import after_legal, bot_turns
from thieves_server.rules.games import GAMES
from thieves_server.rules.patience import shows_cards
from thieves_server.solver.bots import LEVELS, plan

SLOW_PAIRS = [(name, "hard") for name in GAMES if name not in ("forty-thieves", "forty-and-eight")]
QUICK_PAIRS = [pair for pair in product(GAMES, LEVELS) if pair not in SLOW_PAIRS]


@cache
def first_deal(name, level):
    return list(bot_turns(GAMES[name], dealt(GAMES[name], 1), level))


def last_board(game, board, level):
    return list(bot_turns(game, board, level))[-1][0]


def check_plays_to_the_end(name, level):
    """In legal moves, with each plan stopping at a new card."""
    game = GAMES[name]
    for board, moves in first_deal(name, level):
        before_last = after_legal(game, board, moves[:-1])
        after_legal(game, before_last, moves[-1:])
        assert not shows_cards(board, before_last)
    assert not board.stock
    assert board.home > 0


def check_ignores_unseen_cards(name, level):
    game, reordered = GAMES[name], 0
    for turn, (board, moves) in enumerate(first_deal(name, level)[::2]):
        other = with_unseen_reordered(board, turn)
        if other != board:
            reordered += 1
            assert plan(game, other, level) == moves
    assert reordered > 20
