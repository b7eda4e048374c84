"""What becomes of an event whose time to start has come, and of its series. Dates are in Unix seconds."""

from msgspec.structs import replace

from thieves_protocol.times import DAY, SECOND

from ..causes import Cause
from . import facts as f
from .formats import format_of
from .state import Event

_PUT_OFF_BY = 10 * 60
_MOST_TIMES_PUT_OFF = 3
# A start that was missed by more than this is called off, since its players will have gone.
_LATEST_START = 3600
# A node that finds a start this much overdue was not running at the time, whatever it believes.
_OVERDUE = 30
_MONTH = 30 * DAY
# This stops a series that repeats within minutes from filling a month with empty events.
_MOST_UNATTENDED = 40


def waits_to_start(event: Event) -> bool:
    return bool(event.starts_at) and event.phase == "check-in" and not event.paused


def is_due(event: Event, date: int) -> bool:
    return waits_to_start(event) and date >= event.starts_at


def postponement(event: Event, by: f.Actor, up_since: int) -> f.PutOff | f.CalledOff | None:
    """None if its start is not due, or if it can start now.

    `up_since` is when the server last came back after being stopped or losing its store.
    """
    timetable, late = event.plan.timetable, by.date - event.starts_at
    if not (timetable and is_due(event, by.date)):
        return None
    missed = late > _OVERDUE or (up_since >= event.starts_at and up_since > event.plan.date)
    if not missed and len(format_of(event).field(event)) >= 2:
        return None
    why = "missed" if missed else "too-few"
    # It is never put off into the time of the next in its series.
    period = timetable.every // SECOND or _LATEST_START * 2
    delay = max(min(_PUT_OFF_BY, period // (_MOST_TIMES_PUT_OFF + 1)), 1)
    too_late = late > _LATEST_START or by.date + delay >= timetable.starts_at + period
    if too_late or event.times_put_off >= _MOST_TIMES_PUT_OFF:
        return f.CalledOff(by, Cause(f"called-off/{why}"), too_few=not missed)
    return f.PutOff(by, by.date + delay, Cause(f"put-off/{why}"))


def owes_repeat(event: Event) -> bool:
    return event.plan.every > 0 and event.phase != "check-in" and not (event.next_event or event.series_ended)


def changes(event: Event) -> int:
    """How often this event, and those before it in its series, have changed in ways that a calendar shows."""
    own = sum(isinstance(it.action, f.Edited | f.PutOff | f.CalledOff) for it in event.audit_log)
    return own + (event.plan.timetable.changes if event.plan.timetable else 0)


def next_timetable(event: Event, starts_at: int) -> f.Timetable | None:
    """None if nobody came to a month's worth of events. One that was skipped or missed does not count."""
    old = event.plan.timetable
    assert old
    dates_on = max(round((starts_at - old.starts_at) * SECOND / old.every), 1)
    new = replace(old, starts_at=starts_at, number=old.number + dates_on, changes=changes(event))
    if any(entrant.player and entrant.attendance == "in" for entrant in event.entrants):
        return replace(new, unattended=0)
    if not (event.rounds or event.too_few):
        return new
    if old.unattended * old.every >= _MONTH or old.unattended >= _MOST_UNATTENDED:
        return None
    return replace(new, unattended=old.unattended + 1)


def regulars(event: Event) -> tuple[f.Entry, ...]:
    """Those to list for the next in the series, so that they can check in with no new invite."""
    people = [it for it in event.entrants if it.player and not it.barred] if not event.plan.members else []
    came = {it.person: it for it in people if not event.rounds or it.attendance != "expected"}
    return tuple(f.Entry(it.name, person, rating=it.rating) for person, it in came.items())
