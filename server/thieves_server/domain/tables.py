"""What tables are made of. Each column is given once, with its heading and the cell that it has in a row."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from thieves_protocol.messages.tables import Cell, CellRole, Column, Row, Table
from thieves_protocol.text import spell_points

T = TypeVar("T")
Field = tuple[Column, Callable[[T], Cell]]

BLANK = Cell()


def tabulate(
    title: str,
    items: Iterable[T],
    fields: list[Field[T]],
    empty: str,
    note: str = "",
    about: Callable[[T], str] = lambda _: "",
    race: Callable[[T], str] = lambda _: "",
) -> Table:
    rows = [Row([cell(it) for _, cell in fields], about(it), race(it)) for it in items]
    return Table(title, [column for column, _ in fields], rows, empty, note if rows else "")


def figures(
    heading: str, figure: Callable[[T], float | str | None], role: CellRole = "plain", priority: int = 0
) -> Field[T]:
    """A column that is set to the right. It is blank where `figure` gives None."""

    def cell(item: T) -> Cell:
        found = figure(item)
        return (
            BLANK if found is None else Cell(found if isinstance(found, str) else spell_points(found), role)
        )

    return Column(heading, True, priority), cell


def places(place: Callable[[T], int]) -> Field[T]:
    """A place of 0 is none."""

    def cell(item: T) -> Cell:
        number = place(item)
        return Cell(str(number), "medal" if number <= 3 else "faint") if number else BLANK

    return Column("Place", True), cell
