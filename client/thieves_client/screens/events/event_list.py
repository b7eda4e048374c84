"""The menu's events: mine, those that I may watch, and making a new one."""

from typing import Any

from thieves_protocol.formats import FORMATS
from thieves_protocol.messages import events as m
from thieves_protocol.messages.race import Options
from thieves_protocol.text import clean_name
from thieves_protocol.times import DAY, MINUTE

from ..base import Choice, Screen, Shell
from ..canvas import ACCENT, FAINT, PLAIN, Canvas
from ..forms import DEAL, LIMIT, Field, Form
from ..loading import after
from ..prompts import Question
from ..widgets import Picker, draw_frame, draw_waiting, left_edge
from ..words import counted, day
from .screen import EventScreen

_FORMAT = Field("format", "Format", [(it.title, name) for name, it in FORMATS.items()])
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
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._events: list[m.EventListing] | None = None
        self._more = False
        self._picker = Picker(lambda: len(self._events or ()), self._enter)

    def open(self) -> None:
        self.shell.ask(m.ListEvents(), m.Events, self._show, self.close)

    def uncover(self) -> None:
        self.open()

    def choices(self) -> list[Choice]:
        return [*self._picker.choices("open"), Choice("n", "new event", self._ask_name), self.back()]

    def draw(self, canvas: Canvas) -> None:
        x, events = left_edge(canvas, 78), self._events or []
        if self._events is None:
            draw_waiting(canvas)
        elif not events:
            canvas.centre(canvas.height // 2 - 2, "No events yet. Press n to hold one.")
            canvas.centre(canvas.height // 2, "To enter someone else's, use its invite from the menu.", FAINT)
        for y, index in self._picker.rows(canvas, 2, x, 78, canvas.height - 5):
            it = events[index]
            state = {"check-in": "check-in", "over": day(it.date)}.get(it.phase, f"round {it.round}")
            canvas.put(y, x + 2, it.name, ACCENT if index == self._picker.index else PLAIN, 28)
            canvas.put(y, x + 31, f"{FORMATS[it.format].title}, {counted(it.entrants, 'player')}", FAINT, 24)
            canvas.put(y, x + 56, state)
            canvas.right(y, x + 78, "organiser" if it.organiser else "entered" * it.entered, FAINT)
        if self._more:
            canvas.centre(
                canvas.height - 3, f"Only the first {len(events)} are listed: there are more.", FAINT
            )
        draw_frame(canvas, self, "Events", self.shell.server or "")

    def _show(self, events: m.Events) -> None:
        self._events, self._more = events.events, events.more

    def _enter(self, index: int) -> None:
        it = (self._events or [])[index]
        # An organiser may be playing in another terminal, whose seat the console must not take.
        request = m.FollowEvent(it.event, seat=it.entered and not it.organiser)
        self.shell.push(after(self.shell, request, EventScreen))

    def _ask_name(self) -> None:
        def answered(text: str) -> None:
            self.shell.push(_EventForm(self.shell, clean_name(text, "title", m.MAX_EVENT_NAME)))

        self.shell.push(Question(self.shell, "New event", "What is it called?", answered))


class _EventForm(Form):
    def __init__(self, shell: Shell, title: str) -> None:
        super().__init__(shell)
        self.title = title

    def fields(self) -> list[Field]:
        return [_FORMAT, _ROUNDS, _WINDOW, _BREAK, self.game_field(), LIMIT, DEAL]

    def begin(self, chosen: dict[str, Any]) -> Screen:
        terms = {field.name: chosen.pop(field.name) for field in (_FORMAT, _ROUNDS, _WINDOW, _BREAK)}
        options = Options(players=m.MOST_ENTRANTS, **chosen)
        return after(
            self.shell, m.OpenEvent(self.title, options, key=self.shell.random_key(), **terms), EventScreen
        )
