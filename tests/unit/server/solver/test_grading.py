import pytest

from tests.unit.server.rules.boards import EIGHT, THIEVES, dealt
from tests.unit.server.solver.tables import after_legal, polls
from thieves_server.rules.games import GAMES
from thieves_server.solver.grading import prove
from thieves_server.solver.search import SOLVABLE


@pytest.mark.parametrize("name", sorted(SOLVABLE))
def test_every_grade_occurs_in_order_of_effort(name):
    game, efforts = GAMES[name], {}
    # Deals that resist are slow to give up on, so these two games start with one deal of each grade.
    likely = {"forty-thieves": [204, 218, 217], "josephine": [204, 201, 214]}.get(name, [])
    for number in (*likely, *range(1, 60)):
        board = dealt(game, number)
        if proof := prove(game, board, polls(320)):
            win, grade = proof
            assert after_legal(game, board, win.moves).won
            efforts[grade] = win.effort
        if len(efforts) == 3:
            break
    assert efforts["easy"] < efforts["medium"] < efforts["hard"]


def test_a_deal_that_resists_is_given_up_with_time_to_spare():
    boards = (dealt(THIEVES, number) for number in range(1, 20))
    assert any(prove(THIEVES, board, lambda: False) is None for board in boards)


def test_it_gives_up_when_out_of_time():
    assert all(prove(EIGHT, dealt(EIGHT, number), polls(1)) is None for number in range(1, 6))
