import pytest

from tests.unit.server.rules.boards import EIGHT, dealt
from tests.unit.server.solver.tables import after_legal, polls
from thieves_server.rules.games import GAMES
from thieves_server.solver.grading import prove
from thieves_server.solver.search import SOLVABLE

# Deals that resist are slow to give up on, so each game starts with one deal of each grade.
LIKELY = {
    "forty-thieves": (204, 218, 217),
    "forty-and-eight": (23, 3, 17),
    "forty-and-eight-classic": (23, 19, 9),
    "josephine": (204, 201, 214),
}


@pytest.mark.parametrize("name", sorted(SOLVABLE))
def test_every_grade_occurs_in_order_of_effort(name):
    game, efforts = GAMES[name], {}
    for number in (*LIKELY.get(name, ()), *range(1, 60)):
        board = dealt(game, number)
        if proof := prove(game, board, polls(320)):
            win, grade = proof
            assert after_legal(game, board, win.moves).won
            efforts[grade] = win.effort
        if len(efforts) == 3:
            break
    assert efforts["easy"] < efforts["medium"] < efforts["hard"]


def test_it_gives_up_when_out_of_time():
    assert all(prove(EIGHT, dealt(EIGHT, number), polls(1)) is None for number in range(1, 6))
