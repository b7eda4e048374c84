"""Dates as people type them, in a named time zone. Programs count in Unix seconds."""

import re
from datetime import date, datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from .errors import BadInput
from .text import quoted
from .times import DAY, SECOND

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_AHEAD = {"today": 0, "tonight": 0, "tomorrow": 1}
_WHEN = re.compile(
    r"(?:(?P<date>\d{4}[-/.]\d\d?[-/.]\d\d?)[ t,]+|(?P<word>[a-z]{2,9})[.,]? ?)?(?:at )?"
    r"(?P<hour>\d\d?)(?:[:.h](?P<minute>\d\d)(?::(?P<second>\d\d))?)? ?(?:(?P<half>[ap])\.?m\.?)?",
    re.ASCII,
)
_LONGEST = 60
_LAST_YEAR = 2200


def parse_zone(text: str) -> str:
    """The proper name of a zone such as `europe/berlin`, `New York` or `UTC`. Raises BadInput."""
    if zone := _zones().get(text[:_LONGEST].strip().lower().replace(" ", "_")):
        return zone
    raise BadInput(f"{quoted(text)} is not a time zone: write it like Europe/Berlin or America/New_York")


def parse_start(text: str, zone: str, now: int) -> datetime:
    """The local time that `19:30`, `tue 7:30pm` or `2031-04-25 19:30:00` next means. Raises BadInput."""
    problem = BadInput(f"{quoted(text)} is not a start: write it like 19:30, tue 19:30 or 2031-04-25 19:30")
    found = _WHEN.fullmatch(" ".join(text[:_LONGEST].lower().split()))
    if not found or not (found["minute"] or found["half"]):
        raise problem
    hour, today = int(found["hour"]), datetime.fromtimestamp(now, ZoneInfo(zone)).date()
    if found["half"] and not 1 <= hour <= 12:
        raise problem
    hour = hour % 12 + 12 * (found["half"] == "p") if found["half"] else hour
    try:
        clock = time(hour, int(found["minute"] or 0), int(found["second"] or 0))
        days = [parse_day(found["date"])] if found["date"] else _days_called(found["word"], today)
    except ValueError:
        raise problem from None
    for day in days:
        if instant(start := datetime.combine(day, clock), zone) >= now:
            return start
    raise BadInput(f"{quoted(text)} has passed in {zone}")


def parse_day(text: str) -> date:
    """Read `2031-04-25`. Raises BadInput."""
    try:
        year, month, day = map(int, re.split("[-/.]", text[:_LONGEST].strip()))
        if 1970 < year <= _LAST_YEAR:
            return date(year, month, day)
    except (ValueError, OverflowError):
        pass
    raise BadInput(f"{quoted(text)} is not a date: write it like 2031-04-25")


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


def _days_called(word: str | None, today: date) -> list[date]:
    """The days that a word can mean, soonest first. Raises ValueError."""
    if word in _DAYS_AHEAD:
        return [today + timedelta(_DAYS_AHEAD[word])]
    days = [today + timedelta(ahead) for ahead in range(8)]
    if word in (None, "at"):
        return days
    (weekday,) = (
        index for index, name in enumerate(_WEEKDAYS) if word and name.startswith(word.removesuffix("s"))
    )
    return [day for day in days if day.weekday() == weekday]


@cache
def _zones() -> dict[str, str]:
    """Each zone by its name in lower case, and by its city alone."""
    names = sorted(available_timezones() - {"localtime"})
    return {name.lower().rpartition("/")[2]: name for name in names if "Etc/" not in name} | {
        name.lower(): name for name in names
    }
