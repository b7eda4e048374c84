"""A roster with one name on each line, and perhaps an e-mail address beside it."""

import re
from itertools import pairwise, takewhile

from ..errors import BadInput
from ..text import quoted
from .headings import Kind, kind_of, words_of
from .rows import (
    ADDRESS,
    DELIMITERS,
    Listing,
    Person,
    footer_note,
    is_blank,
    is_footer,
    is_total,
    without_address,
)

_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_TITLE = re.compile(r"(list[ae]?|lijst|roster|club|klub|turnier|tourn\w+|torneo|20[0-9]{2})\b", re.IGNORECASE)
_SURE_TITLE = re.compile(r".*:|# .*|sep=")
_LIST_MARK = re.compile(r"(?:[0-9]{1,3}[.)]|[-*•])\s+")
# Between the recipients of a message, as they are copied from its "To" field.
_NEXT_RECIPIENT = re.compile(r"(?<=>)[,;] *")
_MOST_TITLES = 3
_ALSO_PEOPLE = ("first", "last", "nev", "ime", "nimi", "meno")

_Lines = list[tuple[int, str]]


def read_list(lines: list[str], header_line: int, notes: list[str]) -> Listing:
    """A line that looks like several cells is refused, unless all but one are addresses."""
    texts = [
        (number, text.strip(f"{DELIMITERS} \u00a0"))
        for number, line in enumerate(lines[header_line:], header_line + 1)
        for text in (_NEXT_RECIPIENT.split(line) if line.count("@") > 1 else [line])
        if not is_blank(text)
    ]
    _check_not_spaced(texts, bool(header_line))
    texts = _trim(texts, lines[header_line - 1] if header_line else "", notes)
    marked = all(_LIST_MARK.match(text) for _, text in texts)
    commas = sum("," in text and not _QUOTED.fullmatch(text) for _, text in texts)
    addresses = any(ADDRESS.search(text) for _, text in texts)
    # "Smith, John" among plain names is one of them. Among addresses, it may as well be two cells.
    lone_commas = not addresses and (header_line or 2 * commas <= len(texts))
    people = []
    for number, text in texts:
        address = " ".join(ADDRESS.findall(text))
        if address:
            whole = _QUOTED.fullmatch(text)
            text = without_address(whole[1] if whole else text) or text
        if in_quotes := _QUOTED.fullmatch(text):
            text = in_quotes[1].replace('""', '"')
        elif re.search(r"[\t;]|,\S" if lone_commas else r"[\t;,]", text):
            remedy = 'head their column "name", set {column}, or put quotes around a name that holds a comma'
            raise BadInput(f"line {number} has several cells, and no header says which are names: {remedy}")
        elif text.startswith('"') and text.count('"') % 2:
            raise BadInput(f"line {number}: a quotation mark is not closed: put each name on one line")
        elif marked:
            text = _LIST_MARK.sub("", text, count=1)
        people.append(Person(number, text, (address,) * addresses))
    numbers = [person.line for person in people if person.name.isdigit()]
    if not header_line and 2 * len(numbers) > len(people):
        raise BadInput(
            f'line {numbers[0]} is a number: if these are names, put the heading "name" above them'
        )
    if addresses:
        notes.append("the e-mail addresses are left out of the names")
    return Listing(people, ("Email",) * addresses)


def _check_not_spaced(texts: _Lines, headed: bool) -> None:
    """Nothing tells a space within a name from one between two columns. Raises BadInput."""
    remedy = "put a comma or a tab between the columns, or keep only the names"
    gapped = [number for number, text in texts if re.search(r"\w {3,}\w", text)]
    if len(gapped) > 1 and 2 * len(gapped) >= len(texts):
        raise BadInput(f"line {gapped[0]} has columns with only spaces between them: {remedy}")
    for at, (number, text) in enumerate([] if headed else texts[:_MOST_TITLES]):
        rows = [row for _, row in texts[at + 1 :]]
        wide = sum(len(row.split()) > 2 or bool(re.search(r"\s.*[\d@]", row[:200])) for row in rows)
        if _is_row_of_headings(text) and 2 * wide > len(rows):
            raise BadInput(f"line {number} has headings with only spaces between them: {remedy}")


def _is_row_of_headings(text: str) -> bool:
    words = words_of(text)
    kinds = [kind_of(word) for word in words if word not in _ALSO_PEOPLE]
    plain = len(words) > 1 and not re.search(rf"[\d@{DELIMITERS}]|:$|^# ", text)
    return plain and any(kind in (Kind.NAME, Kind.FIRST, Kind.LAST, Kind.FULL, Kind.PLAYER) for kind in kinds)


def _trim(texts: _Lines, heading: str, notes: list[str]) -> _Lines:
    """Without a title, a heading that is repeated on each page, and a footer."""
    heading = heading.strip(f"{DELIMITERS} ")
    texts = [(number, text) for number, text in texts if text != heading]
    titles = [] if heading else list(takewhile(lambda line: _SURE_TITLE.fullmatch(line[1]), texts))
    notes += [f"line {number} is left out as a title: {quoted(text)}" for number, text in titles]
    del texts[: len(titles)]
    if texts and not (heading or titles):
        number, first = texts[0]
        lacks_address = len(texts) > 2 and [line for line in texts if "@" not in line[1]] == texts[:1]
        if kind_of(first) or _TITLE.search(first) or _first_stands_apart(texts) or lacks_address:
            notes.append(f"line {number} was read as a name: if {quoted(first)} is a title, delete it")
    end = len(texts)
    while end and (is_footer(last := texts[end - 1][1].strip('"')) or (heading and is_total(last))):
        end -= 1
    notes += [footer_note(*line) for line in texts[end:]]
    if _first_stands_apart(texts[:end][::-1]):
        number, last = texts[end - 1]
        notes.append(f"line {number} was read as a name: if {quoted(last)} is a footer, delete it")
    return texts[:end]


def _first_stands_apart(texts: _Lines) -> bool:
    """Whether a blank line follows the first, though not every other."""
    gaps = [abs(one - other) > 1 for (one, _), (other, _) in pairwise(texts)]
    return bool(gaps) and gaps[0] and not all(gaps)
