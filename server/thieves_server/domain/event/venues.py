"""How the rules and the words differ between a live event and a league. Other code asks `event.venue`.

How each plays its deals is a Venue, in `service/events/venue.py`.
"""

from typing import NamedTuple

from thieves_protocol.times import DAY, HOUR, SECOND


class VenueRules(NamedTuple):
    one_sitting: bool  # everyone is there from the first round to the last
    fixes_names: bool  # nobody is renamed while a deal is in play
    withdrawal_ends_game: bool
    wall_shows_scores: bool  # of the deal in play
    news_lasts: int  # seconds
    round_news: str  # the code of the tiding that a deal has begun
    round_is: str  # while it is under way
    while_waiting: str  # for an entrant who is in, between rounds


LIVE = VenueRules(
    one_sitting=True,
    fixes_names=True,
    withdrawal_ends_game=True,
    wall_shows_scores=True,
    news_lasts=HOUR // SECOND,
    round_news="round-begun",
    round_is="being played",
    while_waiting="You will be told when the round starts.",
)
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
