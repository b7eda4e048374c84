"""The bots' games and the searches that take too long for the unit tests."""

import pytest

from tests.unit.server.rules.boards import THIEVES, dealt
from tests.unit.server.solver.bot_checks import (
    SLOW_PAIRS,
    check_ignores_unseen_cards,
    check_plays_to_the_end,
    last_board,
)
from thieves_server.solver.bots import LEVELS
from thieves_server.solver.grading import prove


@pytest.mark.parametrize(("name", "level"), SLOW_PAIRS)
@pytest.mark.ci_only
def test_a_bot_plays_legal_moves_to_the_end_and_ignores_unseen_cards(name, level):
    check_plays_to_the_end(name, level)
    check_ignores_unseen_cards(name, level)


@pytest.mark.ci_only
def test_each_level_sends_more_cards_home_than_the_one_before():
    means = [
        sum(last_board(THIEVES, dealt(THIEVES, n), level).home for n in range(1, 25)) / 24 for level in LEVELS
    ]
    assert means[0] + 3 < means[1] < means[2] - 3


def test_a_deal_that_resists_is_given_up_with_time_to_spare():
    boards = (dealt(THIEVES, number) for number in range(1, 20))
    assert any(prove(THIEVES, board, lambda: False) is None for board in boards)
