"""What happens in a race when nobody acts."""

from collections.abc import Iterator
from operator import itemgetter

from thieves_protocol.times import MINUTE, SECOND

from ..causes import Cause
from . import facts as f
from .state import Race

# How long a finished race stays open for chat and a rematch.
AFTERMATH = 10 * MINUTE
BETWEEN_GAMES = 10 * SECOND
# In rated races and events, this long without a move ends a game as it stands.
IDLE_LIMIT = 5 * MINUTE
# A result waits this long for its par, and then goes without.
PAR_PATIENCE = 10 * SECOND


def next_deadline(race: Race) -> tuple[int, f.RaceFact] | None:
    """The soonest deadline on the store's clock, and the fact that it brings."""
    return min(_deadlines(race), key=itemgetter(0), default=None)


def ready_by(race: Race) -> int:
    """When a short wait for the players to get ready ends, on the store's clock. 0 if there is none."""
    short = race.policy.needs_everyone or race.setup.starts_within is not None
    deadline = next_deadline(race) if race.phase == "waiting" and short else None
    return deadline[0] if deadline else 0


def overdue(race: Race, now: int) -> f.RaceFact | None:
    deadline = next_deadline(race)
    return deadline[1] if deadline and deadline[0] <= now else None


def _deadlines(race: Race) -> Iterator[tuple[int, f.RaceFact]]:
    setup = race.setup
    if race.phase == "waiting":
        if setup.starts_within is None:
            yield race.opened_at + setup.expires_within, _nobody_came(race)
        elif race.deal:
            yield race.opened_at + setup.starts_within, f.CountedDown()
    elif race.phase == "countdown":
        yield race.starts_at, f.Began()
    elif race.phase == "racing" and race.policy.timed:
        yield race.ends_at, f.TimeUp()
        people = [seat for seat in race.seats if not seat.who.bot]
        # An event's next round should not wait for bots. Elsewhere a player may want to watch them finish.
        unwatched = all(seat.ended for seat in people) if people else race.policy.shares_deal
        if unwatched and not race.policy.independent and not race.hurried:
            yield race.starts_at, f.Hurried()
        for index, seat in enumerate(race.seats):
            if seat.ended:
                continue
            if setup.absent_limit and not (seat.connection or seat.who.bot):
                yield race.starts_at + setup.absent_limit, f.Ended(index, "absent")
            elif setup.idle_limit:
                yield race.starts_at + seat.moved_at + setup.idle_limit, f.Ended(index, "done")
    elif race.closed and race.awaits_par:
        yield race.stopped_at + PAR_PATIENCE, f.ParFound({})
    elif race.settled and not race.archived:
        yield race.stopped_at + AFTERMATH, f.Archived()


def _nobody_came(race: Race) -> f.Cancelled:
    missing = [seat.who for seat in race.seats if seat.status == "waiting"]
    if not (race.policy.needs_everyone and missing):
        return f.Cancelled(Cause("expired"))
    names = " and ".join(who.name for who in missing)
    return f.Cancelled(Cause("not-ready", {"names": names}), tuple(who.player for who in missing))
