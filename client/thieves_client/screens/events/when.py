"""When an event starts and how it repeats, in words and in this machine's zone."""

import datetime
from zoneinfo import ZoneInfo

from thieves_protocol.dates import spell_start
from thieves_protocol.messages.events import EventListing, EventView
from thieves_protocol.times import DAY, WEEK, spell_time

from ..words import day, moment


def repeat(every: int) -> str:
    if every > WEEK and not every % WEEK:
        return f"every {every // WEEK} weeks"
    return f"every {({DAY: 'day', WEEK: 'week'}).get(every) or spell_time(every)}"


def timetable(view: EventView) -> str:
    """The start in the event's own zone, and in mine if that differs. Empty if it has none."""
    if not view.starts_at:
        return ""
    try:
        theirs = datetime.datetime.fromtimestamp(view.starts_at, ZoneInfo(view.zone))
        words = f"{spell_start(view.starts_at, view.zone)} ({view.zone})"
        if theirs.utcoffset() != theirs.astimezone().utcoffset():
            words += f", which is {moment(view.starts_at)} here"
    except (LookupError, OverflowError, OSError, ValueError):
        # The server may know a zone that this machine does not.
        words = moment(view.starts_at)
    skips = f", except on {', '.join(view.skipped)}" if view.skipped else ""
    return f"It starts on {words}." + (f" It repeats {repeat(view.every)}{skips}." if view.every else "")


def listed_date(event: EventListing) -> str:
    """Its start if that is to come, and its day if it is over."""
    if event.phase == "over":
        return day(event.starts_at or event.date)
    return moment(event.starts_at) if event.starts_at and event.phase == "check-in" else ""


def listed_state(event: EventListing) -> str:
    if event.round and event.phase != "over":
        return event.round_title.lower()
    return listed_date(event) or "check-in"


def terms(event: EventListing | EventView) -> list[str]:
    """What sets a club's evening apart from any other event."""
    found = [
        repeat(event.every) if event.every and event.phase != "over" else "",
        "rehearsal" * event.rehearsal,
        "members only" * event.members,
        "rated" * (isinstance(event, EventView) and event.rated),
        event.season and f"season {event.season}",
    ]
    return list(filter(None, found))
