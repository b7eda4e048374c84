"""The menu's events: mine, those that I may watch, and making a new one."""

from functools import partial
from typing import Any

from thieves_protocol.formats import FORMATS
from thieves_protocol.messages import evenings
from thieves_protocol.messages import events as m
from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.lobby import Lists
from thieves_protocol.messages.race import Options
from thieves_protocol.text import clean_name, counted
from thieves_protocol.times import DAY, MINUTE

from ...model.event_lists import EVENTS_A_PAGE, is_called_off
from ..base import Choice, Screen, Shell
from ..canvas import ACCENT, FAINT, PLAIN, Canvas
from ..forms import DEAL, LIMIT, Field, Form
from ..loading import after
from ..prompts import Question
from ..season import SeasonScreen
from ..widgets import SentList, draw_frame, left_edge
from . import when

_FORMAT = Field("format", "Format", [(title, name) for name, title in FORMATS.items()])
_ROUNDS = Field("rounds", "Rounds", [("to suit the field", 0), *((str(n), n) for n in range(1, 13))])
_BREAK = Field(
    "break_time",
    "Next round",
    [("on my key", None), *((f"after {counted(n, 'minute')}", n * MINUTE) for n in (1, 2, 5, 10))],
)
_WINDOW = Field(
    "window",
    "Rounds are played",
    [("all at once", 0), *((f"within {counted(n, 'day')}", n * DAY) for n in (1, 3, 7, 14))],
)


class EventList(Screen):
    lists = ("events",)

    def open(self) -> None:
        self._events = SentList(self._enter, key=lambda it: it.event)
        self._pages = 1
        self._older: list[m.EventListing] = []

    def hear(self, reply: Reply) -> None:
        if isinstance(reply, Lists) and reply.events:
            self._show(reply.events.events, self._events.more if self._older else reply.events.more)

    def choices(self) -> list[Choice]:
        it = self._events.chosen
        entering = [Choice("E", "check in", partial(self._check_in, it))] if it and it.may_enter else []
        return [
            *entering,
            *self._events.choices("open"),
            Choice("n", "new event", self._ask_name),
            Choice("T", "seasons", lambda: self.shell.push(SeasonScreen(self.shell))),
            *[Choice("o", "older", self._ask_for_older)] * self._events.more,
            self.back(),
        ]

    def draw(self, canvas: Canvas) -> None:
        x, hint = left_edge(canvas, 78), "To enter someone else's, use its invite from the menu."
        self._events.draw_if_empty(canvas, "No events yet. Press n to hold one.", hint)
        for y, it, here in self._events.rows(canvas, 2, x, 78, canvas.height - 6):
            canvas.put(y, x + 2, it.name, ACCENT if here else PLAIN, 20)
            canvas.put(y, x + 23, f"{FORMATS[it.format]}, {counted(it.entrants, 'player')}", FAINT, 22)
            canvas.put(y, x + 46, when.listed_state(it), PLAIN, 21)
            canvas.right(y, x + 78, _my_part(it), FAINT)
            if here:
                canvas.put(canvas.height - 4, x + 2, it.notice or " · ".join(when.terms(it)), FAINT, 76)
        draw_frame(canvas, self, "Events", self.shell.server or "", advice=self._events.advice())

    def _show(self, first: list[m.EventListing], more: bool) -> None:
        known = {it.event: it for it in first}
        self._events.show(first + [it for it in self._older if known.setdefault(it.event, it) is it], more)

    def _ask_for_older(self) -> None:
        def add(older: m.Events) -> None:
            before = self._events.items
            self._older += [it for it in older.events if it not in before]
            self._show([it for it in before if it not in self._older], older.more)
            self._events.more &= self._events.items != before

        self.shell.ask(m.ListEvents(self._pages * EVENTS_A_PAGE), m.Events, add)
        self._pages += 1

    def _check_in(self, event: m.EventListing) -> None:
        self.shell.push(check_in(self.shell, event))

    def _enter(self, it: m.EventListing) -> None:
        # An organiser may be playing in another terminal, whose seat the console must not take.
        request = m.FollowEvent(it.event, seat=it.entered and not (it.organiser or it.may_enter))
        self.shell.push(after(self.shell, request))

    def _ask_name(self) -> None:
        def answered(text: str) -> None:
            self.shell.push(_EventForm(self.shell, clean_name(text, "title", m.MAX_EVENT_NAME)))

        self.shell.push(Question(self.shell, "New event", "What is it called?", answered))


def check_in(shell: Shell, event: m.EventListing) -> Screen:
    """It also takes someone who is checked in back to their seat."""
    return after(shell, evenings.EnterEvent(event.event))


def _my_part(event: m.EventListing) -> str:
    if is_called_off(event):
        return "called off"
    if event.checked_in and event.phase == "check-in":
        return "checked in"
    return "organiser" if event.organiser else "entered" * (event.entered and not event.may_enter)


class _EventForm(Form):
    def __init__(self, shell: Shell, title: str) -> None:
        super().__init__(shell)
        self.title = title

    def fields(self) -> list[Field]:
        return [_FORMAT, _ROUNDS, _WINDOW, _BREAK, self.game_field(), LIMIT, DEAL]

    def begin(self, chosen: dict[str, Any]) -> Screen:
        terms = {field.name: chosen.pop(field.name) for field in (_FORMAT, _ROUNDS, _WINDOW, _BREAK)}
        options = Options(players=m.MOST_ENTRANTS, **chosen)
        return after(self.shell, m.OpenEvent(self.title, options, key=self.shell.random_key(), **terms))
