"""What makes a position look bad. The search always prefers the cheaper one."""

from collections.abc import Sequence
from typing import NamedTuple


class Weights(NamedTuple):
    """Whole numbers, so that a position costs exactly the same however it was reached."""

    card: int  # any card in a column
    depth: int  # for each card under it
    low_bottom: int  # a column's bottom card, for each rank below the king
    built_over_lower: int  # on its parent, with a lower card somewhere under it
    loose: int  # not on its parent
    loose_over_lower: int
    loose_on_run: int  # for each card of the run that it covers, after the first
    over_own_suit: int  # with a lower card of its suit under it
    first_space: int  # the gain from an empty column
    second_space: int
    later_space: int
    waste: int  # any card in the waste
    waste_low: int  # for each rank below the seven, and the reverse above it
    waste_over_own_suit: int
    waste_over_twin: int
    waste_on_lower: int  # directly on a lower card
    waste_on_parent: int
    waste_on_child: int


class Blame(NamedTuple):
    """Extra costs for particular cards, indexed by card."""

    in_waste: Sequence[int] = (0,) * 52
    covered: Sequence[int] = (0,) * 52  # for each card over it in a column


NO_BLAME = Blame()

# fmt: off
LAST_PASS = Weights(
    card=100, depth=-30, low_bottom=0, built_over_lower=110,
    loose=170, loose_over_lower=330, loose_on_run=-40, over_own_suit=110,
    first_space=950, second_space=1200, later_space=500,
    waste=800, waste_low=60, waste_over_own_suit=140, waste_over_twin=190,
    waste_on_lower=140, waste_on_parent=-200, waste_on_child=-400,
)
# Before a redeal the waste is cheap, since its cards come round again.
FIRST_PASS = Weights(
    card=150, depth=0, low_bottom=10, built_over_lower=50,
    loose=150, loose_over_lower=300, loose_on_run=0, over_own_suit=100,
    first_space=1400, second_space=600, later_space=100,
    waste=450, waste_low=20, waste_over_own_suit=50, waste_over_twin=100,
    waste_on_lower=0, waste_on_parent=-100, waste_on_child=-150,
)
# The last pass for a player who cannot see what is coming, and so holds on to empty columns.
UNSEEN_STOCK = Weights(
    card=90, depth=-30, low_bottom=33, built_over_lower=130,
    loose=100, loose_over_lower=320, loose_on_run=-35, over_own_suit=40,
    first_space=1500, second_space=1700, later_space=800,
    waste=670, waste_low=60, waste_over_own_suit=160, waste_over_twin=450,
    waste_on_lower=200, waste_on_parent=-170, waste_on_child=-620,
)
# fmt: on


def blind_weights(last_pass: bool) -> Weights:
    """For a player who cannot see the stock."""
    return UNSEEN_STOCK if last_pass else FIRST_PASS
