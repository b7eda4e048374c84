"""What the player's screen, the console and the projector share: an event, and its pages to leaf through."""

from thieves_protocol.messages import evenings
from thieves_protocol.messages import events as m
from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.tables import GetTables, ShowTable, Table, Tables
from thieves_protocol.messages.windows import WindowView

from ..base import Choice, Screen
from ..canvas import Span
from ..table import TableView
from ..widgets import cycled, turn_choices
from .chat import chat_table
from .details import log_card

CHAT = "Chat"


class EventPages(Screen):
    """Push it once the client follows an event."""

    def open(self) -> None:
        assert self.shell.state.event
        self.view: m.EventView = self.shell.state.event
        self.page = self.view.tables[0]
        self.table = TableView(self._pick)
        self.chat_width = 76
        self._naming = False  # whether a ShowTable is on its way
        self._chosen: int | None = None
        self._outdated: Span | None = None  # what the status line said when the event last changed
        self.show_table()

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
    def chat(self) -> list[evenings.EventChat]:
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
        self.show_table()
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
            self.take_view(reply)
            self.name_table()
        elif isinstance(reply, Table | evenings.EventChat):
            self.show_table()

    def take_view(self, view: m.EventView) -> None:
        if view.revision != self.view.revision:
            self._outdated = self.shell.status
        self.view = view

    def tick(self) -> None:
        # Otherwise only a key clears the status line, and nobody presses one on a projector.
        if self.shell.status is self._outdated:
            self.shell.tell("")
        self.name_table()

    def open_card(self, name: str, card: Table) -> None:
        raise NotImplementedError

    def show_table(self) -> None:
        table = self.shell.state.latest(Table)
        if self.page == CHAT:
            self.table.show(chat_table(self.chat, self.chat_width))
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
            shell.ask(request, m.EventLog, lambda log: shell.push(log_card(shell, log.lines[0])))
        elif row := self.chosen:
            self._chosen, name = row.entrant, row.name
            shell.ask(GetTables(event, row.entrant), Tables, lambda it: self.open_card(name, it.tables[0]))
