"""The console's screens for the fields of an action that are not simply typed."""

from collections.abc import Callable, Sequence

from thieves_protocol.messages.actions import Field

from ..base import Choice, Screen, Shell
from ..canvas import ACCENT, BOLD, FAINT, GOOD, PLAIN, Canvas
from ..prompts import Question
from ..widgets import Picker, draw_frame, left_edge

# It is given values by field, and the screen to show again if they are refused.
Send = Callable[[dict[str, str], Screen | None], object]


class Settings(Screen):
    """Fields that all have values, of which one is changed at a time."""

    def __init__(self, shell: Shell, title: str, fields: Callable[[], Sequence[Field]], send: Send) -> None:
        super().__init__(shell)
        self._title, self._send = title, send
        self._picker = Picker(fields, self._change)

    def choices(self) -> list[Choice]:
        return [*self._picker.choices("change"), self.back()]

    def draw(self, canvas: Canvas) -> None:
        x = left_edge(canvas, 78)
        for y, field, here in self._picker.rows(canvas, 2, x, 78, canvas.height - 5):
            canvas.put(y, x + 2, field.label, ACCENT if here else PLAIN)
            canvas.put(y, x + 14, field.value, BOLD, 21)
            canvas.put(y, x + 36, field.help.partition(":")[0].rstrip("."), FAINT, 42)
        draw_frame(canvas, self, self._title)

    def _change(self, field: Field) -> None:
        if len(field.choices) == 2:
            self._send({field.name: field.choices[field.value == field.choices[0]]}, None)
            return
        question = f"{field.help} It is now {field.value}; Enter alone keeps that."
        asking: Screen = Question(
            self.shell, field.label, question, lambda it: it and self._send({field.name: it}, asking)
        )
        self.shell.push(asking)


class PickEntrants(Screen):
    """For a field of one entrant, or of tables. The list is fixed, so that no row moves under the cursor."""

    def __init__(
        self, shell: Shell, title: str, field: Field, names: list[str], picked: Callable[[str], object]
    ) -> None:
        super().__init__(shell)
        self._title, self._field, self._answer = title, field, self.closing(picked)
        self._picker = Picker(lambda: names, self._pick)
        self._tables: list[list[str]] = []

    def choices(self) -> list[Choice]:
        lines = "\n".join(name for table in self._tables for name in [*table, ""][:2])
        starting = [Choice("n", "start the round", lambda: self._answer(lines))] if lines else []
        does = "pick, or put back" if self._field.kind == "tables" else "pick"
        return [*starting, *self._picker.choices(does), self.back()]

    def draw(self, canvas: Canvas) -> None:
        x = left_edge(canvas)
        remarks = {
            name: f"plays {table[1 - side]}" if len(table) == 2 else "a bye, or pick an opponent"
            for table in self._tables
            for side, name in enumerate(table)
        }
        canvas.put(2, x + 2, self._field.help, FAINT, 74)
        for y, name, here in self._picker.rows(canvas, 4, x, 76, canvas.height - 7):
            canvas.put(y, x + 2, name, ACCENT if here else PLAIN, 32)
            canvas.put(y, x + 36, remarks.get(name, ""), GOOD, 40)
        draw_frame(canvas, self, self._title)

    def _pick(self, name: str) -> None:
        if self._field.kind == "entrant":
            self._answer(name)
        elif any(name in table for table in self._tables):
            self._tables = [table for table in self._tables if name not in table]
        elif self._tables and len(self._tables[-1]) == 1:
            self._tables[-1].append(name)
        else:
            self._tables.append([name])
