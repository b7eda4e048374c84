"""How the rules and the words differ between a live event and a league. Other code asks `event.venue`.

How each plays its deals is a Venue, in `service/events/venue.py`.
"""

from typing import NamedTuple

from thieves_protocol.times import DAY, HOUR, SECOND


class VenueRules(NamedTuple):
    """The defaults are those of a live event."""

    one_sitting: bool = True  # everyone is there from the first round to the last
    fixes_names: bool = True  # nobody is renamed while a deal is in play
    withdrawal_ends_game: bool = True
    wall_shows_scores: bool = True  # of the deal in play
    news_lasts: int = HOUR // SECOND
    round_news: str = "round-begun"  # the code of the tiding that a deal has begun
    round_is: str = "being played"
    while_waiting: str = "You will be told when the round starts."


LIVE = VenueRules()
LEAGUE = VenueRules(
    one_sitting=False,
    fixes_names=False,
    withdrawal_ends_game=False,
    # Its scores are hidden from those who have yet to play, who may be in the room.
    wall_shows_scores=False,
    # People come to a league when they choose, so its news must wait for them.
    news_lasts=7 * DAY // SECOND,
    round_news="round-open",
    round_is="open",
    while_waiting="You need not stay: each round is played when you choose.",
)
