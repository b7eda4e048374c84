"""Events and closing dates as iCalendar. All of it is pure, and dates are in Unix seconds."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import islice, takewhile
from typing import NamedTuple

from thieves_protocol.dates import local_day
from thieves_protocol.messages.windows import TurnListing
from thieves_protocol.times import HOUR, SECOND, WEEK

from ...domain.event import schedule, timetable
from ...domain.event.facts import Timetable
from ...domain.event.state import Event
from ..events.form import USUAL_PLAYERS
from ..events.series import dates_after

# A calendar service fetches a feed rarely, so a series is listed well ahead.
_AHEAD_SECONDS = 13 * WEEK // SECOND
_MOST_REPEATS = 100
# A closing date only ever moves later, so it can count its own changes. The count must fit 31 bits.
_CLOSING_EPOCH = 1_700_000_000


class Entry(NamedTuple):
    uid: str
    changes: int
    title: str
    starts: int
    ends: int
    route: str
    cancelled: bool = False


def own_entry(event: Event) -> Entry:
    """For an event that has a start. A league's is the moment at which its first round opens."""
    plan, table = event.plan, event.plan.timetable
    assert table
    lasts = (schedule.length(plan, USUAL_PLAYERS)[1] if event.venue.one_sitting else HOUR) // SECOND
    # Format 2 did not count the dates of a series.
    uid = _uid(table, 0) if table.number or table.series == event.id else event.id
    starts, off = event.starts_at, event.finished and not event.rounds
    return Entry(uid, timetable.changes(event), plan.name, starts, starts + lasts, f"/event/{event.id}", off)


def entries_of(event: Event, date: int) -> Iterator[Entry]:
    """Its own, and if it is the newest of a series, the series' other dates from now on."""
    if not (table := event.plan.timetable):
        return
    yield (own := own_entry(event))
    if not table.every or event.next_event:
        return

    def other(offset: int, at: int) -> Entry:
        off = event.series_ended or local_day(at, table.zone) in table.skipped
        ends = at + own.ends - own.starts
        return own._replace(uid=_uid(table, offset), starts=at, ends=ends, route="/events", cancelled=off)

    # Those between now and this one have been skipped, and have no event.
    before = list(takewhile(lambda at: at < table.starts_at, _repeats(table, date)))
    yield from (it for offset, at in enumerate(before, -len(before)) if (it := other(offset, at)).cancelled)
    later = takewhile(lambda at: at < table.starts_at + _AHEAD_SECONDS, _repeats(table, table.starts_at))
    yield from (other(offset, at) for offset, at in enumerate(later, 1))


def closing_entry(turn: TurnListing) -> Entry:
    at = turn.closes_at
    route = f"/event/{turn.event}" if turn.event else f"/window/{turn.window}"
    return Entry(turn.window, at - _CLOSING_EPOCH, f"{turn.title} closes", at, at, route)


def as_ics(title: str, site: str, entries: Iterable[Entry], date: int) -> bytes:
    """Of two entries with one UID, the first is kept."""
    # It is imported late, because most servers are never asked and a local one should start at once.
    import icalendar

    calendar, seen = icalendar.Calendar(version="2.0", prodid="-//Thieves//EN"), set()
    calendar.add("x-wr-calname", icalendar.vText(title))
    for it in entries:
        if it.uid not in seen:
            seen.add(it.uid)
            calendar.add_component(entry := icalendar.Event())
            entry.add("uid", f"{it.uid}@thieves")
            entry.add("sequence", it.changes)
            entry.add("summary", it.title)
            entry.add("status", "CANCELLED" if it.cancelled else "CONFIRMED")
            entry.add("dtstamp", datetime.fromtimestamp(date, UTC))
            entry.add("dtstart", datetime.fromtimestamp(it.starts, UTC))
            if it.ends > it.starts:
                entry.add("dtend", datetime.fromtimestamp(it.ends, UTC))
            if site:
                entry.add("url", f"{site}/#{it.route}")
    return bytes(calendar.to_ical())


def _uid(table: Timetable, offset: int) -> str:
    return f"{table.series}-{table.number + offset}"


def _repeats(table: Timetable, after: int) -> Iterator[int]:
    return islice(dates_after(table, after), _MOST_REPEATS)
