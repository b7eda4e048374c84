"""Times of day as people type them, before or after a day."""

import re
from datetime import date, datetime, time, timedelta

from ..errors import BadInput
from ..text import quoted
from .days import days_called

_PART = re.compile(r"\b(?:in )?(morning|afternoon|evening|night)s?\b")
_NAMED = {"noon": 12, "midday": 12, "midnight": 24}
_CLOCK = re.compile(
    r"(?:12(?::00)? ?)?(?P<named>noon|midday|midnight)"
    r"|(?P<hour>\d\d?)(?:[:.h]?(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?)?"
    r" ?(?:(?P<half>[ap]) ?m?|(?P<unit>h|hrs?|hours|uhr|o['’ ]?clock))?",
    re.ASCII,
)
# The hours that each part of the day can be. A night runs on into the next day.
_HOURS = {"morning": range(12), "afternoon": range(12, 20), "evening": range(15, 25), "night": range(17, 29)}
# With no `am` or leading zero, these are more often meant as afternoon or evening.
_DOUBTFUL_HOURS = tuple("12345678")


def times_called(words: str, today: date) -> list[datetime]:
    """The times that the words can mean, soonest first. Raises BadInput if they leave a real doubt."""
    part = found[1] if (found := _PART.search(words)) else "night" * ("tonight" in words)
    pieces = re.sub(r"(?<=\d)t(?=\d)|(?<=[a-z]{2})(?=\d)", " ", _PART.sub("", words, 1)).split()
    for cut in range(len(pieces) + 1):
        before, after = " ".join(pieces[:cut]), " ".join(pieces[cut:])
        for day, hour in ((before, after), (after, before)):
            clock = _CLOCK.fullmatch(hour)
            if not clock or _could_be_a_year(hour, day, today):
                continue
            if (days := days_called(day, today)) and (since := _since_midnight(clock, part)) is not None:
                return [datetime.combine(it, time()) + since for it in days]
    return []


def _could_be_a_year(hour: str, day: str, today: date) -> bool:
    """As in `5 Jan 2031`, which need not be 20:31."""
    lacks_year = re.search(r"\d", day) and not re.search(r"\d{4}", day)
    return bool(lacks_year and re.fullmatch(r"20\d\d", hour) and int(hour) >= today.year)


def _since_midnight(clock: re.Match[str], part: str) -> timedelta | None:
    """None if there is no such time, or none in that part of the day. Raises BadInput."""
    if clock["named"]:
        return timedelta(hours=_NAMED[clock["named"]])
    hour, minute = int(clock["hour"]), int(clock["minute"] or 0)
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"] == "p")
        if not 1 <= int(clock["hour"]) <= 12:
            return None
    elif hour * 60 + minute > 24 * 60 or not (clock["minute"] or clock["unit"] or part):
        return None
    elif clock["hour"] in _DOUBTFUL_HOURS and not part:
        spellings = f"{hour:02}:{minute:02} or {hour + 12}:{minute:02}"
        raise BadInput(f"{quoted(clock[0])} could be two times: write {spellings}")
    step = 24 if clock["half"] or hour > 12 else 12
    fitting = [it for it in range(hour, 36, step) if not part or it in _HOURS[part]]
    return timedelta(hours=fitting[0], minutes=minute, seconds=int(clock["second"] or 0)) if fitting else None
