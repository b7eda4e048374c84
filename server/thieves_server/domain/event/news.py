"""What an event has to tell, and to whom, as it stands. Dates are in Unix seconds."""

from collections.abc import Iterator

from thieves_protocol.times import DAY, HOUR, MINUTE, SECOND

from ..news import Tiding
from . import facts as f
from .state import Entrant, Event
from .timetable import waits_to_start

SOON = 30 * MINUTE // SECOND
_LATEST_LINES = 10

Telling = tuple[Tiding, list[Entrant]]


def tidings(event: Event, now: int, date: int) -> Iterator[Telling]:
    """Some may have expired. `now` is on the store's clock."""
    plan, id = event.plan, event.id
    about = {"title": plan.name, "round": str(len(event.rounds))}
    coming = [it for it in event.listed if it.attendance != "withdrawn" and not it.bot]
    here = [it for it in coming if it.attendance == "in"]
    # People come to a league when they choose, so its news must wait for them.
    lasts = (7 * DAY if plan.window else HOUR) // SECOND
    if waits_to_start(event) and not event.times_put_off and date >= event.starts_at - SOON:
        yield Tiding(f"{id} soon {event.starts_at}", "soon", id, event.starts_at, about, id), coming
    if deal := event.deal_in_play:
        until = deal.extended_to or deal.dealt.date + (plan.window or plan.options.limit + MINUTE) // SECOND
        seated = [event.entrants[number] for _, number in deal.dealt.seats if number not in deal.ended]
        code = "round-open" if plan.window else "round-begun"
        yield Tiding(deal.dealt.race, code, id, until, about, id), [it for it in seated if not it.bot]
    elif event.rounds and event.phase != "playing":
        code, ended = (
            "event-over" if event.finished else "round-over",
            date - (now - event.rested_since) // SECOND,
        )
        last = event.deal.dealt.race if event.deal else len(event.rounds)
        yield Tiding(f"{id} {code} {last}", code, id, ended + lasts, about, id), here
    for number, line in list(enumerate(event.audit_log))[-_LATEST_LINES:]:
        if isinstance(it := line.action, f.Announced):
            fields = about | {"name": line.by.name, "text": it.text}
            until = max(line.by.date + lasts, event.starts_at)
            yield (
                Tiding(f"{id} {number}", "announced", id, until, fields),
                coming if not event.rounds else here,
            )
        elif isinstance(it, f.PutOff | f.CalledOff) and str(it.notice) == event.notice:
            until = event.starts_at + DAY // SECOND * isinstance(it, f.CalledOff)
            yield Tiding(f"{id} {number}", "notice", id, until, about | {"notice": event.notice}, id), coming
