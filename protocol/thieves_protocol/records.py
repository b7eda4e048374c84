"""Records: one game as one JSON line. A replay file is a record for each player."""

import io
import json
import re
from collections.abc import Iterator

import msgspec
from msgspec import Struct

from .errors import BadInput
from .text import plain

RECORD_FORMAT = 1
MAX_RECORD_CHARACTERS = 1_000_000

_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"?')


class Record(Struct, kw_only=True, omit_defaults=True):
    """A deal, given as `number`, `seed`, or `columns` and `stock`, and the moves played on it."""

    format: int | None = None  # saved replays carry RECORD_FORMAT; a line without it is format 1
    game: str
    number: str | int | None = None
    seed: str | None = None
    columns: list[list[str]] | None = None
    hidden: list[int] | None = None
    stock: list[str] | None = None
    take_back: bool = False
    race: str = ""
    date: int = 0  # Unix seconds
    player: str = ""
    place: int = 0
    solution: bool = False  # the solver's winning line, not a player's
    moves: list[str] | None = None
    times: list[int] = []  # for each move, milliseconds on the race's clock


def spell_record(record: Record) -> str:
    return json.dumps(msgspec.to_builtins(record), separators=(",", ":"))


def parse_record(line: str) -> Record:
    """Raises BadInput."""
    if len(line) > MAX_RECORD_CHARACTERS:
        raise BadInput(f"a record has at most {MAX_RECORD_CHARACTERS:,} characters")
    try:
        fields = json.loads(line)
    except json.JSONDecodeError as error:
        where = f"the record's line {error.lineno}" if "\n" in line else f"character {error.pos + 1}"
        raise BadInput(f"not JSON: {error.msg} ({where})") from None
    except (ValueError, RecursionError):
        raise BadInput("not a record: a number is too long or the nesting too deep") from None
    version = fields.get("format") if isinstance(fields, dict) else None
    if isinstance(version, int) and version > RECORD_FORMAT:
        raise BadInput("this record comes from a newer Thieves: upgrade to open it")
    try:
        return msgspec.convert(fields, Record)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BadInput(f"not a record: {plain(str(error))}") from None


def record_lines(file: io.BufferedReader) -> Iterator[tuple[int, str]]:
    """Each record's text, with the number of its first line, as soon as it is complete.

    A record may be indented over several lines, alone or in a list. Reads UTF-8, or UTF-16 as Windows
    shells write it, with any line ending, and closes the file. Raises BadInput.
    """
    parts: list[str] = []
    first = depth = size = margin = 0
    for number, line in _lines(file):
        text, indent = line.strip(), len(line) - len(line.lstrip())
        if parts and text.startswith("{") and indent <= margin:
            # The record before this one was cut short, and must not swallow it.
            yield first, "\n".join(parts)
            parts = []
        if not parts:
            if text in ("", "[", "]"):
                continue
            first, depth, size, margin = number, 0, 0, indent
        parts.append(text)
        bare = _STRING.sub("", text)
        depth, size = depth + bare.count("{") - bare.count("}"), size + len(text) + 1
        if depth <= 0 or (len(parts) == 1 and not _is_unfinished(text)):
            yield first, "\n".join(parts).removesuffix(",")
            parts = []
        elif size > MAX_RECORD_CHARACTERS:
            raise _too_long(first)
    if parts:
        yield first, "\n".join(parts).rstrip()


def _is_unfinished(text: str) -> bool:
    """Whether it is good JSON as far as it goes, and stops too soon."""
    try:
        json.loads(text)
    except (ValueError, RecursionError) as error:
        return isinstance(error, json.JSONDecodeError) and error.pos == len(text)
    return False


def _too_long(number: int) -> BadInput:
    return BadInput(f"line {number}: a record has at most {MAX_RECORD_CHARACTERS:,} characters")


def _lines(file: io.BufferedReader) -> Iterator[tuple[int, str]]:
    with io.TextIOWrapper(file, json.detect_encoding(file.peek(4)), "replace") as text:
        for number, line in enumerate(iter(lambda: text.readline(MAX_RECORD_CHARACTERS + 2), ""), 1):
            if len(line.removesuffix("\n")) > MAX_RECORD_CHARACTERS:
                raise _too_long(number)
            # Files joined with `cat` keep their byte-order marks.
            yield number, line.replace("\ufeff", "")
