"""CSV that a spreadsheet opens as it is, and in which nobody's text becomes a formula."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Sequence

Cell = str | int | float


def number(points: float) -> int | float:
    return int(points) if points == int(points) else points


def spell_csv(rows: Iterable[Sequence[Cell]], semicolons: bool = False) -> bytes:
    """The file starts with a byte-order mark, without which Excel would not read it as UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if semicolons else ",", quoting=csv.QUOTE_MINIMAL)
    writer.writerows([_cell(value, semicolons) for value in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _cell(value: Cell, decimal_comma: bool) -> str:
    if not isinstance(value, str):
        return str(number(value)).replace(".", "," if decimal_comma else ".")
    # A spreadsheet that splits on the other separator starts a new cell there, quoted or not.
    other = "," if decimal_comma else ";"
    return other.join("'" * _is_formula(part) + part for part in value.split(other))


def _is_formula(text: str) -> bool:
    return unicodedata.normalize("NFKC", text).lstrip(' "\u200c\u200d').startswith(("=", "+", "-", "@"))
