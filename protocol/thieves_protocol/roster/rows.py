"""What tables and bare lists share: the rows that they yield, addresses, and the lines at their foot."""

import re
from typing import NamedTuple

from ..text import quoted

DELIMITERS = "\t;,|"
# The bounds keep a search quick in a line of any length.
ADDRESS = re.compile(r"(?<![\w.+'-])[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")

_TOTAL = "(grand |sub)?totals?|totaal|totale|totalt|summe|gesamt|insgesamt|anzahl|razem|celkem|összesen|итого"
_PEOPLE = (
    "players|entrants|participants|members|attendees|people|names|rows|records|responses|entries|teilnehmer"
    "|spieler|mitglieder|joueurs|inscrits|membres|jugadores|participantes|giocatori|iscritti|deelnemers"
)
_MADE = (
    "exported|generated|printed|created|updated|last updated?|downloaded|powered|erstellt|exportiert|gedruckt"
    "|exporté|généré|imprimé|generado|exportado|generato|page|seite|página|pagina"
)
_FOOTER = re.compile(
    rf"({_TOTAL}|count|sum|summa|suma|stand|source|notes?|{_PEOPLE})( \w+)? ?:.*"
    rf"|({_TOTAL})( \w+)? [0-9]+( \w+)?|\(?[0-9]+ ({_PEOPLE})\b.*"
    rf"|({_MADE})(:| (on|by|from|at|with|am|von|mit|le|par|el|por|il)\b| [0-9]).*|.*(https?://|\bwww\.|©).*",
    re.IGNORECASE,
)


class Person(NamedTuple):
    line: int
    name: str  # as it is written
    others: tuple[str, ...]


class Listing(NamedTuple):
    people: list[Person]
    headings: tuple[str, ...]


def is_blank(line: str) -> bool:
    return not line.strip(f'{DELIMITERS}" \u00a0')


def is_total(text: str) -> bool:
    return bool(re.fullmatch(_TOTAL, text, re.IGNORECASE))


def is_footer(text: str) -> bool:
    """Whether this is what a program or a person writes beneath a list, and could hardly be a name."""
    return bool(_FOOTER.fullmatch(text[:200]))


def footer_note(line: int, text: str) -> str:
    return f"line {line} is left out as a footer: {quoted(text)}"


def without_address(text: str) -> str:
    """What is left of `Ana <ana@example.org>` and the like."""
    marked = ADDRESS.sub("\0", text.replace("mailto:", ""))
    return re.sub(r"""(?:" ?|[<(\[])?\0[>)\]"]?""", "", marked).strip(f"{DELIMITERS} :-–—\u00a0")
