"""Changing an event's settings and its list of entrants. Each gives the fact to store, or None.

All raise Refusal, or BadInput for settings that cannot be played.
"""

from msgspec.structs import fields, replace

from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.text import name_key, quoted
from thieves_protocol.times import spell_time

from ..race.facts import Terms
from . import entering
from . import facts as f
from .formats import FORMATS, format_of
from .state import Event

_WORDS = {
    "name": "the title",
    "break_time": "the break",
    "timetable": "the timetable",
    "limit": "the time limit",
    "players": "the most entrants",
    "members": "members only",
    "best_of": "best of",
}
_TIMES = ("break_time", "limit", "countdown", "window")
_FIXED_BY_THE_FIRST_ROUND = {"format", "game", "take_back", "rated", "timetable", "rehearsal"}
_FREE_DURING_A_ROUND = {
    "name",
    "rounds",
    "break_time",
    "members",
    "season",
    "players",
    "public",
    "third_place",
}
_FREE_AT_THE_END = {"name", "rounds", "season"}


def check_plan(plan: f.Plan) -> None:
    """Checks that an event's settings fit together."""
    format = FORMATS[plan.format]
    if plan.rated and not format.duels:
        raise BadInput("only duels can be rated: choose a format with tables of two")
    if plan.rated and (plan.window or plan.options.deal):
        reason = "a rated event is played live, on secret deals"
        raise Refusal(RefusalCode.BAD_INPUT, reason, remedy="play-live")
    if plan.rehearsal and (plan.rated or plan.season or plan.timetable):
        raise BadInput("a rehearsal has no date, no season and no ratings")
    if plan.third_place and not format.eliminates:
        raise BadInput("a match for third place needs a bracket")


def edit(event: Event, plan: f.Plan, by: f.Actor) -> f.Edited | None:
    if not (changes := _changes(event.plan, plan) + _changes(event.plan.options, plan.options)):
        return None
    check_plan(plan)
    _check_may_change(event, set(changes))
    played = len(event.rounds)
    if "rounds" in changes and FORMATS[plan.format].eliminates:
        raise BadInput("the size of a bracket decides its number of rounds")
    if "rounds" in changes and 0 < plan.rounds < played:
        raise Refusal(RefusalCode.TOO_LATE, f"round {played} has started, so there cannot be fewer")
    if plan.options.players < event.places_taken:
        raise Refusal(RefusalCode.FULL, f"this event has {event.places_taken} entrants already")
    finished = event.finished
    if "rounds" in changes and played and event.phase != "playing":
        if event.ended_early:
            raise Refusal(RefusalCode.OVER, "this event was finished early, so it takes no more rounds")
        finished = played >= format_of(event).planned_rounds(replace(event, plan=plan))
    return f.Edited(by, plan, "", finished, tuple(changes))


def rename(event: Event, old: str, name: str, by: f.Actor) -> f.Renamed | None:
    entrant = entering.named(event, old)
    if entrant.bot:
        raise Refusal(RefusalCode.BOT, "a bot cannot be renamed")
    if name_key(name) != entrant.key and event.entrant_named(name):
        raise Refusal(RefusalCode.NAME_TAKEN, f"someone in this event is called {quoted(name)} already")
    if event.deal_in_play and event.venue.fixes_names and name != entrant.name:
        # Its race knows them by the old name, and scores are matched to standings by name.
        raise Refusal(RefusalCode.PLAYING, "an entrant can be renamed once this deal is over")
    return None if name == entrant.name else f.Renamed(by, entrant.number, entrant.name, name)


def remove(event: Event, name: str, by: f.Actor) -> f.Removed | f.Withdrew | None:
    """Someone who has had a table is only withdrawn, because their opponents' results depend on theirs."""
    entering.check_not_over(event)
    entrant = entering.named(event, name)
    if any(round.table_of(entrant.number) for round in event.rounds):
        return None if entrant.barred else f.Withdrew(by, entrant.number, "organiser")
    return f.Removed(by, entrant.number)


def keep_apart(event: Event, name: str, other: str, apart: bool, by: f.Actor) -> f.KeptApart | None:
    entering.check_not_over(event)
    pair = entering.named(event, name).number, entering.named(event, other).number
    if pair[0] == pair[1]:
        raise BadInput("give two different entrants")
    if apart and not format_of(event).can_keep_apart(event):
        raise Refusal(
            RefusalCode.NOT_ALLOWED, "in this format, there is no longer any choice of who meets whom"
        )
    return None if (frozenset(pair) in event.apart) == apart else f.KeptApart(by, pair, apart)


def tables_by_hand(event: Event, named: list[list[str]]) -> tuple[f.Table, ...]:
    field = format_of(event).field(event)
    if not named or not all(1 <= len(names) <= 2 for names in named):
        raise BadInput("give two names for each table, or one for a bye")
    tables = tuple(f.Table(tuple(entering.named(event, name).number for name in names)) for names in named)
    seen = set()
    for entrant in (event.entrants[number] for table in tables for number in table.players):
        if entrant.number in seen:
            raise BadInput(f"{entrant.name} is named twice")
        if entrant.number not in field:
            raise Refusal(RefusalCode.NOT_ENTERED, f"{entrant.name} is not checked in for this round")
        seen.add(entrant.number)
    return tables


def _changes(old: f.Plan | Terms, new: f.Plan | Terms) -> list[str]:
    names = [field.name for field in fields(old) if field.name != "options"]
    return [name for name in names if getattr(new, name) != getattr(old, name)]


def _check_may_change(event: Event, changes: set[str]) -> None:
    if event.finished:
        fixed, why = changes - _FREE_AT_THE_END, "the event is over"
    elif event.phase == "playing":
        fixed, why = changes - _FREE_DURING_A_ROUND, "a round is being played"
    else:
        fixed, why = changes & _FIXED_BY_THE_FIRST_ROUND if event.rounds else set(), "the event has started"
    if "bots" in changes:
        fixed, why = {"bots"}, "they are entrants, to be added and removed"
    if fixed:
        name = min(fixed)
        raise Refusal(
            RefusalCode.STARTED, f"{_WORDS.get(name, name.replace('_', ' '))} cannot change now: {why}"
        )


def change_in_words(name: str, plan: f.Plan) -> str:
    value = getattr(plan if hasattr(plan, name) else plan.options, name)
    words = _WORDS.get(name, name.replace("_", " "))
    if isinstance(value, f.Timetable):
        return words
    if isinstance(value, bool):
        return f"{words} to {'yes' if value else 'no'}"
    if name in _TIMES and isinstance(value, int):
        return f"{words} to {spell_time(value)}"
    return f"{words} to {value or 'none'}"
