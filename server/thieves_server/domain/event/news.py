"""What an event has to tell, and to whom, as it stands. Dates are in Unix seconds."""

from collections.abc import Iterator

from thieves_protocol.times import DAY, MINUTE, SECOND

from ..news import Tiding
from . import facts as f
from .round_names import stage
from .state import AuditEntry, Entrant, Event
from .timetable import waits_to_start

SOON = 30 * MINUTE // SECOND
# These go to members who have not entered too, if the event is the club's.
FOR_ALL_MEMBERS = ("soon", "moved", "called-off")
_LATEST_LINES = 10

Telling = tuple[Tiding, list[Entrant]]


def tidings(event: Event, now: int, date: int, start: str) -> Iterator[Telling]:
    """Some may have expired. `now` is on the store's clock, and `start` is the event's, in words."""
    plan, id = event.plan, event.id
    named = stage(event, len(event.rounds))
    about = {"title": plan.name, "round": str(len(event.rounds)) + f" (the {named})" * bool(named)}
    coming = [it for it in event.listed if it.attendance != "withdrawn" and not it.bot]
    here = [it for it in coming if it.attendance == "in"]
    lasts = event.venue.news_lasts
    yield from ((it, here if event.rounds else coming) for it in _of_the_log(event, start))
    if waits_to_start(event) and not event.times_put_off and date >= event.starts_at - SOON:
        yield Tiding(f"{id} soon {event.starts_at}", "soon", id, event.starts_at, about, id), coming
    if deal := event.deal_in_play:
        until = deal.extended_to or deal.dealt.date + (plan.window or plan.options.limit + MINUTE) // SECOND
        seated = [event.entrants[number] for _, number in deal.dealt.seats if number not in deal.ended]
        begun = Tiding(deal.dealt.race, event.venue.round_news, id, until, about, id)
        yield begun, [it for it in seated if not it.bot]
    elif event.rounds and event.phase != "playing":
        code = "event-over" if event.finished else "round-over"
        ended = date - (now - event.rested_since) // SECOND
        last = event.deal_id or len(event.rounds)
        yield Tiding(f"{id} {code} {last}", code, id, ended + lasts, about, id), here
    for item, line in _latest_lines(event):
        if isinstance(it := line.action, f.Withdrew) and it.why == "no-show" and not event.is_in(it.entrant):
            yield Tiding(item, "no-show", id, line.by.date + lasts, about, id), [event.entrants[it.entrant]]


def line_id(event: Event, index: int) -> str:
    """The ID of the tiding that this line of the audit log gives, if it gives one."""
    return f"{event.id} {index}"


def _latest_lines(event: Event) -> list[tuple[str, AuditEntry]]:
    lines = list(enumerate(event.audit_log))[-_LATEST_LINES:]
    return [(line_id(event, index), line) for index, line in lines]


def _of_the_log(event: Event, start: str) -> Iterator[Tiding]:
    """The latest announcements, and the latest change of plan."""
    id, change = event.id, None
    about = {"title": event.plan.name, "start": start and f" on {start}"}
    for item, line in _latest_lines(event):
        until = max(line.by.date + event.venue.news_lasts, event.starts_at)
        match line.action:
            case f.Announced(text=text):
                yield Tiding(item, "announced", id, until, about | {"name": line.by.name, "text": text})
            case f.PutOff(notice=notice, starts_at=starts_at):
                change = Tiding(item, "put-off", id, starts_at, about | {"notice": str(notice)}, id)
            case f.CalledOff() | f.Finished() if not event.rounds:
                why = event.notice if isinstance(line.action, f.CalledOff) else "called off"
                change = Tiding(item, "called-off", id, until + DAY // SECOND, about | {"notice": why}, id)
            case f.Edited(what="", changed=changed) if "timetable" in changed:
                change = Tiding(item, "moved", id, until, about, id)
    if change and not event.rounds:
        yield change
