import random

import pytest
from msgspec import structs

from tests.unit.server.rules.boards import EIGHT, THIEVES, dealt
from tests.unit.server.solver.bot_checks import (
    QUICK_PAIRS,
    check_ignores_unseen_cards,
    check_plays_to_the_end,
    first_deal,
    last_board,
)
from tests.unit.server.solver.tables import spades_left
from thieves_server.rules.games import GAMES
from thieves_server.rules.moves import play
from thieves_server.solver.bots import LEVELS, plan


@pytest.mark.parametrize(("name", "level"), QUICK_PAIRS)
def test_a_bot_plays_legal_moves_to_the_end_and_ignores_unseen_cards(name, level):
    check_plays_to_the_end(name, level)
    check_ignores_unseen_cards(name, level)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("name", ["forty-thieves", "forty-and-eight", "maria"])
def test_a_bot_that_keeps_being_restarted_halfway_through_a_plan_still_finishes(name, level):
    game, chance = GAMES[name], random.Random(3)
    board = dealt(game, 3)
    for _ in range(600):
        if not (moves := plan(game, board, level)):
            break
        for move in moves[: chance.choice([1, 2, len(moves)])]:
            board = play(game, board, move)
    assert plan(game, board, level) == []


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_finishes_a_game_that_is_as_good_as_won(level):
    board = spades_left("KS QS", "KS", waste="QS JS", stock="JS", home=(10, 10))
    assert last_board(THIEVES, board, level).won


def test_the_top_bot_uses_the_stock_that_it_saw_on_the_first_pass():
    assert any(
        plan(EIGHT, structs.replace(board, stock=board.stock[::-1]), "hard") != moves
        for board, moves in first_deal(EIGHT.name, "hard")
        if board.pass_number == 2
    )
