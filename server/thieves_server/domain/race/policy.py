"""How the kinds of race differ. Other code asks a race's policy, and never works out its kind."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from .facts import Setup

RaceKind = Literal["race", "quick", "practice", "event", "attempt"]


class Policy(Struct, frozen=True, kw_only=True):
    """The defaults are those of a race among friends."""

    kind: RaceKind = "race"  # the limits on open races count each kind apart
    timed: bool = True  # it has a time limit, and its clock runs while a player is away
    assisted: bool = False  # it offers hints, and undo without limit
    waits_for_ready: bool = True
    has_opener: bool = True  # the first person seated may start it early or call it off
    needs_everyone: bool = False  # it is called off if anyone leaves or fails to get ready
    independent: bool = True  # it arranges its own rematch and best of N, which an event would do for it
    rated: bool = False
    always_listed: bool = False
    shares_deal: bool = False  # others start the same deal later, so its end reveals nothing
    tallied: bool = True  # its end adds to its players' totals and history

    @property
    def practice(self) -> bool:
        return self.kind == "practice"


FRIENDLY = Policy()
PRACTICE = Policy(kind="practice", timed=False, assisted=True, waits_for_ready=False)
# A retry may begin after any moves, which count as the player's own, so none can be trusted.
RETRY = replace(PRACTICE, tallied=False)
QUICK_MATCH = Policy(kind="quick", has_opener=False, needs_everyone=True, rated=True, always_listed=True)
EVENT_ROUND = Policy(kind="event", waits_for_ready=False, has_opener=False, independent=False)
RATED_EVENT_ROUND = replace(EVENT_ROUND, rated=True)
# A tally would tell an attempt's score to those who have yet to play.
ATTEMPT = replace(EVENT_ROUND, kind="attempt", shares_deal=True, tallied=False)


def policy_of(setup: Setup) -> Policy:
    if setup.window:
        return ATTEMPT
    if setup.event:
        return RATED_EVENT_ROUND if setup.rated else EVENT_ROUND
    if setup.retry:
        return RETRY
    if setup.rated:
        return QUICK_MATCH
    return PRACTICE if setup.options.players == 1 else FRIENDLY


def is_public(setup: Setup) -> bool:
    """Whether anyone on the server may find the race and watch it."""
    return setup.options.public or policy_of(setup).always_listed
