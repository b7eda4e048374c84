"""An event's chat, which is open at check-in and between rounds."""

from collections.abc import Sequence

from thieves_protocol.messages.evenings import EventChat
from thieves_protocol.messages.tables import Cell, Column, Row, Table

from ..canvas import cell_width, wrap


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
