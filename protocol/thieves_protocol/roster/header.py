"""Finding a roster's header beneath any title, and the delimiter between its cells."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ..errors import BadInput
from ..text import quoted
from .headings import Kind, key_of, kind_of
from .rows import ADDRESS, DELIMITERS, is_blank

_MOST_TITLE_LINES = 50
_MOST_HEADER_LINES = 10
_MOST_COLUMNS = 500
# "Player" is also a role in a row, and a phrase about names may be a title, so both yield to plainer words.
_DOUBT = {Kind.PLAYER: 1, Kind.USER: 1, Kind.LOOSE: 2}
_ALSO_NAMES = ("nick", "ime", "nimi", "meno", "alias", "user", "first", "last", "member", "attendee")


class Header(NamedTuple):
    line: int  # 0 for a table that has none, whose cells are then empty
    delimiter: str
    cells: list[str]
    doubt: int = 0


def find_header(lines: list[str], columns: Sequence[str], notes: list[str]) -> Header | None:
    """None for a bare list. Raises BadInput if one of the `columns` is not there."""
    rows = list(_first_rows(lines))
    named = [column for column in columns if not is_number(column)]
    if named:
        found = [row for row in rows if all(column_index(row.cells, column) is not None for column in named)]
    else:
        found = [it for row in rows if (it := _as_header(row, rows, lines))]
    header = min(found, key=lambda it: (it.doubt, _filled(it) < 2, it.line, -len(it.cells)), default=None)
    widest = max(rows, key=_filled, default=None)
    if named and not header:
        there = ", ".join(quoted(cell) for cell in widest.cells[:12] if cell) if widest else "nothing"
        raise BadInput(f"no column is headed {' and '.join(map(quoted, named))}: it has {there}")
    if columns and widest and not header and len(widest.cells) > 1:
        header = _unknown_header([row for row in rows if row.delimiter == widest.delimiter], notes)
    width = len(header.cells) if header else 1
    if beyond := [column for column in columns if is_number(column) and not 1 <= int(column) <= width]:
        raise BadInput(f"there is no column {beyond[0]}: it has {width}")
    if header and header.line:
        if rows[0].line < header.line:
            title = quoted(lines[rows[0].line - 1].strip(DELIMITERS))
            notes.append(f"what is above the header on line {header.line} is left out, from {title} on")
        if width == 1 and not named and key_of(header.cells[0]) != "name":
            notes.append(f"line {header.line} was read as a heading: {quoted(header.cells[0])}")
    return header


def first_cells(lines: list[str]) -> list[str]:
    """The first of the widest rows, which is likely to be the header."""
    widest = max(_first_rows(lines), key=_filled, default=None)
    return widest.cells if widest else []


def is_number(column: str) -> bool:
    return bool(re.fullmatch(r"[0-9]{1,3}", column))


def column_index(headings: list[str], column: str) -> int | None:
    """The column that someone means by this number or heading."""
    if is_number(column):
        return int(column) - 1
    if column in headings:
        return headings.index(column)
    key = key_of(column)
    return next((index for index, cell in enumerate(headings) if key and key_of(cell) == key), None)


def _first_rows(lines: list[str]) -> Iterator[Header]:
    """Each line that could be the header, split in each way that it could be."""
    filled = (number for number, line in enumerate(lines, 1) if not is_blank(line))
    for number in islice(filled, _MOST_TITLE_LINES):
        for delimiter in DELIMITERS:
            # A form's question can run over several lines of one quoted cell.
            rest = (f"{line}\n" for line in lines[number - 1 : number + _MOST_HEADER_LINES])
            try:
                cells = next(csv.reader(rest, delimiter=delimiter, skipinitialspace=True))
            except csv.Error:
                continue
            yield Header(number, delimiter, [cell.strip() for cell in cells[:_MOST_COLUMNS]])


def _filled(row: Header) -> int:
    return sum(map(bool, row.cells))


def _as_header(row: Header, rows: list[Header], lines: list[str]) -> Header | None:
    kinds = {cell: kind for cell in row.cells if cell and (kind := kind_of(cell))}
    if not kinds or any(ADDRESS.search(cell) for cell in row.cells):
        return None
    first = row.line == rows[0].line
    if _filled(row) == 1:
        [(cell, kind)] = kinds.items()
        if kind is Kind.LOOSE:
            likely = first and cell.endswith(("?", ":", "*"))
        elif key_of(cell) in _ALSO_NAMES:
            likely = first and kind in (Kind.NAME, Kind.PLAYER)
        elif first or "name" in key_of(cell):
            likely = True
        else:
            # Further down a bare list, "Player" is likelier to be somebody's name than a heading.
            likely = kind not in _DOUBT and is_blank(lines[row.line - 2])
            return row._replace(doubt=_DOUBT[Kind.LOOSE]) if likely else None
    else:
        others = [it for it in rows if it.delimiter == row.delimiter and it.cells != row.cells]
        likely = any(_heads_a_column(cell, kind, row, others) for cell, kind in kinds.items())
    return row._replace(doubt=min(_DOUBT.get(kind, 0) for kind in kinds.values())) if likely else None


def _heads_a_column(cell: str, kind: Kind, row: Header, others: list[Header]) -> bool:
    """Rather than being somebody's name or role in a row like the others."""
    column = row.cells.index(cell)
    if kind in _DOUBT and sum(it.cells[column : column + 1] == [cell] for it in others) > len(others) // 2:
        return False
    if kind is Kind.LOOSE or key_of(cell) in _ALSO_NAMES:
        in_table = [it.line for it in others if _filled(it) > 1]
        return 2 * len(in_table) >= len(others) and row.line - 1 not in in_table
    return True


def _unknown_header(rows: list[Header], notes: list[str]) -> Header:
    """The first row is a header if it has no number or address in a column where all other rows have one."""
    width = max(len(row.cells) for row in rows)
    first, *rest = [row for row in rows if _filled(row) > 1] or rows

    def is_data(row: Header, column: int) -> bool:
        return bool(re.search(r"[0-9@]", "".join(row.cells[column : column + 1])))

    if rest and any(not is_data(first, it) and all(is_data(row, it) for row in rest) for it in range(width)):
        notes.append(f"line {first.line} was read as the header")
        return first
    notes.append(
        f"line {rows[0].line} was read as a person: if it is the header, set {{column}} to its heading"
    )
    return Header(0, first.delimiter, [""] * width)
