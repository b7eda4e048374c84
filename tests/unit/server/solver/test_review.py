import pytest

from tests.unit.server.rules.boards import THIEVES, dealt
from tests.unit.server.solver.tables import after_legal, polls
from thieves_protocol.errors import Refusal
from thieves_protocol.notation import DRAW, REDEAL
from thieves_server.rules.games import GAMES
from thieves_server.solver.review import Review
from thieves_server.solver.search import Win, solve


@pytest.fixture(scope="module")
def won():
    boards = (dealt(THIEVES, number) for number in range(1, 20))
    return next((board, win.moves) for board in boards if (win := solve(THIEVES, board, polls(20))))


def finished(review, search):
    while (board := review.next_board()) is not None:
        review.record(search(board))
        assert review.done <= review.total <= 10
    return review


def test_a_game_that_was_won_needs_no_search(won):
    review = Review(THIEVES, *won)
    assert review.next_board() is None
    assert (review.winnable_until, review.line, review.total) == (len(won[1]), [], 0)


def test_the_line_wins_from_the_move_that_the_review_names(won):
    board, line = won
    moves = line[:30] + [DRAW] * len(after_legal(THIEVES, board, line[:30]).stock)
    review = finished(Review(THIEVES, board, moves), lambda at: solve(THIEVES, at, polls(150)))
    assert 30 <= review.winnable_until < len(moves)
    assert after_legal(THIEVES, board, moves[: review.winnable_until] + review.line).won


@pytest.mark.parametrize("last_winnable", range(65))
def test_it_finds_the_last_board_with_a_proof(last_winnable):
    def search(board):
        return Win([REDEAL] * len(board.waste), 1) if len(board.waste) <= last_winnable else None

    review = finished(Review(THIEVES, dealt(THIEVES, 1), [DRAW] * 64), search)
    assert review.winnable_until == len(review.line) == last_winnable


def test_moves_that_follow_the_proof_are_proven_too(won):
    board, line = won
    review = Review(THIEVES, board, line[:100])
    review.record(Win(line[50:], 1))
    assert review.next_board() is None
    assert (review.winnable_until, review.line) == (100, line[100:])


@pytest.mark.parametrize("draws", [0, 1, 64])
def test_without_a_proof_it_claims_nothing(draws):
    review = finished(Review(THIEVES, dealt(THIEVES, 1), [DRAW] * draws), lambda board: None)
    assert (review.winnable_until, review.line) == (None, [])
    assert review.done > 0


def test_a_game_with_no_solver_has_no_review():
    with pytest.raises(Refusal, match="Streets has no solver"):
        Review(GAMES["streets"], dealt(GAMES["streets"], 1), [])
