"""Boards, budgets and referees for the solver's tests."""

from itertools import count

from tests.unit.server.rules.boards import THIEVES
from thieves_protocol.cards import parse_pile
from thieves_server.rules.board import Board
from thieves_server.rules.moves import play
from thieves_server.rules.offers import legal_moves
from thieves_server.solver.bots import plan


def polls(allowed):
    """An `out_of_time` that counts calls, so that no test depends on the machine's speed."""
    calls = count(1)
    return lambda: next(calls) > allowed


def spades_left(*columns, waste="", stock="", home=(0, 0), game=THIEVES):
    """A board on the last pass with the other suits home. `home` is the height of the two spade piles."""
    piles = [parse_pile(column.split()) for column in columns] + [b""] * (game.columns - len(columns))
    return Board(
        tuple(piles),
        bytes(game.columns),
        parse_pile(stock.split()),
        parse_pile(waste.split()),
        bytes([13] * 6 + list(home)),
        game.passes,
    )


def after_legal(game, board, moves):
    """The board after moves that must each be on the legal list, which holds no shortcuts."""
    for move in moves:
        assert str(move) in legal_moves(game, board)
        board = play(game, board, move)
    return board


def bot_turns(game, board, level):
    """Each board that a bot plans from, with its plan. The last plan is empty."""
    for _ in range(400):
        moves = plan(game, board, level)
        yield board, moves
        if not moves:
            return
        for move in moves:
            board = play(game, board, move)
    raise AssertionError("the bot does not finish")
