"""Lengths of time as people type and read them. Programs count in milliseconds."""

import re

from .errors import BadInput
from .text import quoted

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
DAY_SECONDS = DAY // SECOND  # for dates, which are in seconds
WEEK = 7 * DAY

_UNITS = {
    word: size
    for size, words in {
        SECOND: "s sec secs second seconds",
        MINUTE: "m min mins minute minutes",
        HOUR: "h hr hrs hour hours",
        DAY: "d day days",
        WEEK: "w wk week weeks",
    }.items()
    for word in words.split()
}
_NEXT_SMALLER = {WEEK: DAY, DAY: HOUR, HOUR: MINUTE, MINUTE: SECOND}
_PART = re.compile(r"([0-9]{1,9}(?:[.,][0-9]{1,2})?|\.[0-9]{1,2}) ?([a-z]*)\.?,? ?(?:and )?")
_CLOCK = re.compile(r"([0-9]{1,3}):([0-5]?[0-9]):([0-5][0-9])")
_PAIR = re.compile(r"([0-9]{1,4})([:.,])([0-5][0-9]) ?([a-z]*)")
# Before a colon, these are as likely to be hours even where minutes are usual.
_USUAL_HOURS = (1, 2, 24, 48, 72)
_LONGEST = 60


class TwoMeanings(BadInput):
    """Its text gives a spelling for each."""


def parse_time(text: str, bare: int | None = None) -> int:
    """Read `90s`, `15 min`, `1h30m`, `1h30` or `15:00` as milliseconds. Raises BadInput.

    `bare` is the unit of a number that stands alone; without it, only `0` may. It also says what is usual:
    `15:00` is minutes and seconds where `bare` is one of those, and elsewhere could as well be hours.
    """
    words = " ".join(text.lower().split()) if len(text) <= _LONGEST else ""
    if clock := _CLOCK.fullmatch(words):
        hours, minutes, seconds = map(int, clock.groups())
        return hours * HOUR + minutes * MINUTE + seconds * SECOND
    if (pair := _PAIR.fullmatch(words)) and (length := _read_pair(pair, bare)) is not None:
        return length
    if words == "0":
        return 0
    total, position, implied, previous = 0.0, 0, bare, WEEK + 1
    while part := _PART.match(words, position):
        unit = _UNITS.get(part[2]) if part[2] else implied
        position = part.end()
        if unit is None or unit >= previous or not (part[2] or position == len(words)):
            break
        total += float(part[1].replace(",", ".")) * unit
        if position == len(words):
            return round(total)
        implied, previous = _NEXT_SMALLER.get(unit), unit
    raise BadInput(f"{quoted(text)} is not a time: write it like 90s, 15m, 1h30m or 2d")


def _read_pair(pair: re.Match[str], bare: int | None) -> int | None:
    """Such as `15:00` or `1:30h`. None for what is no such pair, like `2.50d`. Raises BadInput."""
    first, mark, second, word = int(pair[1]), pair[2], int(pair[3]), pair[4]
    unit = _UNITS.get(word) if word else bare
    readings = {size: first * size + second * _NEXT_SMALLER[size] for size in (HOUR, MINUTE)}
    if mark != ":":
        # `1.30h` is an hour and a half to many, and `1.25h` is a quarter to all.
        if unit not in readings or second in (0, 25):
            return None
        lengths = [readings[unit], first * unit + second * unit // 100]
    elif word:
        return readings.get(unit or 0)
    elif bare == SECOND or (bare == MINUTE and first not in _USUAL_HOURS) or first == second == 0:
        return readings[MINUTE]
    else:
        lengths = list(readings.values())
    spellings = " or ".join(map(_spelt_in_hours, lengths))
    raise TwoMeanings(f"{quoted(pair[0])} could mean two things: write {spellings}")


def _spelt_in_hours(length: int) -> str:
    """Whoever typed `48:00` looks for `48h`, not `2d`."""
    hours, rest = divmod(length, HOUR)
    return f"{hours}h" * bool(hours) + spell_time(rest) * bool(rest)


def spell_time(milliseconds: int) -> str:
    """`1h30m`, `15m` or `45s`: what parse_time reads back, to the second."""
    parts = []
    for unit, size in (("d", DAY), ("h", HOUR), ("m", MINUTE), ("s", SECOND)):
        number, milliseconds = divmod(milliseconds, size)
        if number:
            parts.append(f"{number}{unit}")
    return "".join(parts) or "0s"


def clock_face(milliseconds: int) -> str:
    """`07:42` or `1:07:42`, and from a day on, `6d 23h`."""
    if milliseconds >= DAY:
        return f"{milliseconds // DAY}d {milliseconds % DAY // HOUR}h"
    minutes, seconds = divmod(max(milliseconds, 0) // SECOND, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes:02}:{seconds:02}"
