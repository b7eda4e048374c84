"""What an event has to tell, and to whom, as it stands. Dates are in Unix seconds."""

from collections.abc import Iterator

from thieves_protocol.times import DAY, HOUR, MINUTE, SECOND

from ..news import Tiding
from . import facts as f
from .round_names import stage
from .state import Entrant, Event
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
    # People come to a league when they choose, so its news must wait for them.
    lasts = (7 * DAY if plan.window else HOUR) // SECOND
    yield from ((it, here if event.rounds else coming) for it in _of_the_log(event, lasts, start))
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
    for index, line in list(enumerate(event.audit_log))[-_LATEST_LINES:]:
        if isinstance(it := line.action, f.Withdrew) and it.why == "no-show" and not event.is_in(it.entrant):
            yield (
                Tiding(line_id(event, index), "no-show", id, line.by.date + lasts, about, id),
                [event.entrants[it.entrant]],
            )


def line_id(event: Event, index: int) -> str:
    """The ID of the tiding that this line of the audit log gives, if it gives one."""
    return f"{event.id} {index}"


def _of_the_log(event: Event, lasts: int, start: str) -> Iterator[Tiding]:
    """The latest announcements, and the latest change of plan."""
    id, change = event.id, None
    for index, line in list(enumerate(event.audit_log))[-_LATEST_LINES:]:
        fields, until = (
            {"title": event.plan.name, "start": start and f" on {start}"},
            max(line.by.date + lasts, event.starts_at),
        )
        match line.action:
            case f.Announced(text=text):
                yield Tiding(
                    line_id(event, index),
                    "announced",
                    id,
                    until,
                    fields | {"name": line.by.name, "text": text},
                )
            case f.PutOff(notice=notice, starts_at=starts_at):
                change = Tiding(
                    line_id(event, index), "put-off", id, starts_at, fields | {"notice": str(notice)}, id
                )
            case f.CalledOff() | f.Finished() if not event.rounds:
                fields["notice"] = event.notice if isinstance(line.action, f.CalledOff) else "called off"
                change = Tiding(line_id(event, index), "called-off", id, until + DAY // SECOND, fields, id)
            case f.Edited(what="", changed=changed) if "timetable" in changed:
                change = Tiding(line_id(event, index), "moved", id, until, fields, id)
    if change and not event.rounds:
        yield change
