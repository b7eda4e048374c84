"""The form for a new event: its fields, what is typed in them as a request, and how long it would take."""

from collections.abc import Iterator, Mapping
from math import ceil
from typing import Any

from msgspec.structs import replace

from thieves_protocol.event_settings import SETTINGS, read_settings, with_options, zone_for_start
from thieves_protocol.formats import FORMATS
from thieves_protocol.messages.actions import EventForm, Field
from thieves_protocol.messages.events import MOST_ENTRANTS, EventView, OpenEvent
from thieves_protocol.messages.race import Options
from thieves_protocol.text import counted
from thieves_protocol.times import DAY, HOUR, MINUTE

from ...domain.event import schedule
from ...domain.event.changes import apply
from ...domain.event.facts import Created, Plan
from ...domain.event.views import event_view
from ...rules.games import GAMES

USUAL_PLAYERS = 8
_REHEARSAL_ROUNDS, _REHEARSAL_LIMIT, _REHEARSAL_BOTS = 2, 2 * MINUTE, ("easy", "easy", "medium")
_STEP = 5 * MINUTE


def _each(numbers: tuple[int, ...], unit: str, words: str = "{}") -> dict[str, str]:
    return {f"{it}{unit[0]}": words.format(counted(it, unit)) for it in numbers}


# The short form: each field's label, and its choices with their words. Any other setting is under `more`.
_SHORT: dict[str, tuple[str, Mapping[Any, str]]] = {
    "name": ("Title", {}),
    "start": ("Starts by itself at", {}),
    "every": (
        "Repeats",
        {"none": "Never", "1d": "Daily", "7d": "Weekly", "14d": "Every 2 weeks", "28d": "Every 4 weeks"},
    ),
    "format": ("Format", FORMATS),
    "rounds": ("Rounds", {"none": "As needed"} | {str(it): str(it) for it in range(1, 13)}),
    "limit": ("Time for a game", _each((1, 2, 5, 8, 10, 12, 15, 20, 30), "minute")),
    "break_time": ("Next round", {"none": "When I say"} | _each((1, 2, 3, 5, 10, 15), "minute", "After {}")),
    "window": ("Played", {"none": "Together, live"} | _each((1, 3, 7, 14), "day", "As a league: {} a round")),
    "season": ("Season", {}),
    "members": ("For members only", {}),
}
_HELP = {
    "start": "Leave it empty to start it yourself.",
    "season": "Events with the same season add up to one table.",
}
_FOR_THE_SERVERS_ORGANISERS = ("season", "rated", "members")


def request_for(values: Mapping[str, str], zone: str, key: bytes = b"") -> OpenEvent:
    """Raises BadInput."""
    given: dict[str, Any] = read_settings(values)
    options = {name: given.pop(name) for name in Options.__struct_fields__ if name in given}
    usual = Options(players=MOST_ENTRANTS, prefer_winnable=True)
    request = OpenEvent("", with_options(usual, options), key=key)
    if given.get("rehearsal"):
        request.rounds = _REHEARSAL_ROUNDS
        request.options = replace(request.options, bots=_REHEARSAL_BOTS, limit=_REHEARSAL_LIMIT)
    if given.get("break_time", 0) < 0:
        del given["break_time"]
    if given.get("start") and "zone" not in given:
        given["zone"] = zone_for_start(zone)
    return replace(request, **given)


def settings_of(view: EventView) -> Iterator[Field]:
    """Those that are hard to type have choices, with the present value among them."""
    usual = {name: _SHORT[name][1] for name in ("every", "format", "break_time", "window")}
    usual["game"] = {name: it.title for name, it in GAMES.items()}
    for it in (setting.as_field(view) for setting in SETTINGS):
        choices = usual.get(it.name, {})
        yield _choosing(it, choices and {**choices, it.value: choices.get(it.value, it.value)})


def blank_form(usual: Plan, organiser: bool) -> EventForm:
    """`organiser` says whether it is for one of the server's."""
    view = event_view(apply(None, Created(usual), 0), None)
    allowed = [it for it in settings_of(view) if organiser or it.name not in _FOR_THE_SERVERS_ORGANISERS]
    # A start is in the zone of whoever fills the form in.
    fields = {it.name: it for it in allowed if it.name not in ("zone", "rehearsal")}
    short = [
        replace(_choosing(fields.pop(name), choices), label=label, help=_HELP.get(name, ""))
        for name, (label, choices) in _SHORT.items()
        if name in fields
    ]
    return EventForm(
        [replace(it, value="") if it.name == "name" else it for it in short], list(fields.values())
    )


def length_in_words(plan: Plan, members: int) -> str:
    players = min(members if members > 1 else USUAL_PLAYERS, plan.options.players)
    rounds, time = schedule.length(plan, players)
    if plan.window:
        spelt = counted(round(time / DAY) or 1, "day")
    else:
        hours, rest = divmod(ceil(time / _STEP) * _STEP, HOUR)
        spelt = " ".join([counted(hours, "hour")] * bool(hours) + [f"{rest // MINUTE} minutes"] * bool(rest))
    breaks = ", and your breaks" * (plan.break_time is None and rounds > 1)
    return f"With {players} players: {counted(rounds, 'round')}, in at most {spelt}{breaks}."


def _choosing(field: Field, choices: Mapping[str, str]) -> Field:
    if not choices:
        return field
    return replace(field, kind="choice", choices=tuple(choices), words=tuple(choices.values()))
