"""What the player's screen, the console and the projector share: a headline over pages to leaf through."""

from functools import partial
from typing import Literal

from thieves_protocol.errors import ThievesError
from thieves_protocol.formats import FORMATS
from thieves_protocol.messages import events as m
from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.evenings import EventChat
from thieves_protocol.messages.race import Leave, Racer
from thieves_protocol.messages.windows import WindowView
from thieves_protocol.times import spell_time

from ..base import Choice, Screen, Shell
from ..canvas import ACCENT, BAD, FAINT, PLAIN, Area, Canvas, Span
from ..widgets import Picker, draw_header, draw_key_bar, draw_status, draw_tabs, left_edge
from ..windows import words as window_words
from ..windows.table import window_sheet
from ..words import spoken
from . import sheets, words
from .chat import chat_sheet
from .details import LogLineScreen, ScoreCard

Page = Literal["Standings", "This deal", "Cross-table", "Bracket", "Log", "Chat"]

_WIDEST = 120
_ASK_EVERY_SECONDS = 0.5


class EventPages(Screen):
    """Push it once the client follows an event."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        assert shell.state.event
        self.view: m.EventView = shell.state.event
        self.page: Page = "Standings"
        self.report: m.Report | None = None
        self.picker = Picker(lambda: self.sheet().length, self._pick)
        self.rows_shown = 1
        self._log: list[m.LogLine] = []
        self._width = 76
        self._ask_at: float | None = 0.0  # None while an answer is awaited
        self._chosen: int | None = None
        self._told = self.view.revision

    @property
    def standings(self) -> m.Standings:
        standings = self.shell.state.latest(m.Standings)
        return standings if standings and standings.event == self.view.event else m.Standings("", [])

    @property
    def live(self) -> list[Racer]:
        live = self.shell.state.latest(m.LiveScores)
        in_play = self.view.phase == "playing" and not self.view.next_at
        return live.players if in_play and live and live.race == self.view.race else []

    @property
    def open_window(self) -> WindowView | None:
        """In a league, the deal that is being played."""
        window = self.shell.state.window
        return window if window and window.window == self.view.race and window.phase != "over" else None

    @property
    def chat(self) -> list[EventChat]:
        heard = () if self.shell.settings.mute else self.shell.state.event_chat
        return [said for said in heard if said.event == self.view.event]

    @property
    def chosen(self) -> m.Standing | None:
        """Whom the cursor is on."""
        entrants = self.sheet().entrants
        number = entrants[self.picker.index] if entrants else None
        return next((row for row in self.standings.rows if row.entrant == number), None)

    def pages(self) -> list[Page]:
        return [
            "Standings",
            "This deal",
            "Bracket" if FORMATS[self.view.format].bracket else "Cross-table",
            "Log",
            "Chat",
        ]

    def sheet(self) -> sheets.Sheet:
        window = self.open_window
        match self.page:
            case "Standings":
                turns = {row.name: window_words.turn_word(row) for row in window.rows} if window else {}
                return sheets.standings_sheet(self.view, self.standings, self.live, self._width, turns)
            case "This deal" if window:
                numbers = {row.name: row.entrant for row in self.standings.rows}
                entrants = [numbers.get(row.name) for row in window.rows]
                return window_sheet(window, self._width)._replace(entrants=entrants)
            case "This deal":
                return sheets.live_sheet(self.view, self.standings, self.live, self._width)
            case "Chat":
                return chat_sheet(self.chat, self._width)
            case "Log":
                return sheets.log_sheet(self._log, self._width)
        if self.report is None:
            return sheets.Sheet([], 0, lambda _: [], (), "One moment…")
        return (sheets.bracket if self.page == "Bracket" else sheets.cross_table)(self.report, self._width)

    def turn(self, by: int) -> None:
        pages = self.pages()
        self.turn_to(pages[(pages.index(self.page) + by) % len(pages)])

    def turn_to(self, page: Page) -> None:
        self.page, self._chosen = page, None
        self.picker.go_to(0)
        self._fetch()

    def page_choices(self) -> list[Choice]:
        return [
            Choice("tab right", "page", partial(self.turn, 1)),
            Choice("back-tab left", "", partial(self.turn, -1)),
            *self.picker.choices({"Log": "scores then", "Chat": ""}.get(self.page, "tie-breaks")),
        ]

    def leave(self) -> None:
        if self.shell.state.link == "ok":
            self.shell.ask(Leave(), Reply, lambda _: self.close(), self.close)
        else:
            self.shell.send(Leave())
            self.close()

    def press(self, key: str) -> None:
        super().press(key)
        self._chosen = row.entrant if (row := self.chosen) else None

    def hear(self, reply: Reply) -> None:
        if isinstance(reply, m.EventView) and reply.event == self.view.event:
            self.view = reply
        # Rows change places, and an organiser's next key must not land on someone else.
        if self._chosen is not None and self._chosen in (entrants := self.sheet().entrants):
            self.picker.go_to(entrants.index(self._chosen))

    def tick(self) -> None:
        # Otherwise only a key clears the status line, and nobody presses one on a projector.
        if self.view.revision != self._told:
            self._told = self.view.revision
            self.shell.tell("")
        self._fetch()

    def banner(self, canvas: Canvas, area: Area) -> int:
        """Draws what goes between the headline and the pages. Returns the rows taken."""
        return 0

    def latest_chat(self) -> list[EventChat]:
        """The lines to show under the page."""
        return []

    def advice(self) -> Span:
        """For the status line, while nothing else is to say."""
        return "", PLAIN

    def draw(self, canvas: Canvas) -> None:
        view, shell, width = self.view, self.shell, min(canvas.width - 2, _WIDEST)
        x, self._width = left_edge(canvas, width), width - 2
        text, style = spoken(view.headline)
        ends = "" if view.note else words.finishing_time(view, shell.now(), shell.date())
        clock = words.clock(view, shell.now(), shell.date())
        if window := self.open_window:
            text, ends = words.round_in_window(view, window), ""
            clock = window_words.clock(window, shell.date())
        elif view.window:
            ends = f"each round is open for {spell_time(view.window)}" * (view.phase != "over")
        canvas.put(2, x, text, style, canvas.right(2, x + width, ends, FAINT) - x - 1)
        canvas.put(3, x, *words.subheading(view), width)
        y = 4 + bool(words.subheading(view)[0])
        y += self.banner(canvas, Area(y, x, canvas.height - 10, width))
        draw_tabs(canvas, y, x, self.pages(), self.page, self.turn_to)
        said = self.latest_chat()
        sheet, self.rows_shown = self.sheet(), canvas.height - y - 5 - len(said)
        if sheet.length:
            sheets.draw_cells(canvas, y + 1, x + 2, sheet.heading)
        else:
            canvas.centre(y + 4, sheet.empty, FAINT)
        for line, index in self.picker.rows(canvas, y + 2, x, width, self.rows_shown):
            sheets.draw_cells(canvas, line, x + 2, sheet.row(index))
        for line, it in enumerate(said, canvas.height - 3 - len(said)):
            canvas.spans(line, x, (f"{it.name}: ", ACCENT), (it.text, PLAIN), width=width)
        for last in view.log[-1:]:
            news = (f"{words.time_of_day(last.date)} ", FAINT), (f"{last.by} {last.text}", PLAIN)
            canvas.spans(canvas.height - 3, x, *news, width=width)
        draw_header(canvas, shell.state, view.name, view.detail, clock)
        draw_status(canvas, shell.status if shell.status[0] else self.advice())
        draw_key_bar(canvas, self.choices())

    def open_card(self, entrant: int, report: m.Report) -> None:
        self.shell.push(ScoreCard(self.shell, report, entrant))

    def _pick(self, index: int) -> None:
        if self.page == "Log":
            self.shell.push(LogLineScreen(self.shell, self._log[-1 - index]))
        elif row := self.chosen:
            self._chosen = row.entrant
            self.shell.ask(m.GetReport(self.view.event), m.Report, partial(self.open_card, row.entrant))

    def _fetch(self) -> None:
        """The long pages are asked for only while they show."""
        view = self.view
        if self._ask_at is None or self.shell.seconds() < self._ask_at:
            return
        if self.page == "Log" and view.log and view.log[-1].number > len(self._log):
            self._ask_at = None
            self.shell.ask(m.GetEventLog(view.event, first=len(self._log) + 1), Reply, self._take, self._fail)
        elif self.page in ("Cross-table", "Bracket") and not (
            self.report and self.report.view.revision >= view.revision
        ):
            self._ask_at = None
            self.shell.ask(m.GetReport(view.event), Reply, self._take, self._fail)

    def _take(self, reply: Reply) -> None:
        self._ask_at = self.shell.seconds() + _ASK_EVERY_SECONDS
        if isinstance(reply, m.Report):
            self.report = reply
        elif isinstance(reply, m.EventLog):
            self._log += reply.lines

    def _fail(self, error: ThievesError) -> None:
        self._ask_at = self.shell.seconds() + 4 * _ASK_EVERY_SECONDS
        self.shell.tell(str(error), BAD)
