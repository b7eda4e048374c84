"""A roster with several columns."""

import csv
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..errors import BadInput
from ..text import MAX_NAME, quoted
from .columns import Columns, choose_columns, stand_ins
from .header import Header, column_index
from .replies import Replies
from .rows import ADDRESS, Listing, Person, footer_note, is_footer, is_total

_MOST_ROWS = 5000
# What a spreadsheet leaves in rows that were prepared and never filled in, and the rule under a header.
_FILLER = re.compile(r"[0-9.,]*|false|[-=:+ ]{3,}", re.IGNORECASE)


class _Row(NamedTuple):
    line: int
    cells: list[str]  # at least one for each heading
    after_gap: bool

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def name(self, columns: Columns) -> str:
        return " ".join(self.cells[column] for column in columns if self.cells[column])


def read_table(lines: list[str], header: Header, given: Sequence[str], notes: list[str]) -> Listing:
    headings, rows = header.cells, list(_body(lines, header))
    columns = tuple(index for column in given if (index := column_index(headings, column)) is not None)
    spare: list[Columns] = []
    if not columns:
        sample = [row.cells for row in [row for row in rows if len(row.filled) > 1] or rows]
        columns, spare = choose_columns(header.line, headings, sample, notes), stand_ins(headings, sample)
    rows = _without_footer(rows, columns, notes)
    others = {
        column: heading or f"Column {column + 1}"
        for column, heading in enumerate(headings)
        if column not in columns and (heading or any(row.cells[column] for row in rows))
    }
    replies, people = Replies(others), []
    for row in rows:
        if any(row.cells[len(headings) :]):
            remedy = f"put quotes around any that holds {header.delimiter!r}"
            raise BadInput(f"line {row.line} has more cells than the header on line {header.line}: {remedy}")
        name = row.name(columns)
        if not name and (found := next(filter(row.name, spare), None)):
            name, source = row.name(found), " and ".join(quoted(headings[column]) for column in found)
            notes.append(f"line {row.line}: the name {quoted(name)} was read from {source}")
        declined, reply = replies.judge(row.cells)
        if reply:
            notes.append(
                f"line {row.line} is {'left out' if declined else 'kept'}: {quoted(name)} has {reply}"
            )
        if declined:
            continue
        if not name:
            where = quoted(headings[columns[0]] or str(columns[0] + 1))
            remedy = "add one, delete the line, or change {column}"
            raise BadInput(f"line {row.line} has no name in its {where} column: {remedy}")
        people.append(Person(row.line, name, tuple(row.cells[column] for column in others)))
    notes += replies.statuses([row.cells for row in rows], len(people))
    return Listing(people, tuple(others.values()))


def _body(lines: list[str], header: Header) -> Iterator[_Row]:
    """The rows that hold something, but for the header, which may be repeated on each page."""
    headings = [cell.casefold() for cell in header.cells]
    after_gap, count = False, 0
    for line, cells in _split(lines, header):
        if all(map(_FILLER.fullmatch, cells)):
            after_gap = True
        elif line != header.line and [cell.casefold() for cell in cells] != headings:
            if (count := count + 1) > _MOST_ROWS:
                raise BadInput(f"line {line}: a roster has at most {_MOST_ROWS:,} rows")
            yield _Row(line, cells + [""] * (len(headings) - len(cells)), after_gap)
            after_gap = False


def _split(lines: list[str], header: Header) -> Iterator[tuple[int, list[str]]]:
    """From the header on, each row's first line and its cells."""
    padding = re.compile(f'" +(?=[{header.delimiter}]|$)')
    line = first = max(header.line, 1)
    rest = (padding.sub('"', text) + "\n" for text in lines[first - 1 :])
    reader = csv.reader(rest, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = first + reader.line_num
    except csv.Error:
        raise BadInput(
            f"line {line}: a quotation mark is not closed, or is in the middle of a cell"
        ) from None


def _without_footer(rows: list[_Row], columns: Columns, notes: list[str]) -> list[_Row]:
    """A footer says that it is one, or stands apart from the table and holds nothing like a name."""

    def says_so(row: _Row) -> bool:
        name, first = row.name(columns), row.filled[0]
        if name and len(row.filled) > 1 and first != name:
            return is_total(name) or is_footer(name) or (is_total(first) and name.isdigit())
        return is_total(first) or is_footer(first)

    end = len(rows)
    while end and (says_so(rows[end - 1]) or len(rows[end - 1].filled) == 1):
        end -= 1
    kept, apart = rows[:end], False
    for row in rows[end:]:
        name, text = row.name(columns), " ".join(row.filled)
        apart = apart or (row.after_gap and end > 0)
        unlike_a_name = not name or ":" in name or len(name) > MAX_NAME
        if says_so(row) or (apart and unlike_a_name and not ADDRESS.fullmatch(text)):
            notes.append(footer_note(row.line, text))
            apart = True
            continue
        if apart and name:
            notes.append(f"line {row.line} was read as a name: if {quoted(name)} is a footer, delete it")
        kept.append(row)
    return kept
