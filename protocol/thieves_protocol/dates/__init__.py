"""Dates as people type them, in a named time zone. Programs count in Unix seconds."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from ..errors import BadInput
from ..text import quoted
from ..times import DAY, SECOND, WEEK, parse_time
from .days import parse_day, words_of
from .hours import times_called
from .zones import parse_zone

__all__ = ["instant", "local_day", "next_repeat", "parse_day", "parse_start", "parse_zone", "spell_start"]

_LONGEST_WAIT = 52 * WEEK


def parse_start(text: str, zone: str, now: int) -> datetime:
    """The local time that `19:30`, `7:30pm tue`, `5 Jan noon` or `in 2h` next means. Raises BadInput."""
    span = text.lower().strip().removeprefix("in ")
    if span != text.lower().strip() and (wait := parse_time(span)) <= _LONGEST_WAIT:
        starts = [datetime.fromtimestamp(now + wait // SECOND, ZoneInfo(zone)).replace(tzinfo=None)]
    else:
        starts = times_called(words_of(text), datetime.fromtimestamp(now, ZoneInfo(zone)).date())
    if not starts:
        examples = "19:30, tue 7:30pm, 25 Apr 19:30 or 2031-04-25 19:30"
        raise BadInput(f"{quoted(text)} is not a start: write it like {examples}")
    for start in starts:
        if instant(start, zone) >= now:
            return start
    raise BadInput(f"{quoted(text)} has passed in {zone}")


def instant(local: datetime, zone: str) -> int:
    """A time that the clocks skip counts as an hour later, and one that they repeat counts as the first."""
    return int(local.replace(tzinfo=ZoneInfo(zone)).timestamp())


def local_day(at: int, zone: str) -> str:
    return datetime.fromtimestamp(at, ZoneInfo(zone)).date().isoformat()


def spell_start(at: int, zone: str) -> str:
    """Such as `Fri 25 Apr 2031, 19:30 CEST`."""
    local = datetime.fromtimestamp(at, ZoneInfo(zone))
    return f"{local:%a} {local.day} {local:%b %Y, %H:%M %Z}"


def next_repeat(first: str, zone: str, every: int, after: int) -> int:
    """The first repeat later than `after` of the local time `first`, which is in ISO form.

    Repeats that are whole days apart keep their local time when the clocks change.
    """
    local, step = datetime.fromisoformat(first), every // SECOND
    start = instant(local, zone)
    count = max((after - start) // step, 0)
    while True:
        at = (
            instant(local + timedelta(seconds=count * step), zone)
            if every % DAY == 0
            else start + count * step
        )
        if at > after:
            return at
        count += 1
