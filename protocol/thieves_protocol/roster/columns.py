"""Choosing the columns of a table that make up a name."""

from collections.abc import Iterator

from ..errors import BadInput
from ..text import quoted
from .headings import Kind, key_of, kind_of, words_of
from .rows import without_address

# These come before all other headings, in this order.
_PREFERRED = (
    *("name", "names", "fullname", "playername", "playersname", "yourname", "displayname"),
    *("player", "players", "entrant", "entrants", "participant", "nickname"),
)
_PARTS = (Kind.FIRST, Kind.PARTICLE, Kind.LAST, Kind.SECOND_LAST)
_WHOLES = (Kind.NAME, Kind.FULL, Kind.PLAYER, Kind.FIRST, Kind.USER, Kind.LOOSE, Kind.LAST)

Columns = tuple[int, ...]


def choose_columns(line: int, headings: list[str], rows: list[list[str]], notes: list[str]) -> Columns:
    """The best headed choice that really holds names. `line` is the header's. Raises BadInput."""
    choices = list(dict.fromkeys(_choices(headings, rows)))
    if not choices:
        raise BadInput(f"line {line}: no heading says which column holds the names: set {{column}}")
    chosen = next((it for it in choices if _holds_names(it, rows)), choices[0])
    keys = list(map(key_of, headings))
    for column in chosen:
        if keys.count(keys[column]) > 1:
            remedy = "rename the others, or set {column} to its number"
            raise BadInput(f"line {line}: exactly one column must be headed {quoted(keys[column])}: {remedy}")
    if [keys[column] for column in chosen] != ["name"] or len(choices) > 1:
        source = " and ".join(quoted(headings[column]) for column in chosen)
        notes.append(f"the names were read from {source}; {{column}} overrides that")
    return chosen


def stand_ins(headings: list[str], rows: list[list[str]]) -> list[Columns]:
    """Where to look, best first, for the name of a row whose usual cells are empty."""
    sure = (*_PARTS, Kind.NAME, Kind.FULL)
    return [it for it in _choices(headings, rows) if all(kind_of(headings[column]) in sure for column in it)]


def _choices(headings: list[str], rows: list[list[str]]) -> Iterator[Columns]:
    """Best first."""
    kinds, keys = list(map(kind_of, headings)), list(map(key_of, headings))
    parts = {
        kind: column
        for column, kind in reversed(list(enumerate(kinds)))
        if kind in _PARTS and any(row[column] for row in rows)
    }
    if Kind.FIRST not in parts or Kind.LAST not in parts:
        # Without the other, "First" or "Last" is as likely to be a date or a result.
        parts = {kind: column for kind, column in parts.items() if keys[column] not in ("first", "last")}

    def in_order(parts: dict[Kind, int]) -> Columns:
        return tuple(parts[kind] for kind in _PARTS if kind in parts)

    def completed(column: int) -> Columns:
        """A plain "Name" is the surname beside first names, and the first name beside surnames."""
        if kinds[column] is Kind.NAME and (Kind.FIRST in parts) != (Kind.LAST in parts):
            there, missing = (Kind.FIRST, Kind.LAST) if Kind.FIRST in parts else (Kind.LAST, Kind.FIRST)
            if not _includes(column, parts[there], rows):
                return in_order(parts | {missing: column})
        return (column,)

    yield from (completed(keys.index(key)) for key in _PREFERRED if key in keys)
    if Kind.FIRST in parts and Kind.LAST in parts:
        yield in_order(parts)
    for whole in _WHOLES:
        yield from (completed(column) for column, kind in enumerate(kinds) if kind is whole)


def _includes(whole: int, part: int, rows: list[list[str]]) -> bool:
    """Whether one column mostly repeats the other already."""
    both = [row for row in rows if row[whole] and row[part]]
    return 2 * sum(set(words_of(row[part])) <= set(words_of(row[whole])) for row in both) >= max(len(both), 1)


def _holds_names(columns: Columns, rows: list[list[str]]) -> bool:
    """A form leaves "Name" empty for those who are not signed in, and "Player" may be a number."""
    texts = (without_address(" ".join(row[column] for column in columns)) for row in rows)
    return 2 * sum(any(map(str.isalpha, text)) and text != "anonymous" for text in texts) >= len(rows)
