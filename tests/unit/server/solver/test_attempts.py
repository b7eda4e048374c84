from tests.unit.server.rules.boards import THIEVES
from tests.unit.server.solver.tables import spades_left
from thieves_protocol.cards import NAMES
from thieves_server.solver.attempts import Attempts
from thieves_server.solver.piles import Piles
from thieves_server.solver.position import position_of
from thieves_server.solver.weights import LAST_PASS


def ending(board):
    return position_of(Piles(THIEVES, LAST_PASS), board)


def test_a_failure_widens_the_beam_and_blames_the_buried_cards_that_were_needed():
    attempts = Attempts()
    width = attempts.width
    assert attempts.jittered(LAST_PASS) == LAST_PASS
    attempts.failed_at(ending(spades_left("QS KS", waste="JS QS KS", home=(11, 10))))
    assert attempts.width > width
    assert attempts.jittered(LAST_PASS) != LAST_PASS
    assert [NAMES[card] for card, cost in enumerate(attempts.blame.covered) if cost] == ["QS"]
    assert attempts.blame.in_waste[NAMES.index("JS")] > attempts.blame.in_waste[NAMES.index("KS")]


def test_blame_fades_and_the_width_is_bounded():
    attempts, widths = Attempts(), []
    attempts.failed_at(ending(spades_left("QS KS", home=(13, 11))))
    for _ in range(50):
        attempts.failed_at(ending(spades_left(waste="KS", home=(13, 12))))
        widths.append(attempts.width)
    assert not any(attempts.blame.covered)
    assert widths[-1] == widths[-2]
