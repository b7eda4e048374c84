"""The settings of an event that can change, as `thieves event edit` and the console both read them."""

import contextlib
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import tzlocal
from msgspec.structs import replace

from thieves_protocol.dates import parse_zone
from thieves_protocol.errors import BadInput
from thieves_protocol.formats import FORMATS
from thieves_protocol.messages.evenings import EditEvent
from thieves_protocol.messages.events import EventView
from thieves_protocol.messages.race import Options
from thieves_protocol.shuffle import parse_deal_number
from thieves_protocol.text import quoted
from thieves_protocol.times import DAY, MINUTE, SECOND, WEEK, TwoMeanings, parse_time

_NONE = ("none", "never", "no", "off")
_REPEATS = {"day": DAY, "daily": DAY, "week": WEEK, "weekly": WEEK, "fortnight": 2 * WEEK}


class Setting(NamedTuple):
    field: str  # of EditEvent, or of its options
    flag: str
    about: str
    kind: str = ""  # what is typed, such as `TIME`; empty for a yes or a no
    read: Callable[[str], object] = str  # raises BadInput


def parse_repeat(text: str) -> int:
    """Read `1w`, `7d`, `week` or `daily` as milliseconds. Raises BadInput."""
    word = text.strip().lower().removeprefix("every ")
    try:
        return _REPEATS.get(word) or _REPEATS.get(word.removesuffix("ly")) or parse_time(word)
    except TwoMeanings:
        raise
    except BadInput:
        raise BadInput(f"{quoted(text)} is not a repeat: write it like week, 2w, 3d or daily") from None


def my_zone() -> str:
    """Raises BadInput."""
    with contextlib.suppress(LookupError, ValueError, OSError):
        zone = parse_zone(tzlocal.get_localzone_name() or "UTC")
        # tzlocal passes over a TZ that gives rules instead of a name, such as `CET-1CEST`.
        if (now := datetime.now(ZoneInfo(zone))).utcoffset() == now.astimezone().utcoffset():
            return zone
    raise BadInput("this machine's time zone has no name: give a zone such as Europe/Berlin")


def _number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 6 and int(text)):
        raise BadInput(f"{quoted(text)} is not a whole number from 1 to 99999")
    return int(text)


def _one_of(*words: str) -> Callable[[str], str]:
    def read(text: str) -> str:
        if text.lower() not in words:
            raise BadInput(f"{quoted(text)} is not one of {', '.join(words)}")
        return text.lower()

    return read


def _or_none(read: Callable[[str], object], nothing: object) -> Callable[[str], object]:
    return lambda text: nothing if not text or text.lower() in _NONE else read(text)


def _minutes(text: str) -> int:
    return parse_time(text, MINUTE)


def _days(text: str) -> int:
    return parse_time(text, DAY)


# `thieves event new` takes these as they are, and has options of its own for the rest.
CLUB_SETTINGS = (
    Setting("start", "start", "When it starts: 19:30, tue 7:30pm or 25 Apr 19:30", "WHEN", _or_none(str, "")),
    Setting("zone", "zone", "The start's time zone: one such as Europe/Berlin", "ZONE", parse_zone),
    Setting("every", "every", "How often it repeats: week, 2w, daily", "TIME", _or_none(parse_repeat, 0)),
    Setting("season", "season", "The season that it counts for", "SEASON", _or_none(str, "")),
    Setting("members", "members", "Only the club's members may enter"),
    Setting("rated", "rated", "Its duels move ratings"),
    Setting("third_place", "third-place", "A knockout has a match for third place"),
)
SETTINGS = (
    Setting("name", "title", "What it is called", "TEXT"),
    Setting("rounds", "rounds", "How many rounds: none suits the field", "N", _or_none(_number, 0)),
    Setting(
        "break_time",
        "break",
        "The break between rounds: none waits for the organiser",
        "TIME",
        _or_none(_minutes, -1),
    ),
    Setting("limit", "limit", "The time limit of a deal", "TIME", _minutes),
    *CLUB_SETTINGS,
    Setting("format", "format", f"How players are paired: {', '.join(FORMATS)}", "FORMAT", _one_of(*FORMATS)),
    Setting("game", "game", "Which game", "GAME"),
    Setting("players", "players", "The most who may enter", "N", _number),
    Setting("best_of", "best-of", "The games in a match, an odd number", "N", _number),
    Setting("window", "window", "How long a round is open: none plays live", "TIME", _or_none(_days, 0)),
    Setting("countdown", "countdown", "The countdown to a deal", "TIME", lambda it: parse_time(it, SECOND)),
    Setting(
        "deal",
        "deal",
        "The first numbered deal: none keeps them secret",
        "N",
        _or_none(lambda it: str(parse_deal_number(it)), Options().deal),
    ),
    Setting(
        "watch", "watch", "What spectators see: live, fair or after", "MODE", _one_of("live", "fair", "after")
    ),
    Setting("waste", "waste", "How much of the waste shows: all or top", "PART", _one_of("all", "top")),
    Setting("winnable", "winnable", "Deals are proven winnable"),
    Setting("take_back", "take-back", "Cards may come back from home"),
    Setting("public", "public", "It is listed for everyone on the server"),
)


def edit_request(view: EventView, changes: Mapping[str, Any]) -> EditEvent:
    """`changes` are by field. Raises BadInput."""
    options = {name: value for name, value in changes.items() if name in Options.__struct_fields__}
    request = EditEvent(view.event, **{name: it for name, it in changes.items() if name not in options})
    if options:
        request.options = replace(view.options, **options)
    if request.zone and not (request.start or view.starts_at):
        raise BadInput("a zone is for a start, and this event has none: give both")
    if request.start and not (request.zone or view.zone):
        request.zone = my_zone()
    return request
