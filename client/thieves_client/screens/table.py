"""Draws any table or bracket, with a cursor."""

from collections.abc import Callable
from typing import NamedTuple

from thieves_protocol.messages.tables import Cell, Column, Row, Table
from thieves_protocol.text import plain

from .canvas import ACCENT, BOLD, FAINT, GOOD, PLAIN, Area, Canvas, cell_width, wrap
from .widgets import Picker, draw_score
from .words import day, time_of_day

_STYLES = {"strong": BOLD, "medal": BOLD, "good": GOOD, "live": ACCENT} | dict.fromkeys(
    ("faint", "day", "time"), FAINT
)
_GAP = 2
_LEAST_WORDS, _ROOMY_WORDS, _LEAST_BAR = 19, 30, 10
_STAGE_WIDTH, _BESIDE_A_NAME = 19, 7


class Placed(NamedTuple):
    x: int
    width: int
    cell: Cell
    right: bool = False
    about: str = ""


class TableView:
    """`pick` is called with a row's index on Enter or a click. In a bracket, the rows are its leaves."""

    def __init__(self, pick: Callable[[int], object] = lambda _: None, table: Table | None = None) -> None:
        self.picker = Picker(lambda: range(len(self.rows)), pick)
        self._width = 76
        self.show(table)

    def show(self, table: Table | None) -> None:
        """None is a table that has yet to come."""
        self.table = table or Table("", empty="One moment…")
        self.rows, self._lines = (_bracket if self.table.bracket else _columns)(self.table, self._width)

    def draw(self, canvas: Canvas, area: Area, me: str = "") -> None:
        if self._width != area.width - 2:
            self._width = area.width - 2
            self.show(self.table)
        if not self.rows:
            canvas.centre(area.y + min(area.height // 2, 3), self.table.empty, FAINT)
            return
        notes = wrap(self.table.note, self._width) if self.table.note else []
        if len(notes) > max(area.height - len(self.rows) - 2, 1):
            notes = []
        room = area.height - 1 - len(notes)
        shown = self.picker.rows(canvas, area.y + 1, area.x, area.width, room)
        for y, index, _ in [(area.y, -1, False), *shown]:
            for placed in self._lines[index + 1]:
                _draw_cell(canvas, y, area.x + 2 + placed.x, placed, bool(me) and placed.about == me)
        for y, note in enumerate(notes, area.y + 1 + min(len(shown) + 1, room)):
            canvas.put(y, area.x + 2, note, FAINT)


def draw_table(canvas: Canvas, area: Area, table: Table) -> None:
    """With no cursor, for a table that fits. Its rows are spaced out where there is room."""
    _, lines = (_bracket if table.bracket else _columns)(table, area.width)
    notes = wrap(table.note, area.width)
    step = 2 if not table.bracket and 2 * len(lines) <= area.height else 1
    for y, line in zip(range(area.y, area.y + area.height, step), lines, strict=False):
        for placed in line:
            _draw_cell(canvas, y, area.x + placed.x, placed, False)
    for y, note in zip(range(area.y + step * len(lines) + 1, area.y + area.height), notes, strict=False):
        canvas.put(y, area.x, note, FAINT)


def as_text(table: Table) -> str:
    """For a command to print. Words come last, so that no name can push the figures out of line."""
    kept = [(at, it) for at, it in enumerate(table.columns) if it.priority < 2]
    lines = []
    for cells in [list(map(_heading, table.columns)), *(row.cells for row in table.rows)]:
        figures = [cells[at].text.rjust(max(len(it.heading), 5)) for at, it in kept if it.right]
        words = [
            cells[at].text + f" ({cells[at].note})" * bool(cells[at].note) for at, it in kept if not it.right
        ]
        lines.append("  ".join([*figures, *map(plain, words)]))
    return "\n".join(lines) if table.rows else table.empty


def _words(cell: Cell) -> str:
    spell = {"day": day, "time": time_of_day}.get(cell.role)
    return spell(cell.value) if spell else cell.text


def _heading(column: Column) -> Cell:
    return Cell(day(column.day)[5:] if column.day else column.heading, "faint")


def _draw_cell(canvas: Canvas, y: int, x: int, placed: Placed, mine: bool) -> None:
    cell, width = placed.cell, placed.width
    style = ACCENT if mine and cell.role in ("name", "player") else _STYLES.get(cell.role, PLAIN)
    if cell.role == "bar":
        draw_score(canvas, y, x, width, cell.value, mine)
    elif placed.right:
        canvas.right(y, x + width, _words(cell), style)
    else:
        room = max(width - cell_width(cell.note) - 1, width // 2) if cell.note else width
        end = canvas.put(y, x, _words(cell), style, room) + bool(cell.text)
        canvas.put(y, end, cell.note, FAINT, x + width - end)


def _columns(table: Table, width: int) -> tuple[list[Row], list[list[Placed]]]:
    """The rows, and the lines that show them under a line of headings."""
    columns, rows = table.columns, [Row(list(map(_heading, table.columns))), *table.rows]
    bars = {at for row in rows for at, cell in enumerate(row.cells) if cell.role == "bar"}
    wishes, widths = {}, {}
    for at, column in enumerate(columns):
        cells = {row.cells[at] for row in rows}
        wish = max(
            cell_width(_words(it) + f" {it.note}" * bool(it.note and not column.right)) for it in cells
        )
        wishes[at], widths[at] = (width, _LEAST_BAR) if at in bars else (wish, min(wish, _LEAST_WORDS))

    def spare() -> int:
        return width + _GAP - sum(it + _GAP for it in widths.values())

    for at in sorted(widths, key=lambda at: -columns[at].priority):
        if columns[at].priority and spare() < 0:
            del widths[at]
    worded = [at for at in widths if not columns[at].right and at not in bars]
    for at in worded[-1:]:
        # With room for a note, the figures stay put when one comes or goes.
        wishes[at] = max(wishes[at], _ROOMY_WORDS)
    for at in [*worded, *bars.intersection(widths)]:
        widths[at] = min(wishes[at], widths[at] + spare())
    lines: list[list[Placed]] = [[] for _ in rows]
    x = 0
    for at, wide in widths.items():
        for line, row in zip(lines, rows, strict=True):
            line.append(Placed(x, wide, row.cells[at], columns[at].right, row.about))
        x += wide + _GAP
    return table.rows, lines


def _bracket(table: Table, width: int) -> tuple[list[Row], list[list[Placed]]]:
    """As `_columns`, for the latest stages that fit."""
    stages = [(it.title, [side for match in it.matches for side in match]) for it in table.bracket]
    winners = [Row([side.cells[0], Cell()]) for side in stages[-1][1] if side.cells[0].role == "good"]
    reached = max(at for at, (_, sides) in enumerate(stages) if at == 0 or any(it.about for it in sides))
    last = [("Winner", winners)] * (table.bracket[-1].title == "Final")
    wish = max(cell_width(side.cells[0].text) for side in stages[0][1]) + _BESIDE_A_NAME
    stage_width = max(min(width // len(stages + last), wish), _STAGE_WIDTH)
    fit, name_width = width // stage_width, stage_width - _BESIDE_A_NAME
    first = min(max(len(stages + last) - fit, 0), max(reached - 1, 0))
    rows = stages[first][1]
    lines: list[list[Placed]] = [[] for _ in range(len(rows) + 1)]

    def side_at(x: int, side: Row) -> list[Placed]:
        return [Placed(x, name_width, side.cells[0]), Placed(x + name_width, 4, side.cells[1], True)]

    for column, (title, sides) in enumerate((stages + last)[first : first + fit]):
        x, span = column * stage_width, 2**column
        lines[0].append(Placed(x, stage_width, Cell(title, "faint")))
        for index, side in enumerate(sides):
            y = 1 + index * span + (span - 1) // 2
            lines[y] += side_at(x, side)
            branch = "" if sides is winners else "╯" if index % 2 else "╮" + "│" * (span - 1)
            for line, piece in enumerate(branch, y):
                lines[line].append(Placed(x + stage_width - 2, 1, Cell(piece, "faint")))
    if third := table.third_place:
        x = (len(stages) - 1 - first) * stage_width
        lines += [[], [Placed(x, stage_width, Cell(third.title, "faint"))]]
        lines += [side_at(x, side) for side in third.matches[0]]
        rows = [*rows, Row([]), Row([]), *third.matches[0]]
    return rows, lines
