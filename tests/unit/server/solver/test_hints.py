import pytest

from tests.unit.server.rules.boards import THIEVES, dealt, with_unseen_reordered
from tests.unit.server.solver.tables import spades_left
from thieves_server.rules.games import GAMES, find_game
from thieves_server.rules.moves import play
from thieves_server.solver.hints import hint


def hinted_game(game, board, until_stock=None):
    """Each board on the way, with its hint, when every hint is followed."""
    hints = {}
    while len(board.stock) != until_stock and (move := hint(game, board)):
        hints[board] = move
        board = play(game, board, move)
        assert board not in hints
    return hints, board


@pytest.mark.parametrize("name", GAMES)
def test_hints_are_playable_never_go_in_circles_and_ignore_unseen_cards(name):
    game = GAMES[name]
    board = dealt(game, 4)
    hints, last = hinted_game(game, board, len(board.stock) - 12)
    assert len(last.stock) == len(board.stock) - 12
    for seed, (board, move) in enumerate(hints.items()):
        assert hint(game, with_unseen_reordered(board, seed)) == move


def test_following_hints_ends_and_wins_some_deals():
    game = find_game("forty-and-eight", take_back=True)
    assert any(hinted_game(game, dealt(game, number))[1].won for number in range(1, 9))


def test_a_card_that_can_go_home_is_hinted():
    assert str(hint(THIEVES, spades_left("KS", "KS QS", home=(12, 11)))) == "c2>f"


def test_a_won_game_has_no_hint():
    assert hint(THIEVES, spades_left(home=(13, 13))) is None
