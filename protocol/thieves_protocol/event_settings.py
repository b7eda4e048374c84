"""The settings of an event that can change, as people type and read them, in commands and in consoles."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple, get_args
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from .dates import parse_zone
from .errors import BadInput
from .formats import FORMATS
from .messages.actions import Field, FieldKind
from .messages.evenings import EditEvent
from .messages.events import EventView
from .messages.race import Options, WatchMode
from .shuffle import parse_deal_number
from .text import quoted
from .times import DAY, MINUTE, SECOND, WEEK, TwoMeanings, parse_time, spell_time

_YES_NO = ("yes", "no")
_USUALLY = "usually"
_NONE = ("none", "never", "no", "off")
_REPEATS = {"day": DAY, "daily": DAY, "week": WEEK, "weekly": WEEK, "fortnight": 2 * WEEK}
# These read a time, in which a number that stands alone has this unit.
_SECONDS = partial(parse_time, bare=SECOND)
_MINUTES = partial(parse_time, bare=MINUTE)
_DAYS = partial(parse_time, bare=DAY)


class Setting(NamedTuple):
    field: str  # of EditEvent, or of its options
    flag: str
    about: str
    kind: str = ""  # what is typed, such as `TIME`; empty for a yes or a no
    parse: Callable[[str], object] = str  # raises BadInput
    choices: tuple[str, ...] = ()

    def read(self, text: str) -> object:
        """Raises BadInput."""
        if not self.kind:
            word = one_of(text, self.choices or _YES_NO)
            return word == "yes" if word in _YES_NO else word
        return one_of(text, self.choices) if self.choices else self.parse(text)

    def as_field(self, view: EventView) -> Field:
        label = self.flag.replace("-", " ").capitalize()
        choices = self.choices or (() if self.kind else _YES_NO)
        about = f"{self.about} in {view.zone}" if self.field == "start" and view.zone else self.about
        kind: FieldKind = "choice" if choices else "moment" if self.field == "start" else "text"
        return Field(self.field, label, f"{about}.", kind, choices, "", self._spelt(view))

    def _spelt(self, view: EventView) -> str:
        if self.field == "start":
            start = view.starts_at and datetime.fromtimestamp(view.starts_at, ZoneInfo(view.zone))
            return f"{start:%Y-%m-%d %H:%M}" if start else "none"
        if self.field == "winnable" and view.options.prefer_winnable:
            return _USUALLY
        value = getattr(view.options if self.field in Options.__struct_fields__ else view, self.field)
        if self.kind == "TIME" and value is not None:
            # A break or a countdown can be of no length, which is not the same as having none.
            return spell_time(value) if value or self.field in ("break_time", "countdown") else "none"
        return str(value or "none") if self.kind else "yes" if value else "no"


def parse_repeat(text: str) -> int:
    """Read `1w`, `7d`, `week` or `daily` as milliseconds. Raises BadInput."""
    word = text.strip().lower().removeprefix("every ")
    try:
        return _REPEATS.get(word) or _REPEATS.get(word.removesuffix("ly")) or parse_time(word)
    except TwoMeanings:
        raise
    except BadInput:
        raise BadInput(f"{quoted(text)} is not a repeat: write it like week, 2w, 3d or daily") from None


def parse_number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 6 and int(text)):
        raise BadInput(f"{quoted(text)} is not a whole number from 1 to 99999")
    return int(text)


def one_of(text: str, words: Sequence[str]) -> str:
    if text.lower() not in words:
        raise BadInput(f"{quoted(text)} is not one of {', '.join(words)}")
    return text.lower()


def _or_none(read: Callable[[str], object], nothing: object) -> Callable[[str], object]:
    return lambda text: nothing if not text or text.lower() in _NONE else read(text)


# `thieves event new` takes these as they are, and has options of its own for the rest.
CLUB_SETTINGS = (
    Setting("start", "start", "When it starts: 19:30, tue 7:30pm or 25 Apr 19:30", "WHEN", _or_none(str, "")),
    Setting("zone", "zone", "The start's time zone: one such as Europe/Berlin", "ZONE", parse_zone),
    Setting("every", "every", "How often it repeats: week, 2w, daily", "TIME", _or_none(parse_repeat, 0)),
    Setting("season", "season", "The season that it counts for", "SEASON", _or_none(str, "")),
    Setting("members", "members", "Only the club's members may enter"),
    Setting("rated", "rated", "Its duels move ratings"),
    Setting("third_place", "third-place", "A knockout has a match for third place"),
    Setting("rehearsal", "rehearsal", "It is a trial, which only its organisers see"),
)
SETTINGS = (
    Setting("name", "title", "What it is called", "TEXT"),
    Setting("rounds", "rounds", "How many rounds: none suits the field", "N", _or_none(parse_number, 0)),
    Setting(
        "break_time",
        "break",
        "The break between rounds: none waits for the organiser",
        "TIME",
        _or_none(_MINUTES, -1),
    ),
    Setting("limit", "limit", "The time limit of a deal", "TIME", _MINUTES),
    *CLUB_SETTINGS,
    Setting("format", "format", f"How players are paired: {', '.join(FORMATS)}", "FORMAT", str, (*FORMATS,)),
    Setting("game", "game", "Which game", "GAME"),
    Setting("players", "players", "The most who may enter", "N", parse_number),
    Setting("best_of", "best-of", "The games in a match, an odd number", "N", parse_number),
    Setting("window", "window", "How long a round is open: none plays live", "TIME", _or_none(_DAYS, 0)),
    Setting("countdown", "countdown", "The countdown to a deal", "TIME", _SECONDS),
    Setting(
        "deal",
        "deal",
        "The first numbered deal: none keeps them secret",
        "N",
        _or_none(lambda it: str(parse_deal_number(it)), Options().deal),
    ),
    Setting("watch", "watch", "What spectators see: live, fair or after", "MODE", str, get_args(WatchMode)),
    Setting("waste", "waste", "How much of the waste shows: all or top", "PART", str, ("all", "top")),
    Setting(
        "winnable",
        "winnable",
        "Every deal is proven winnable",
        choices=(_USUALLY, *_YES_NO),
    ),
    Setting("take_back", "take-back", "Cards may come back from home"),
    Setting("public", "public", "It is listed for everyone on the server"),
)


def read_settings(typed: Mapping[str, str]) -> dict[str, object]:
    """Both are by field. Raises BadInput."""
    return {it.field: it.read(typed[it.field].strip()) for it in SETTINGS if it.field in typed}


def with_options(options: Options, changes: Mapping[str, Any]) -> Options:
    """The one setting `winnable` stands for two options."""
    if (wish := changes.get("winnable")) is not None:
        changes = {**changes, "winnable": wish is True, "prefer_winnable": wish == _USUALLY}
    return replace(options, **changes)


def zone_for_start(my_zone: str) -> str:
    """Raises BadInput."""
    if not my_zone:
        raise BadInput("this machine's time zone has no name: give a zone such as Europe/Berlin")
    return my_zone


def edit_request(view: EventView, changes: Mapping[str, Any], my_zone: str) -> EditEvent:
    """`changes` are by field. Raises BadInput."""
    options = {name: value for name, value in changes.items() if name in Options.__struct_fields__}
    request = EditEvent(view.event, **{name: it for name, it in changes.items() if name not in options})
    if options:
        request.options = with_options(view.options, options)
    if request.zone and not (request.start or view.starts_at):
        raise BadInput("a zone is for a start, and this event has none: give both")
    if request.start and not (request.zone or view.zone):
        request.zone = zone_for_start(my_zone)
    return request
