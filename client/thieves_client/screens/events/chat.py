"""An event's chat, which is open at check-in and between rounds."""

from collections.abc import Sequence

from thieves_protocol.messages.events import EventChat
from thieves_protocol.messages.tables import Cell, Column, Row, Table

from ..base import Screen
from ..canvas import Canvas, cell_width, wrap
from ..prompts import ChatLine
from ..widgets import draw_key_bar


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


class Talk(ChatLine):
    """A line to type, over the foot of an event's screen."""

    def __init__(self, under: Screen) -> None:
        super().__init__(under.shell, self.close, event=True)
        self._under = under

    def draw(self, canvas: Canvas) -> None:
        self._under.draw(canvas)
        canvas.on_click(0, 0, canvas.width, self.close, height=canvas.height)
        canvas.put(canvas.height - 1, 0, " " * canvas.width)
        self.draw_line(canvas, "Say: ")
        draw_key_bar(canvas, self.choices())
