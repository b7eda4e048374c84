import pytest
from msgspec import structs

from tests.unit.server.rules.boards import EIGHT, THIEVES, board_of
from thieves_server.rules.advice import no_progress, safe_moves
from thieves_server.rules.games import GAMES

SHUTTLE = ("9D 6S 5S", "9D 6S")


def test_a_five_shuttling_between_two_sixes_is_no_progress():
    assert no_progress(THIEVES, board_of(*SHUTTLE, waste="3H"))


def test_no_move_at_all_is_no_progress():
    assert no_progress(EIGHT, board_of(waste="3H", pass_number=2, game=EIGHT))


@pytest.mark.parametrize(
    ("game", "board"),
    [
        pytest.param(THIEVES, board_of(*SHUTTLE, stock="3H"), id="draw"),
        pytest.param(EIGHT, board_of(*SHUTTLE, waste="3H", game=EIGHT), id="redeal"),
        pytest.param(THIEVES, board_of(*SHUTTLE, spades=(4, 0)), id="home"),
        pytest.param(THIEVES, board_of(*SHUTTLE, spades=(5, 5)), id="home, after a move"),
        pytest.param(THIEVES, board_of(*SHUTTLE, waste="4S"), id="waste"),
        pytest.param(THIEVES, board_of("AH 9D", spaces=1), id="empty column"),
        pytest.param(THIEVES, board_of("5S", "9D 6S", "AH 9D"), id="a column can be emptied"),
        pytest.param(GAMES["indian"], board_of("9D 5H", "9D 6S", hidden=[1]), id="flip"),
    ],
)
def test_while_something_useful_remains_it_never_says_no_progress(game, board):
    assert not no_progress(game, board)


@pytest.mark.parametrize(
    ("board", "moves"),
    [
        (board_of("AS"), ["c1>f"]),
        (board_of("2S", spades=(1, 0)), []),
        (board_of("2S", spades=(1, 1)), ["c1>f"]),
        (board_of("2S AS", waste="AS"), ["c1>f", "w>f", "c1>f"]),
    ],
)
def test_a_card_is_safe_once_both_copies_of_the_card_below_are_home(board, moves):
    assert list(map(str, safe_moves(THIEVES, board))) == moves


@pytest.mark.parametrize(("red_aces", "safe"), [((1, 1, 1, 0), False), ((1, 1, 1, 1), True)])
def test_in_alternate_colours_a_card_waits_for_all_that_could_be_built_on_it(red_aces, safe):
    board = structs.replace(board_of("2S"), foundations=bytes([0, 0, *red_aces, 1, 0]))
    assert bool(safe_moves(GAMES["streets"], board)) == safe


def test_auto_play_never_flips_a_card():
    assert safe_moves(GAMES["indian"], board_of("9D AS", hidden=[1])) == []
