import pickle
from functools import cache
from itertools import islice

import pytest

from tests.unit.server.rules.boards import EIGHT, THIEVES, dealt
from tests.unit.server.solver.tables import after_legal, polls, spades_left
from thieves_protocol.errors import Refusal
from thieves_protocol.notation import REDEAL
from thieves_server.rules.games import GAMES, find_game
from thieves_server.solver import search
from thieves_server.solver.beam import Beam
from thieves_server.solver.search import SOLVABLE, solve


def deals(game):
    """Deals that resist are slow to give up on, so those that are likely to be won come first."""
    return (dealt(game, number) for number in dict.fromkeys((2, 10, 13, 14, *range(1, 20))))


@cache
def first_win(game):
    boards = deals(game)
    return next((board, win) for board in boards if (win := solve(game, board, polls(60))))


@pytest.mark.parametrize("name", sorted(SOLVABLE))
def test_wins_are_legal_single_moves_that_send_every_card_home(name):
    game = GAMES[name]
    boards = deals(game)
    wins = list(islice(((board, win) for board in boards if (win := solve(game, board, polls(300)))), 3))
    assert len(wins) == 3
    for board, win in wins:
        assert after_legal(game, board, win.moves).won


@pytest.mark.parametrize("name", sorted(set(GAMES) - SOLVABLE))
def test_other_games_say_which_games_have_a_solver(name):
    with pytest.raises(Refusal, match=r"has no solver.*Forty Thieves.*Josephine") as refusal:
        solve(GAMES[name], dealt(GAMES[name], 1), polls(1))
    assert refusal.value.code == "no-solver"


def test_a_game_with_take_backs_has_the_same_solver():
    assert first_win(find_game("forty-thieves", take_back=True)) == first_win(THIEVES)


def test_it_solves_from_the_middle_of_a_game_and_either_side_of_the_redeal():
    board, win = first_win(EIGHT)
    redeal = win.moves.index(REDEAL)
    for made in (redeal // 2, redeal, redeal + 1, redeal + 10, len(win.moves) - 1):
        middle = after_legal(EIGHT, board, win.moves[:made])
        assert after_legal(EIGHT, middle, solve(EIGHT, middle, polls(2000)).moves).won


def test_a_won_board_needs_no_moves():
    assert solve(THIEVES, spades_left(home=(13, 13)), polls(5)).moves == []


def test_it_digs_through_an_empty_column():
    board = spades_left("JS KS QS KS", waste="JS QS", home=(10, 10))
    assert after_legal(THIEVES, board, solve(THIEVES, board, polls(5)).moves).won


def test_a_dead_board_gives_no_win():
    columns = ["AS AS 3S", "2S 2S 3S", "4S 4S 5S", "6S 6S 5S", "8S 8S 7S", "TS TS 7S", "QS QS 9S"]
    board = spades_left(*columns, "JS JS KS KS 9S", game=EIGHT)
    assert solve(EIGHT, board, polls(50)) is None


def test_it_stops_at_the_first_poll_that_says_so_and_polls_often():
    efforts = []
    beam = Beam(lambda: efforts.append(beam.effort) or len(efforts) == 8)
    assert search.search(EIGHT, dealt(EIGHT, 1), beam) is None
    assert len(efforts) == 8
    assert 0 < beam.effort == efforts[-1] <= 8 * 200


def test_a_line_that_the_rules_do_not_bear_out_is_never_returned(monkeypatch):
    board, _ = first_win(THIEVES)
    line_to = search.line_to
    monkeypatch.setattr(search, "line_to", lambda end: line_to(end)[:-1])
    with pytest.raises(AssertionError, match="does not win"):
        solve(THIEVES, board, polls(60))


def test_a_win_and_its_effort_are_repeatable_and_cross_to_another_process():
    board, win = first_win(THIEVES)
    assert pickle.loads(pickle.dumps(win)) == solve(THIEVES, board, polls(600))
