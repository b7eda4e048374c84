"""What the player's screen, the console and the projector share: a headline over pages to leaf through."""

from thieves_protocol.messages import events as m
from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.tables import GetTables, ShowTable, Table, Tables
from thieves_protocol.messages.windows import WindowView
from thieves_protocol.times import spell_time

from ..base import Choice, Screen, Shell
from ..canvas import ACCENT, FAINT, PLAIN, Area, Canvas, Span
from ..table import TableView
from ..widgets import cycled, draw_frame, draw_tabs, left_edge, turn_choices
from ..windows import words as window_words
from ..words import spoken, time_of_day
from . import words
from .chat import chat_table
from .details import LogLineScreen, ScoreCard

_WIDEST = 120
CHAT = "Chat"


class EventPages(Screen):
    """Push it once the client follows an event."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        assert shell.state.event
        self.view: m.EventView = shell.state.event
        self.page = self.view.tables[0]
        self.table = TableView(self._pick)
        self._width = 76
        self._naming = False  # whether a ShowTable is on its way
        self._chosen: int | None = None
        self._told = self.view.revision
        self._show_table()

    @property
    def standings(self) -> m.Standings:
        standings = self.shell.state.latest(m.Standings)
        return standings if standings and standings.event == self.view.event else m.Standings("", [])

    @property
    def open_window(self) -> WindowView | None:
        """In a league, the deal that is being played."""
        window = self.shell.state.window
        return window if window and window.window == self.view.race and window.phase != "over" else None

    @property
    def chat(self) -> list[m.EventChat]:
        heard = () if self.shell.settings.mute else self.shell.state.event_chat
        return [said for said in heard if said.event == self.view.event]

    @property
    def chosen(self) -> m.Standing | None:
        """Whom the cursor is on."""
        name = self.table.rows[self.table.picker.index].about if self.table.rows else ""
        return next((row for row in self.standings.rows if row.name == name), None)

    def pages(self) -> list[str]:
        return [*self.view.tables, CHAT]

    def wanted_table(self) -> str:
        return "" if self.page == CHAT else self.page

    def name_table(self) -> None:
        """The view says which table I am being sent, so one that a new link has forgotten is named again."""

        def answered(answer: object) -> None:
            self._naming = False
            if isinstance(answer, Reply) and title != self.wanted_table():
                self.name_table()

        title = self.wanted_table()
        if self.shell.state.event and self.view.table != title and not self._naming:
            self._naming = True
            self.shell.ask(ShowTable(title), Reply, answered, answered)

    def turn_to(self, page: str) -> None:
        self.page, self._chosen = page, None
        self.table.picker.go_to(0)
        self._show_table()
        self.name_table()

    def page_choices(self) -> list[Choice]:
        return [
            *turn_choices("page", lambda by: self.turn_to(cycled(self.pages(), self.page, by)), "Tab"),
            *self.table.picker.choices({"Log": "scores then", CHAT: ""}.get(self.page, "tie-breaks")),
        ]

    def press(self, key: str) -> None:
        super().press(key)
        self._chosen = row.entrant if (row := self.chosen) else None

    def hear(self, reply: Reply) -> None:
        if isinstance(reply, m.EventView) and reply.event == self.view.event:
            self.view = reply
            self.name_table()
        elif isinstance(reply, Table | m.EventChat):
            self._show_table()

    def tick(self) -> None:
        # Otherwise only a key clears the status line, and nobody presses one on a projector.
        if self.view.revision != self._told:
            self._told = self.view.revision
            self.shell.tell("")
        self.name_table()

    def banner(self, canvas: Canvas, area: Area) -> int:
        """Draws what goes between the headline and the pages. Returns the rows taken."""
        return 0

    def latest_chat(self) -> list[m.EventChat]:
        """The lines to show under the page."""
        return []

    def advice(self) -> Span:
        """For the status line, while nothing else is to say."""
        return "", PLAIN

    def draw(self, canvas: Canvas) -> None:
        view, shell, width = self.view, self.shell, min(canvas.width - 2, _WIDEST)
        x = left_edge(canvas, width)
        if self._width != width - 2:
            self._width = width - 2
            self._show_table()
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
        me = next((row.name for row in self.standings.rows if row.entrant == view.you), "")
        self.table.draw(canvas, Area(y + 1, x, canvas.height - y - 4 - len(said), width), me)
        for line, it in enumerate(said, canvas.height - 3 - len(said)):
            canvas.spans(line, x, (f"{it.name}: ", ACCENT), (it.text, PLAIN), width=width)
        for last in view.log[-1:]:
            news = (f"{time_of_day(last.date)} ", FAINT), (f"{last.by} {last.text}", PLAIN)
            canvas.spans(canvas.height - 3, x, *news, width=width)
        draw_frame(canvas, self, view.name, view.detail, clock, self.advice())

    def open_card(self, name: str, card: Table) -> None:
        self.shell.push(ScoreCard(self.shell, self.view.name, card, None))

    def _show_table(self) -> None:
        table = self.shell.state.latest(Table)
        if self.page == CHAT:
            self.table.show(chat_table(self.chat, self._width))
        elif table and table.title == self.page and table.of in (self.view.event, self.view.race):
            self.table.show(table)
        elif self.table.table.title != self.page:
            self.table.show(None)
        # Rows change places, and an organiser's next key must not land on someone else.
        name = next((row.name for row in self.standings.rows if row.entrant == self._chosen), None)
        if name in (names := [row.about for row in self.table.rows]):
            self.table.picker.go_to(names.index(name))

    def _pick(self, index: int) -> None:
        shell, event = self.shell, self.view.event
        if self.page == "Log":
            request = m.GetEventLog(event, first=len(self.table.rows) - index)
            shell.ask(request, m.EventLog, lambda log: shell.push(LogLineScreen(shell, log.lines[0])))
        elif row := self.chosen:
            self._chosen, name = row.entrant, row.name
            shell.ask(GetTables(event, row.entrant), Tables, lambda it: self.open_card(name, it.tables[0]))
