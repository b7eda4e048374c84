"""The one list of an organiser's actions, which every console draws. All of it is pure.

To add an action, add an entry below. Its request has a handler of its own, which checks everything again.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple, cast, get_args

from thieves_protocol.dates import local_day
from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.event_settings import edit_request, one_of, parse_number, read_settings
from thieves_protocol.messages import evenings
from thieves_protocol.messages import events as m
from thieves_protocol.messages.actions import Act, Action, Actions, Field
from thieves_protocol.messages.base import Request
from thieves_protocol.messages.session import Moderate, Moderation
from thieves_protocol.text import quoted
from thieves_protocol.times import DAY, parse_time

from ...domain.event.formats import format_of
from ...domain.event.needs import why_no_round
from ...domain.event.round_names import round_name
from ...domain.event.state import Event
from ...domain.event.views import event_view
from ...solver.bots import LEVELS
from .form import settings_of
from .series import next_start

# By field. `entrant` and `my_zone` come from the request itself.
Values = Mapping[str, str]

_NAMED = 3
_REASON = Field("text", "Reason", "Every player can read it in the log.")
_MESSAGE = Field("text", "Message", "What shall everyone be told?")
_BY = Field("by", "By how much", "Write it like 2d, 12h or 30m.")
_NEWCOMER = Field("who", "Their name", "They are paired from the next round on.")
_LEVEL = Field("level", "Level", "", "choice", tuple(LEVELS))
_TABLES = Field("tables", "Tables", "Pick two for each table. The format pairs everyone else.", "tables")


class _Entry(NamedTuple):
    action: Action
    allowed: object  # by its truth
    request: Callable[[Values], Request]  # raises BadInput


def allowed_actions(event: Event, moderator: bool) -> Actions:
    """A `moderator` is an organiser of the whole server."""
    entries = _entries(event, moderator)
    return Actions(event.id, [it.action for it in entries if it.allowed and it.action.entrants != []])


def request_for(event: Event, act: Act) -> Request:
    """Raises ThievesError. An action that is not allowed now is left to its handler, which can say why."""
    for entry in _entries(event, moderator=True):
        if entry.action.name == act.action:
            for it in entry.action.fields:
                if it.name in act.was and it.value not in (act.was[it.name], act.values.get(it.name)):
                    reason = (
                        f"{it.label} has been changed to {it.value} meanwhile: confirm again to replace that"
                    )
                    raise Refusal(RefusalCode.STALE, reason)
            return entry.request(defaultdict(str, act.values, entrant=act.entrant, my_zone=act.zone))
    raise BadInput(f"there is no action {quoted(act.action)}")


def _entries(event: Event, moderator: bool) -> list[_Entry]:
    return [*_for_the_event(event), *_for_one_entrant(event, moderator)]


def _for_the_event(event: Event) -> Iterator[_Entry]:
    view, id, on = event_view(event, None), event.id, not event.finished
    resting = view.phase in ("check-in", "break") and not view.paused
    coming, ask = {"round": str(view.round + 1)}, _without_the_missing(event)
    yield _Entry(
        Action(
            "start",
            f"Start {round_name(event, view.round + 1)}",
            "n",
            leads=True,
            confirm=ask,
            sends=coming,
            blocked=why_no_round(event),
        ),
        resting,
        lambda it: m.Organise(id, "start", round=_round(it)),
    )
    pause = Action("pause", "Pause", "p", leads=event.venue.one_sitting and not resting)
    yield _Entry(pause, on and not view.paused, _organise(id, "pause"))
    yield _Entry(Action("resume", "Resume", "p", leads=True), on and view.paused, _organise(id, "resume"))
    yield _Entry(
        Action("extend", "Extend this round", "X", (_BY,), leads=True),
        view.window and event.deal_in_play,
        lambda it: m.ExtendWindow(id, parse_time(it["by"], DAY)),
    )
    yield _Entry(Action("announce", "Announce something", "a", (_MESSAGE,)), True, _organise(id, "announce"))
    yield _Entry(
        Action("enter", "Enter someone, also late", "e", (_NEWCOMER,), done="Pass this invite on."),
        on,
        lambda it: m.AddEntrants(id, [it["who"]], check_in=True),
    )
    yield _Entry(Action("bot", "Enter a bot", "b", (_LEVEL,)), on, lambda it: m.AddBots(id, it["level"]))
    yield _Entry(
        Action("pair", f"Pair {round_name(event, view.round + 1)} by hand", "h", (_TABLES,), sends=coming),
        resting and format_of(event).duels,
        lambda it: evenings.PairByHand(id, _tables(it["tables"]), _round(it)),
    )
    yield _Entry(
        Action("edit", "Change the settings", "s", tuple(settings_of(view)), done="Changed."),
        True,
        lambda it: edit_request(view, read_settings(it), it["my_zone"]),
    )
    # The next date is sent by name, or two organisers who both skip it would skip two.
    next_day = _next_day(event)
    day = Field("day", "Date", f"With none, it is the next: {next_day}.", "day", optional=True)
    ask, done = "Skip that date? It cannot be put back.", "The series skips that date."
    yield _Entry(
        Action(
            "skip", "Skip a date of the series", "S", (day,), confirm=ask, done=done, sends={"next": next_day}
        ),
        view.every,
        lambda it: evenings.ChangeSeries(id, "skip", it["day"] or it["next"]),
    )
    ask = "End the series, and call off its next event?"
    end = Action("end", "End the series", "Z", confirm=ask, done="The series has ended.")
    yield _Entry(end, view.every, lambda _: evenings.ChangeSeries(id, "end"))
    ask = "Replace every invite? Entrants stay in; invited organisers do not."
    rotate = Action(
        "rotate", "Replace all the invites", "R", confirm=ask, done="The old invites admit nobody new."
    )
    yield _Entry(rotate, True, lambda _: m.RotateInvites(id))
    ask, latest = "Throw out every game of this deal?", {"race": view.race}
    void = Action("void", "Void the latest deal, and deal afresh", "v", (_REASON,), confirm=ask, sends=latest)
    yield _Entry(void, view.race, _organise(id, "void"))
    ask = "Finish the event, with the standings as they are?"
    yield _Entry(
        Action("finish", "Finish the event now", "F", confirm=ask),
        on and (not event.deal_in_play or event.deal_in_play.voided),
        _organise(id, "finish"),
    )


def _for_one_entrant(event: Event, moderator: bool) -> Iterator[_Entry]:
    id, on, duels, listed = event.id, not event.finished, format_of(event).duels, event.listed
    anyone = partial(Action, entrants=[it.number for it in listed])
    person = partial(Action, entrants=[it.number for it in listed if not it.bot])
    present = partial(Action, entrants=[it.number for it in listed if it.attendance == "in"])
    absent = partial(Action, entrants=[it.number for it in listed if it.attendance != "in"])
    separated = partial(Action, entrants=sorted({number for pair in event.apart for number in pair}))

    yield _Entry(absent("check-in", "Check {name} in", "+"), on, _organise(id, "check-in"))
    no_show = present("no-show", "Mark {name} as a no-show", "x", confirm="Is {name} absent?")
    yield _Entry(no_show, on, _organise(id, "no-show"))
    ask = "Withdraw {name}? A game in play is forfeited."
    yield _Entry(anyone("withdraw", "Withdraw {name}", "-", confirm=ask), on, _organise(id, "withdraw"))
    ask, done = "Make an invite that hands {name}'s seat to another device?", "Use it on the other device."
    move = person("move-seat", "Move {name}'s seat to another device", "m", confirm=ask, done=done)
    yield _Entry(move, on, lambda it: m.MoveSeat(id, it["entrant"]))
    kinds = "Type win, draw or loss (the opponent's changes to match), or points." if duels else "The points."
    over = len(event.closed_rounds)
    fields = (
        Field("round", "Round", value=str(over)),
        Field("result", "Result", kinds, choices=("win", "draw", "loss") * duels),
        _REASON,
    )
    # The round is sent as it was shown, since another may end while the form is open.
    correct = anyone("correct", "Correct {name}'s result", "c", fields, sends={"round": str(over)})
    yield _Entry(correct, over, _organise(id, "correct"))
    rename = person("rename", "Rename {name} in this event", "N", (Field("other", "New name"),))
    yield _Entry(rename, not (event.deal_in_play and event.venue.fixes_names), _change(id, "rename"))
    ask = "Take {name} off the list? Someone who has had a table is withdrawn."
    yield _Entry(anyone("remove", "Take {name} off the list", "D", confirm=ask), on, _change(id, "remove"))
    pairs = "; ".join(sorted(" and ".join(event.entrants[n].name for n in sorted(it)) for it in event.apart))
    other = (Field("other", "Whom", pairs and f"Kept apart: {pairs}.", "entrant"),)
    yield _Entry(
        anyone("apart", "Keep {name} apart from someone", "A", other), on and duels, _change(id, "keep-apart")
    )
    yield _Entry(separated("meet", "Let {name} meet someone again", "", other), on, _change(id, "let-meet"))
    for do, key in (("mute", "M"), ("ban", "B")):
        which = Field("do", "On the whole server", "", "choice", (do, f"un{do}"), keys="yu")
        yield _Entry(
            person(do, f"{do.capitalize()} {{name}}, or un{do}", key, (which,), done="Done for {name}."),
            moderator,
            lambda it: Moderate(_moderation(it["do"]), it["entrant"], id),
        )


def _organise(id: str, action: m.OrganiseAction) -> Callable[[Values], Request]:
    return lambda it: m.Organise(id, action, it["entrant"], _round(it), it["race"], it["result"], it["text"])


def _change(id: str, action: evenings.EntrantChange) -> Callable[[Values], Request]:
    return lambda it: evenings.ChangeEntrant(id, action, it["entrant"], it["other"])


def _round(values: Values) -> int:
    return parse_number(values["round"]) if values["round"] else 0


def _moderation(text: str) -> Moderation:
    return cast(Moderation, one_of(text, get_args(Moderation)))


def _tables(text: str) -> list[list[str]]:
    names = text.split("\n")[: 2 * m.MOST_ENTRANTS]
    return [table for at in range(0, len(names), 2) if (table := list(filter(None, names[at : at + 2])))]


def _next_day(event: Event) -> str:
    if not ((table := event.plan.timetable) and table.every):
        return ""
    at = table.starts_at if event.phase == "check-in" else next_start(table, table.starts_at)
    return local_day(at, table.zone)


def _without_the_missing(event: Event) -> str:
    missing = [] if event.rounds else [it.name for it in event.listed if it.attendance == "expected"]
    more = f" and {len(missing) - _NAMED} more" * (len(missing) > _NAMED)
    return f"Not checked in: {' · '.join(missing[:_NAMED])}{more}. Start without them?" if missing else ""
