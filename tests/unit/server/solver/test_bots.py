import random
from functools import cache

import pytest
from msgspec import structs

from tests.unit.server.rules.boards import EIGHT, THIEVES, dealt, with_unseen_reordered
from tests.unit.server.solver.tables import after_legal, bot_turns, spades_left
from thieves_server.rules.games import GAMES
from thieves_server.rules.moves import play
from thieves_server.rules.patience import shows_cards
from thieves_server.solver.bots import LEVELS, plan


@cache
def first_deal(name, level):
    return list(bot_turns(GAMES[name], dealt(GAMES[name], 1), level))


def last_board(game, board, level):
    return list(bot_turns(game, board, level))[-1][0]


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("name", GAMES)
def test_a_bot_plays_legal_moves_to_the_end_and_stops_each_plan_at_a_new_card(name, level):
    game = GAMES[name]
    for board, moves in first_deal(name, level):
        after_legal(game, board, moves)
        assert not shows_cards(board, after_legal(game, board, moves[:-1]))
    assert not board.stock
    assert board.home > 0


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("name", GAMES)
def test_reordering_unseen_cards_changes_no_bot_move(name, level):
    game, reordered = GAMES[name], 0
    for turn, (board, moves) in enumerate(first_deal(name, level)[::2]):
        other = with_unseen_reordered(board, turn)
        if other != board:
            reordered += 1
            assert plan(game, other, level) == moves
    assert reordered > 20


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


def test_each_level_sends_more_cards_home_than_the_one_before():
    means = [
        sum(last_board(THIEVES, dealt(THIEVES, n), level).home for n in range(1, 25)) / 24 for level in LEVELS
    ]
    assert means[0] + 3 < means[1] < means[2] - 3
