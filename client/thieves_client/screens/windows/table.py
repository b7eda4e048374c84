"""A window's players, with their scores once I may see them."""

from thieves_protocol.cards import DECK_SIZE
from thieves_protocol.messages.windows import WindowRow, WindowView
from thieves_protocol.times import clock_face

from ..canvas import ACCENT, BOLD, FAINT, PLAIN, WARNING, Style
from ..events.sheets import Cell, Sheet
from ..words import ordinal
from .words import turn_word


def window_sheet(view: WindowView, width: int) -> Sheet:
    tables, bar = any(row.table for row in view.rows), width - 60
    x = 6 * tables

    def row(index: int) -> list[Cell]:
        it = view.rows[index]
        opens_table = tables and (index == 0 or view.rows[index - 1].table != it.table)
        style = WARNING._replace(bold=False) if it.turn == "waiting" else FAINT
        return [
            Cell(0, 5, str(it.table + 1) * opens_table, FAINT, True),
            Cell(x, 6, ordinal(it.place) if it.place else "", FAINT, True),
            Cell(x + 7, 28 - x, it.name, ACCENT if it.you else PLAIN),
            *(_score(it, bar) if it.place and it.turn == "played" else ()),
            Cell(width - 11 if view.scores else 36, 11, turn_word(it), style),
        ]

    heading = [Cell(0, 5, "table" * tables, FAINT), Cell(x + 7, 10, "Player", FAINT)]
    if view.scores:
        heading += [Cell(35, 4, "home", FAINT), Cell(40 + bar, 8, "at", FAINT, True)]
    hidden = "The day's table shows once your own game has ended." if not view.scores else ""
    return Sheet(heading, len(view.rows), row, (), hidden)


def _score(row: WindowRow, bar: int) -> list[Cell]:
    filled = min(max(round(row.home / DECK_SIZE * bar), row.home > 0), bar)
    return [
        Cell(35, 4, str(row.home), BOLD, True),
        Cell(40, bar, "─" * bar, FAINT),
        Cell(40, bar, "━" * filled, ACCENT if row.you else Style("clubs")),
        Cell(40 + bar, 8, clock_face(row.time) if row.home else "", FAINT, True),
    ]
