"""The console's screens for changing an event: its settings, and who meets whom."""

from collections.abc import Callable, Mapping
from functools import partial

from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.evenings import ChangeEntrant, PairByHand
from thieves_protocol.messages.events import Standing
from thieves_protocol.messages.race import Options
from thieves_protocol.times import spell_time

from ...model.event_settings import SETTINGS, Setting, edit_request
from ..base import Choice, Screen
from ..canvas import ACCENT, BOLD, FAINT, GOOD, PLAIN, Canvas
from ..prompts import Question
from ..widgets import Picker, draw_frame, left_edge
from ..windows.words import moment
from .pages import EventPages


class EventSettings(Screen):
    def __init__(self, pages: EventPages) -> None:
        super().__init__(pages.shell)
        self._pages = pages
        self._picker = Picker(lambda: len(SETTINGS), lambda index: self._change(SETTINGS[index]))

    def choices(self) -> list[Choice]:
        return [*self._picker.choices("change"), self.back()]

    def draw(self, canvas: Canvas) -> None:
        x = left_edge(canvas, 78)
        for y, index in self._picker.rows(canvas, 2, x, 78, canvas.height - 5):
            setting = SETTINGS[index]
            label = setting.flag.replace("-", " ").capitalize()
            canvas.put(y, x + 2, label, ACCENT if index == self._picker.index else PLAIN)
            canvas.put(y, x + 14, self._spelt(setting), BOLD, 21)
            canvas.put(y, x + 36, setting.about.partition(":")[0], FAINT, 42)
        draw_frame(canvas, self, self._pages.view.name, "settings")

    def _value(self, setting: Setting) -> object:
        view = self._pages.view
        if setting.field == "start":
            return view.starts_at and moment(view.starts_at)
        return getattr(view.options if setting.field in Options.__struct_fields__ else view, setting.field)

    def _spelt(self, setting: Setting) -> str:
        value = self._value(setting)
        if not setting.kind:
            return "yes" if value else "no"
        if setting.kind == "TIME" and isinstance(value, int):
            # A break or a countdown can be of no length, which is not the same as having none.
            return spell_time(value) if value or setting.field in ("break_time", "countdown") else "none"
        return str(value or "none")

    def _change(self, setting: Setting) -> None:
        def send(value: object) -> None:
            request = edit_request(self._pages.view, {setting.field: value})
            self.shell.ask(request, Reply, lambda _: self.shell.tell("Changed.", GOOD))

        if not setting.kind:
            send(not self._value(setting))
            return
        zone = f" in {self._pages.view.zone}" if setting.field == "start" and self._pages.view.zone else ""
        question = f"{setting.about}{zone}. It is now {self._spelt(setting)}; Enter alone keeps that."
        self.shell.push(
            Question(self.shell, "Settings", question, lambda it: send(setting.read(it)) if it else None)
        )


class _PickEntrants(Screen):
    """A list of entrants, each with a remark."""

    title = note = does = ""

    def __init__(self, pages: EventPages, among: Callable[[Standing], bool]) -> None:
        super().__init__(pages.shell)
        self.pages = pages
        # The list is fixed, so that no row moves under the cursor.
        self.rows = list(filter(among, pages.standings.rows))
        self.picker = Picker(lambda: len(self.rows), lambda index: self.pick(self.rows[index]))

    def pick(self, row: Standing) -> None:
        raise NotImplementedError

    def remarks(self) -> Mapping[int, str]:
        """By entrant."""
        raise NotImplementedError

    def choices(self) -> list[Choice]:
        return [*self.picker.choices(self.does), self.back()]

    def draw(self, canvas: Canvas) -> None:
        x, remarks = left_edge(canvas), self.remarks()
        canvas.put(2, x + 2, self.note, FAINT)
        for y, index in self.picker.rows(canvas, 4, x, 76, canvas.height - 7):
            row = self.rows[index]
            canvas.put(y, x + 2, row.name, ACCENT if index == self.picker.index else PLAIN, 32)
            canvas.put(y, x + 36, remarks.get(row.entrant, ""), GOOD, 40)
        draw_frame(canvas, self, self.pages.view.name, self.title)


class KeepApart(_PickEntrants):
    does = "keep apart, or let meet"

    def __init__(self, pages: EventPages, one: Standing) -> None:
        super().__init__(pages, lambda row: row.entrant != one.entrant)
        self._one = one
        self.title, self.note = "keeping apart", f"Whom is {one.name} not to meet?"

    def remarks(self) -> Mapping[int, str]:
        pairs = [pair for pair in self.pages.view.apart if self._one.entrant in pair]
        return {entrant: "kept apart" for pair in pairs for entrant in pair}

    def pick(self, row: Standing) -> None:
        request = partial(ChangeEntrant, self.pages.view.event, name=self._one.name, other=row.name)
        self.shell.send(request("let-meet" if row.entrant in self.remarks() else "keep-apart"))


class Pairing(_PickEntrants):
    does = "pick, or put back"
    note = "Pick two for each table. The format pairs everyone else."

    def __init__(self, pages: EventPages) -> None:
        super().__init__(pages, lambda row: row.attendance == "in")
        self._round = pages.view.round + 1
        self._tables: list[list[Standing]] = []
        self.title = f"pairing round {self._round}"

    def choices(self) -> list[Choice]:
        starting = [Choice("n", f"start round {self._round}", self._start)] if self._tables else []
        return [*starting, *super().choices()]

    def remarks(self) -> Mapping[int, str]:
        return {
            row.entrant: f"plays {table[1 - side].name}" if len(table) == 2 else "a bye, or pick an opponent"
            for table in self._tables
            for side, row in enumerate(table)
        }

    def pick(self, row: Standing) -> None:
        if row.entrant in self.remarks():
            self._tables = [table for table in self._tables if row not in table]
        elif self._tables and len(self._tables[-1]) == 1:
            self._tables[-1].append(row)
        else:
            self._tables.append([row])

    def _start(self) -> None:
        tables = [[row.name for row in table] for table in self._tables]
        self.shell.ask(PairByHand(self.pages.view.event, tables, self._round), Reply, lambda _: self.close())
