"""What makes a position look bad. The search always prefers the cheaper one."""

from typing import NamedTuple


class Weights(NamedTuple):
    """Whole numbers, so that a position costs exactly the same however it was reached."""

    card: int
    built_over_lower: int
    loose: int
    loose_over_lower: int
    over_own_suit: int
    low_bottom: int
    first_space: int
    second_space: int
    later_space: int
    waste: int
    waste_low: int
    waste_over_own_suit: int
    waste_neighbour: int
    stock: int


LAST_PASS = Weights(100, 50, 100, 200, 100, 10, 900, 700, 200, 600, 20, 50, 100, 250)
FIRST_PASS = Weights(150, 50, 150, 200, 100, 10, 1100, 300, 100, 300, 20, 50, 0, 250)
