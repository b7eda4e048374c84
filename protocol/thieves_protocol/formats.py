"""The one list of event formats, with what a client needs to draw each."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

Format = Literal["all-play", "swiss", "round-robin", "knockout"]
DEFAULT_FORMAT: Format = "all-play"


class FormatInfo(Struct, frozen=True, kw_only=True):
    title: str
    scoring: str  # how points are won and ties are broken, in sentences for a player
    duels: bool = True  # whether each table seats two, rather than everyone sharing one
    buchholz: bool = False  # whether the standings show Buchholz scores
    bracket: bool = False  # whether the rounds are drawn as a bracket, rather than a cross-table


FORMATS: Mapping[Format, FormatInfo] = {
    "all-play": FormatInfo(
        title="All-play",
        scoring="A point for each player beaten, a half for each tie. Then most cards home.",
        duels=False,
    ),
    "swiss": FormatInfo(
        title="Swiss",
        scoring="Points, then Buchholz, then cards home. Buchholz adds up the opponents' points, with a half"
        " for each round that they missed; a bye adds one's own.",
        buchholz=True,
    ),
    "round-robin": FormatInfo(
        title="Round-robin",
        scoring="A point for a win, a half for a draw. Then most cards home.",
    ),
    "knockout": FormatInfo(
        title="Knockout",
        scoring="A point for each round survived; a dead heat goes to the higher seed. Those who go out"
        " together share a place, unless they play for third, which is worth a half.",
        bracket=True,
    ),
}
