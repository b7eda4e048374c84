"""Reading a roster as people really save one: the column headed "name", or a bare list.

Where a file could mean two things it is refused, with the line, rather than guessed at.
"""

import codecs
import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from thieves_protocol.errors import BadInput
from thieves_protocol.messages.events import MOST_ENTRANTS
from thieves_protocol.text import clean_name, name_key, quoted

MAX_ROSTER_BYTES = 1024 * 1024

_DELIMITERS = "\t;,|"
_MOST_TITLE_LINES = 50
# In order of preference. Two headings together are the parts of one name.
_HEADINGS = (
    ("name",),
    *((word,) for word in ("names", "fullname", "playername", "playersname", "yourname", "displayname")),
    *((word,) for word in ("player", "players", "entrant", "entrants", "participant", "nickname")),
    ("firstname", "lastname"),
    ("firstname", "surname"),
    ("forename", "surname"),
    ("givenname", "familyname"),
    ("firstname",),
)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf")
# Byte-order marks, colours copied from a terminal, and a code fence copied from a chat.
_DECORATION = re.compile(r"\ufeff|\x1b\[[0-9;]*m|(?<![^\r\n])```\w*(?![^\r\n])")
_FOOTER = re.compile(r"(grand )?totals?(:.*| [0-9]+)?", re.IGNORECASE)
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_LIST_MARK = re.compile(r"(?:[0-9]{1,3}[.)]|[-*•])\s+")
# What a spreadsheet leaves in rows that were prepared and never filled in.
_FILLER = re.compile(r"[0-9.,]*|false", re.IGNORECASE)

Named = Iterator[tuple[int, str]]


class _Header(NamedTuple):
    preference: int
    line: int
    fewest_first: int  # minus the number of cells: the delimiter that splits it most is the file's
    delimiter: str
    cells: list[str]


def read_roster(data: bytes) -> list[str]:
    """The names, in the file's order. Raises BadInput."""
    lines = re.split(r"\r*\n|[\r\u2028]", _decode(data))
    header = min(_headers(lines), default=None)
    if header and len(header.cells) > 1:
        found = list(_column(lines, header))
    else:
        found = list(_bare_list(lines, header.line if header else 0))
    if header and found and _FOOTER.fullmatch(found[-1][1]):
        del found[-1]
    numbers = [line for line, text in found if text.isdigit()]
    if not header and 2 * len(numbers) > len(found):
        raise BadInput(
            f'line {numbers[0]} is a number: if these are names, put the heading "name" above them'
        )
    names: dict[str, tuple[int, str]] = {}
    for line, text in found:
        name = _name(line, text)
        if earlier := names.get(name_key(name)):
            twice = f"{quoted(name)} is on line {earlier[0]} too"
            raise BadInput(f"line {line}: {twice}: remove the duplicate, or tell them apart with an initial")
        if len(names) == MOST_ENTRANTS:
            raise BadInput(f"line {line}: an event takes at most {MOST_ENTRANTS} entrants")
        names[name_key(name)] = line, name
    if not names:
        raise BadInput("there are no names in it")
    return [name for _, name in names.values()]


def _decode(data: bytes) -> str:
    if len(data) > MAX_ROSTER_BYTES:
        raise BadInput(f"a roster has at most {MAX_ROSTER_BYTES // 1024:,} KiB")
    if data.startswith(_WORKBOOKS):
        raise BadInput("that is a workbook or a document: save it as CSV or as plain text")
    try:
        if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
            text = data.decode("utf-32")
        elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            text = data.decode("utf-16")
        elif data.count(0) * 10 > len(data) and b"\0\0\0" not in data:
            text = data.decode("utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le")
        else:
            # Each line is decoded alone, because lists are pasted together from several sources.
            text = "".join(map(_decode_line, data.replace(b"\0", b"").splitlines(keepends=True)))
    except UnicodeDecodeError:
        text = "\0"
    text = _DECORATION.sub("", text.rstrip("\x1a"))
    if re.search(r"[\0-\x08\x1a]", text):
        raise BadInput("that is not text in UTF-8, UTF-16 or Windows-1252: save it as CSV")
    return text


def _decode_line(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("cp1252")


def _heading(cell: str) -> str:
    return re.sub(r"\(.*?\)|[\W_]", "", name_key(cell[:60]))


def _headers(lines: list[str]) -> Iterator[_Header]:
    filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip(f'{_DELIMITERS}" ')]
    for index, (number, line) in enumerate(filled[:_MOST_TITLE_LINES]):
        for delimiter in _DELIMITERS:
            cells = [_heading(cell) for cell in line.split(delimiter)]
            for preference, words in enumerate(_HEADINGS):
                # Further down a bare list, "Player" is likelier to be somebody's name than a heading.
                if set(words) <= set(cells) and (len(cells) > 1 or index == 0 or "name" in words[0]):
                    yield _Header(preference, number, -len(cells), delimiter, cells)


def _column(lines: list[str], header: _Header) -> Named:
    rows = _rows(lines, header)
    headings = [_heading(cell) for cell in next(rows)[1]]
    words = _HEADINGS[header.preference]
    if any(headings.count(word) != 1 for word in words):
        raise BadInput(f"line {header.line}: exactly one column must be headed {quoted(words[0])}")
    columns = [headings.index(word) for word in words]
    for line, cells in rows:
        if [_heading(cell) for cell in cells] == headings or all(map(_FILLER.fullmatch, cells)):
            continue
        if any(cells[len(headings) :]):
            remedy = f"put quotes around any that holds {header.delimiter!r}"
            raise BadInput(f"line {line} has more cells than the header on line {header.line}: {remedy}")
        name = " ".join(cells[column] for column in columns if column < len(cells)).strip()
        if not name:
            raise BadInput(f"line {line} has no name in its {quoted(words[0])} column: add one, or delete it")
        yield line, name


def _rows(lines: list[str], header: _Header) -> Iterator[tuple[int, list[str]]]:
    """From the header on, each row's first line and its cells."""
    padding = re.compile(f'" +(?=[{header.delimiter}]|$)')
    rest = (padding.sub('"', line) + "\n" for line in lines[header.line - 1 :])
    reader = csv.reader(rest, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    line = header.line
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = header.line + reader.line_num
    except csv.Error:
        raise BadInput(
            f"line {line}: a quotation mark is not closed, or is in the middle of a cell"
        ) from None


def _bare_list(lines: list[str], header_line: int) -> Named:
    """Each line is a name. A line that looks like several cells is refused."""
    texts = [(number, line.strip(f"{_DELIMITERS} \u00a0")) for number, line in enumerate(lines, 1)]
    texts = [(number, text) for number, text in texts[header_line:] if text.strip(f'{_DELIMITERS}" ')]
    if texts and not header_line and texts[0][1].endswith(":"):
        del texts[0]
    marked = all(_LIST_MARK.match(text) for _, text in texts)
    commas = sum("," in text and not _QUOTED.fullmatch(text) for _, text in texts)
    # "Smith, John" among plain names is one of them.
    lone_commas = header_line or 2 * commas <= len(texts)
    for number, text in texts:
        if in_quotes := _QUOTED.fullmatch(text):
            text = in_quotes[1].replace('""', '"')
        elif re.search(r"[\t;]|,\S" if lone_commas else r"[\t;,]", text):
            remedy = 'head the column of names "name", or put quotes around a name that holds a comma'
            raise BadInput(f"line {number} has several cells, and no header says which is the name: {remedy}")
        elif marked:
            text = _LIST_MARK.sub("", text, count=1)
        yield number, text


def _name(line: int, text: str) -> str:
    try:
        # The apostrophe with which an export keeps a name from being taken for a formula.
        name = clean_name(re.sub(r"^'(?=[=+\-@])", "", text))
    except BadInput as error:
        raise BadInput(f"line {line}: {error}, and this is {quoted(text)}") from None
    if name_key(name).endswith("(bot)"):
        raise BadInput(f"line {line}: only a bot's name may end in (bot)")
    return name
