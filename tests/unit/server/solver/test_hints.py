import pytest

from tests.unit.server.rules.boards import THIEVES, board_of, dealt, with_unseen_reordered
from tests.unit.server.solver.tables import spades_left
from thieves_server.rules.games import GAMES, find_game
from thieves_server.rules.moves import play
from thieves_server.solver.hints import hint


def hinted_game(game, board, until_stock=None):
    """Each board on the way, with its hint, when every hint is followed."""
    hints = {}
    while len(board.stock) != until_stock and (found := hint(game, board)):
        hints[board] = found
        board = play(game, board, found.move)
        assert board not in hints
    return hints, board


@pytest.mark.parametrize("name", GAMES)
def test_hints_are_playable_never_go_in_circles_and_ignore_unseen_cards(name):
    game = GAMES[name]
    board = dealt(game, 4)
    hints, last = hinted_game(game, board, len(board.stock) - 12)
    assert len(last.stock) == len(board.stock) - 12
    for seed, (board, found) in enumerate(hints.items()):
        assert hint(game, with_unseen_reordered(board, seed)) == found


def test_following_hints_ends_and_wins_some_deals():
    game = find_game("forty-and-eight", take_back=True)
    assert any(hinted_game(game, dealt(game, number))[1].won for number in range(1, 9))


def test_a_card_that_can_go_home_is_hinted():
    assert str(hint(THIEVES, spades_left("KS", "KS QS", home=(12, 11))).move) == "c2>f"


def test_a_won_game_has_no_hint():
    assert hint(THIEVES, spades_left(home=(13, 13))) is None


@pytest.mark.parametrize(
    ("board", "reason"),
    [
        (board_of("9D 9H", stock="2D"), "No move on the table looks worth making first."),
        (board_of("9D AH", stock="2D"), "It adds a card to your score."),
        (board_of("5S", "9H 6S", stock="2D"), "It leaves a column empty."),
        (
            board_of("9D 6S", waste="5S", stock="2D"),
            "It gets the 5♠ out of the waste before a draw buries it.",
        ),
        (board_of("9D AH 5S", "9H 6S", stock="2D"), "It begins a line that frees the A♥ and sends it home."),
    ],
)
def test_a_hint_gives_its_reason(board, reason):
    assert hint(THIEVES, board).reason == reason
