"""An event's chat, which is open at check-in and between rounds."""

from collections.abc import Sequence

from thieves_protocol.messages.evenings import EventChat
from thieves_protocol.messages.race import Say
from thieves_protocol.messages.tables import Cell, Column, Row, Table
from thieves_protocol.text import MAX_CHAT

from ..base import Choice, Screen
from ..canvas import ACCENT, Canvas, cell_width, wrap
from ..widgets import LineEditor, draw_key_bar


def chat_table(chat: Sequence[EventChat], width: int) -> Table:
    """Newest first. Names have a column of their own, so that no text can pass for someone else's line."""
    names = max((cell_width(said.name) for said in chat), default=0)
    rows = [
        Row([Cell(said.name * (index == 0), "live"), Cell(line)])
        for said in reversed(chat)
        for index, line in enumerate(wrap(said.text, max(width - max(names, 4) - 2, 19)))
    ]
    note = "Newest first. It is closed while a deal is being played."
    return Table("Chat", [Column("Name"), Column("Said")], rows, "There is no chat to show.", note)


class Talk(Screen):
    """A line to type, over the foot of an event's screen."""

    def __init__(self, under: Screen) -> None:
        super().__init__(under.shell)
        self._under, self._editor = under, LineEditor(MAX_CHAT)

    def choices(self) -> list[Choice]:
        return [Choice("enter", "send", self._send), Choice("esc", "cancel", self.close)]

    def press(self, key: str) -> None:
        (super().press if key in ("enter", "esc") else self._editor.press)(key)

    def paste(self, text: str) -> None:
        self._editor.paste(text)

    def draw(self, canvas: Canvas) -> None:
        self._under.draw(canvas)
        canvas.on_click(0, 0, canvas.width, self.close, height=canvas.height)
        y = canvas.height - 2
        for line in (y, y + 1):
            canvas.put(line, 0, " " * canvas.width)
        x = canvas.put(y, 1, "Say: ", ACCENT)
        self._editor.draw(canvas, y, x, canvas.width - x - 1)
        draw_key_bar(canvas, self.choices())

    def _send(self) -> None:
        if self._editor.text.strip():
            self.shell.send(Say(self._editor.text, event=True))
        self.close()
