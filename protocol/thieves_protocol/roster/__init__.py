"""Reading a roster as people really save one: a workbook, a table in text, or a bare list.

Every guess is put in the roster's notes. Where no guess would be safe, the file is refused, with the line.
A note or a refusal has `{column}` or `{encoding}` where a client puts its own name for that choice.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from ..errors import BadInput
from ..messages.club import MAX_ROSTER_BYTES as MAX_ROSTER_BYTES
from ..messages.events import MOST_ENTRANTS
from ..text import clean_name, likeness, name_key, plain, quoted
from .bare_list import read_list
from .header import find_header, first_cells
from .replies import is_marked
from .rows import ADDRESS, Listing, without_address
from .table import read_table
from .text import read_lines
from .workbook import is_workbook, read_sheets

_DATE_OR_PHONE = re.compile(r"\b\d{1,4}([-./])\d\d?\1\d{2,4}\b|(?<=\s)\+?\d(?:[- /]?\d){6}")


class Entry(NamedTuple):
    name: str
    others: tuple[str, ...]  # a cell for each of the roster's headings


class Roster(NamedTuple):
    entries: list[Entry]  # in the file's order
    headings: tuple[str, ...]  # of the columns that are not part of the name
    notes: list[str]  # what was guessed or left out, to be shown to whoever gave the file

    @property
    def names(self) -> list[str]:
        return [entry.name for entry in self.entries]

    @property
    def merge_headings(self) -> list[str]:
        """A mail merge finds a column by its heading, so each gets its own, beside those that we add."""
        taken, headings = {"name", "invite", "link"}, []
        for heading in self.headings:
            free, number = heading or "Column", 1
            while name_key(free) in taken:
                number += 1
                free = f"{heading or 'Column'} {number}"
            taken.add(name_key(free))
            headings.append(free)
        return headings


def read_roster(data: bytes, columns: Sequence[str] = (), encoding: str = "") -> Roster:
    """`columns` are the headings, or the numbers from 1, of the parts of a name. Raises BadInput."""
    notes: list[str] = []
    lines = _lines(data, columns, encoding, notes)
    header = find_header(lines, columns, notes)
    if header and len(header.cells) > 1:
        listing = read_table(lines, header, columns, notes)
    else:
        listing = read_list(lines, header.line if header else 0, notes)
    return Roster(_entries(listing, notes), tuple(map(plain, listing.headings)), notes)


def columns_of(data: bytes, encoding: str = "") -> list[str]:
    """The headings to choose from, also of a roster whose names cannot be read. Raises BadInput."""
    lines = _lines(data, (), encoding, [])
    header = find_header(lines, (), [])
    return list(map(plain, header.cells if header else first_cells(lines)))


def _lines(data: bytes, columns: Sequence[str], encoding: str, notes: list[str]) -> list[str]:
    if len(data) > MAX_ROSTER_BYTES:
        raise BadInput(f"a roster has at most {MAX_ROSTER_BYTES // 1024:,} KiB")
    if is_workbook(data):
        return _choose_sheet(read_sheets(data), columns, notes)
    return read_lines(data, encoding, notes)


def _choose_sheet(sheets: dict[str, list[str]], columns: Sequence[str], notes: list[str]) -> list[str]:
    """The first sheet with the clearest header."""

    def doubt(title: str) -> tuple[bool, int]:
        try:
            header = find_header(sheets[title], columns, [])
        except BadInput:
            return True, 1
        return (False, header.doubt) if header else (True, 0)

    if not sheets:
        return []
    title = min(sheets, key=doubt)
    if len(sheets) > 1:
        notes.append(f"of its {len(sheets)} sheets, only {quoted(title)} was read")
    return sheets[title]


def _entries(listing: Listing, notes: list[str]) -> list[Entry]:
    lines: dict[str, int] = {}
    alike: dict[str, int] = {}
    entries: list[Entry] = []
    for line, text, others in listing.people:
        name = _name(line, text, notes)
        if earlier := lines.get(name_key(name)):
            twice = f"{quoted(name)} is on line {earlier} too"
            raise BadInput(f"line {line}: {twice}: remove the duplicate, or tell them apart with an initial")
        if len(entries) == MOST_ENTRANTS:
            raise BadInput(f"line {line}: an event takes at most {MOST_ENTRANTS} entrants")
        if (first := min(alike.setdefault(key, line) for key in likeness(name))) != line:
            notes.append(f"line {line} is kept: {quoted(name)} could be taken for the name on line {first}")
        lines[name_key(name)] = line
        entries.append(Entry(name, tuple(map(plain, others))))
    if not entries:
        raise BadInput(
            "; ".join(["there are no names in it", *[it for it in notes if "left out" in it][-1:]])
        )
    return entries


def _name(line: int, text: str, notes: list[str]) -> str:
    if address := ADDRESS.search(text):
        text = without_address(text)
        if not text:
            raise BadInput(f"line {line}: {quoted(address[0])} is an address: put a name in its place")
        notes.append(f"line {line}: the address is left out of the name {quoted(text)}")
    if _DATE_OR_PHONE.search(text):
        remedy = "put a comma or a tab between the columns, under a heading for each"
        raise BadInput(f"line {line}: {quoted(text)} holds a date or a phone number: {remedy}")
    if is_marked(text[:200]):
        notes.append(f"line {line} is kept: {quoted(text)} seems to be marked as not coming, or not sure")
    if (mended := _mend(text)) != text:
        notes.append(f"line {line}: {quoted(text)} looks garbled, and was read as {quoted(mended)}")
    elif re.search(r"\ufffd|\?\w|\?\?", text):
        notes.append(f"line {line}: {quoted(text)} may have lost letters: save the file again as UTF-8")
    try:
        # The apostrophe with which an export keeps a name from being taken for a formula.
        name = clean_name(re.sub(r"^'(?=[=+\-@])", "", mended))
    except BadInput as error:
        raise BadInput(f"line {line}: {error}, and this is {quoted(text)}") from None
    if name_key(name).endswith("(bot)"):
        raise BadInput(f"line {line}: only a bot's name may end in (bot)")
    return name


def _mend(text: str) -> str:
    """Undo UTF-8's having been opened as Windows-1252 and saved again, which makes `JosÃ©` of `José`."""
    if re.search("[ÂÃÄÅÎÐÑâ]", text):
        with suppress(UnicodeError):
            data = b"".join(char.encode("latin-1" if char < "\u0100" else "cp1252") for char in text)
            return data.decode()
    return text
