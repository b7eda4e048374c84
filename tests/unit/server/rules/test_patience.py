import pytest

from tests.unit.server.rules.boards import EIGHT, THIEVES, after, board_of
from thieves_server.rules.games import GAMES, find_game
from thieves_server.rules.moves import IllegalMove
from thieves_server.rules.offers import legal_moves


def test_undo_takes_back_a_move_with_its_auto_play_and_does_not_replay_it():
    board = board_of("2S AS 5H", "6H", "AS")
    played = after(THIEVES, board, "c1>c2", auto=True)
    assert (played.board.home, played.moves, played.last.step.auto) == (3, 1, 3)
    undone = after(THIEVES, played, "undo", auto=True)
    assert (undone.board, undone.moves, undone.line) == (board, 0, "")
    assert after(THIEVES, undone, "redo").board == played.board


@pytest.mark.parametrize(
    ("game", "board", "move"),
    [
        (THIEVES, board_of(stock="AS"), "draw"),
        (EIGHT, board_of(waste="5S", game=EIGHT), "redeal"),
        (GAMES["indian"], board_of("9D AS", hidden=[1]), "c1>f"),
    ],
)
def test_a_move_that_shows_a_card_is_undone_only_in_practice(game, board, move):
    with pytest.raises(IllegalMove, match="cannot undo past a draw, a turned card or the redeal"):
        after(game, board, move, "undo")
    assert after(game, board, move, "undo", practice=True).board == board


def test_in_practice_an_undone_draw_is_face_down_and_unplayable():
    undone = after(THIEVES, board_of(stock="AS"), "draw", "undo", practice=True)
    assert legal_moves(THIEVES, undone.board) == ["draw"]
    with pytest.raises(IllegalMove, match="the waste is empty"):
        after(THIEVES, undone, "w>f")


def test_in_a_race_undo_is_free_back_to_the_last_draw():
    drawn = after(THIEVES, board_of("AS", stock="2S"), "draw")
    assert after(THIEVES, drawn, "c1", "w", "undo", "undo").board == drawn.board


def test_a_shortcut_is_undone_as_one():
    board = board_of("2H 6S 5S", "7S", spaces=1)
    assert after(THIEVES, board, "c1>c2*2", "undo").board == board


def test_a_different_move_ends_redo():
    with pytest.raises(IllegalMove, match="nothing to redo"):
        after(THIEVES, board_of("AS", "AH"), "c1", "undo", "c2", "redo")


def test_elsewhere_tries_each_place_in_turn_as_one_move():
    patience, moves = after(THIEVES, board_of("2H 5S", "6S", "6S", spaces=1), "c1"), []
    for _ in range(3):
        patience = after(THIEVES, patience, "elsewhere")
        moves.append(patience.line.strip())
    assert (moves, patience.moves) == (["c1>c3", "c1>c4", "c1>c2"], 1)


def test_auto_play_leaves_a_card_that_was_just_taken_back():
    game = find_game("forty-thieves", take_back=True)
    assert after(game, board_of("2S", spades=(1, 0)), "fAS>c1", auto=True).board.home == 0


@pytest.mark.parametrize(
    ("intent", "reason"),
    [("undo", "nothing to undo"), ("redo", "nothing to redo"), ("auto", "no card is safe")],
)
def test_a_command_with_nothing_to_do_says_so(intent, reason):
    with pytest.raises(IllegalMove, match=reason):
        after(THIEVES, board_of("5S"), intent)
