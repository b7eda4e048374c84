"""Days as people type them."""

import contextlib
import re
from datetime import date, timedelta

from ..errors import BadInput
from ..text import quoted

_LONGEST = 60
_LAST_YEAR = 2200
_WEEKDAYS = ("mondays", "tuesdays", "wednesdays", "thursdays", "fridays", "saturdays", "sundays")
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_DAYS_AHEAD = {"today": 0, "tonight": 0, "this": 0, "tomorrow": 1, "tmrw": 1}
_DAY, _MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[a-z]{3,9})"
_YEAR = r"(?:[ -](?P<year>\d{4}))?"
_DATES = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4}|\d\d)?",
    r"(?P<one>\d\d?)[-/](?P<other>\d\d?)(?:[-/](?P<year>\d{4}))?",
    rf"{_DAY}\.?[ -]?{_MONTH}{_YEAR}",
    rf"{_MONTH} ?{_DAY}{_YEAR}",
)


def parse_day(text: str, today: date | None = None) -> date:
    """Read `2031-04-25` or `25 Apr 2031`, and given `today`, also `25 Apr` or `tue`. Raises BadInput."""
    if (words := words_of(text)) and (days := days_called(words, today)):
        return next((day for day in days if today and day >= today), days[0])
    raise BadInput(f"{quoted(text)} is not a date: write it like 2031-04-25")


def words_of(text: str) -> str:
    """In lower case, and without the words and marks that add nothing."""
    words = text.lower() if len(text) <= _LONGEST else ""
    return " ".join(re.sub(r"\b(at|on|the|of)\b|[,@]|(?<=[a-z])\.|\s[-–]\s", " ", words).split())


def days_called(words: str, today: date | None) -> list[date]:
    """The days that the words can mean, soonest first. Raises BadInput if they leave a real doubt."""
    # Yesterday is among them, because the small hours belong to its night.
    week = [today + timedelta(ahead) for ahead in range(-1, 8)] if today else []
    if not words:
        return week
    if words in _DAYS_AHEAD:
        return week[:2] if words == "tonight" else week[1 + _DAYS_AHEAD[words] :][:1]
    first, _, rest = words.partition(" ")
    if today and first in ("this", "next") and (weekday := _index(rest, _WEEKDAYS)) is not None:
        days = [day for day in week[1 + (first == "next") :] if day.weekday() == weekday]
        if first == "next" and weekday > today.weekday():
            raise _doubt(words, days[0], days[0] + timedelta(7))
        return days
    weekday = _index(first, _WEEKDAYS)
    days = _dated(words, today) if weekday is None else _dated(rest, today) if rest else week
    if weekday is not None and rest and days and days[0].weekday() != weekday:
        raise BadInput(f"{_spelt(days[0])} is a {days[0]:%A}, not a {_WEEKDAYS[weekday][:-1].title()}")
    return [day for day in days if weekday in (None, day.weekday())]


def _dated(words: str, today: date | None) -> list[date]:
    """One day, or none."""
    found = next(filter(None, (re.fullmatch(pattern, words, re.ASCII) for pattern in _DATES)), None)
    if not found:
        return []
    parts = found.groupdict()
    if "one" in parts:
        readings = {(int(parts["one"]), int(parts["other"])), (int(parts["other"]), int(parts["one"]))}
    elif parts["month"].isdigit():
        readings = {(int(parts["month"]), int(parts["day"]))}
    else:
        month = _index(parts["month"], _MONTHS)
        readings = set() if month is None else {(month + 1, int(parts["day"]))}
    days = [it for month, day in sorted(readings) if (it := _date(parts["year"], month, day, today))]
    if len(days) > 1:
        raise _doubt(words, *days)
    return days


def _date(year: str | None, month: int, day: int, today: date | None) -> date | None:
    """Without a year, the next such day."""
    coming = [today.year, today.year + 1] if today else []
    for number in [int(f"20{year}"[-4:])] if year else coming:
        with contextlib.suppress(ValueError):
            found = date(number, month, day)
            if 1970 < number <= _LAST_YEAR and (year or (today and found >= today)):
                return found
    return None


def _index(word: str, names: tuple[str, ...]) -> int | None:
    found = [at for at, name in enumerate(names) if name.startswith(word) or word == f"{name[:3]}s"]
    return found[0] if len(found) == 1 and len(word) > 1 else None


def _doubt(words: str, *days: date) -> BadInput:
    return BadInput(f"{quoted(words)} could be two days: write {' or '.join(map(_spelt, days))}")


def _spelt(day: date) -> str:
    return f"{day.day} {_MONTHS[day.month - 1][:3].title()} {day.year}"
