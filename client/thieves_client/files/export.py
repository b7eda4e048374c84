"""An event's results as CSV for a spreadsheet, and as JSON for programs."""

import csv
import io
import re
import sys
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import msgspec

from thieves_protocol.files import replacing
from thieves_protocol.formats import FORMATS
from thieves_protocol.messages.events import LogLine, Mark, Report, RoundReport, Standing, Standings
from thieves_protocol.records import Record
from thieves_protocol.shuffle import commitment

Cell = str | int | float

_LARGEST_EXPORT = 256 * 1024 * 1024
# The CSV's heading must end as it was written: a sheet with a column of its owner's is no longer only ours.
_EXPORT = re.compile(
    r"\ufeffPlace[,;]Name[,;]Points[,;](Buchholz[,;])?Cards home[,;]Status([,;]Round \d+ [a-z ]+)*\r\n"
    r'|\{"event": "\w+", "name": '
    r"|<!doctype html>\n.*Played with Thieves</footer>\n</body>\n</html>\n\Z",
    re.DOTALL,
)


def write(export: bytes, path: Path | None) -> None:
    """To a file, or else to standard output. It replaces only an earlier export. Raises ThievesError."""

    def is_earlier_export(old: Path) -> bool:
        content = old.read_bytes() if old.stat().st_size < _LARGEST_EXPORT else b"?"
        # A file of replays has no mark of its own, so it is replaced only if none of them is lost.
        same_games = set(content.splitlines()) <= set(export.splitlines())
        return same_games or bool(_EXPORT.match(content.decode(errors="replace")))

    if path is None or str(path) == "-":
        sys.stdout.buffer.write(export)
    else:
        with replacing(path, "an earlier export", is_earlier_export, secret=False) as file:
            file.write(export)


def number(points: float) -> int | float:
    return int(points) if points == int(points) else points


def standing_rows(standings: Standings) -> list[dict[str, object]]:
    return [
        {"place": row.place, "name": row.name, "points": number(row.points)}
        | {"buchholz": number(row.buchholz), "home": row.home, "status": row.attendance}
        | ({"bot": row.bot} if row.bot else {})
        for row in standings.rows
        if row.place
    ]


def log_entry(line: LogLine) -> dict[str, object]:
    return {"number": line.number, "date": line.date, "by": line.by, "text": line.text}


def as_json(report: Report, log: Sequence[LogLine], replays: Mapping[str, list[Record]]) -> dict[str, object]:
    view, names = report.view, {row.entrant: row.name for row in report.standings.rows}
    return {
        "event": view.event,
        "name": view.name,
        "format": view.format,
        "game": view.options.game,
        "final": report.standings.final,
        "standings": standing_rows(report.standings),
        "rounds": [
            [_table(round, table, names) for table in round.tables if table] for round in report.rounds
        ],
        "deals": [
            {"round": index, "game_number": deal.game_number, "race": deal.race, "void": deal.void}
            | ({"seed": deal.seed.hex(), "commitment": commitment(deal.seed).hex()} if deal.seed else {})
            | ({"number": deal.number} if deal.number else {})
            | {"replays": msgspec.to_builtins(replays.get(deal.race, []))}
            for index, round in enumerate(report.rounds, 1)
            for deal in round.deals
        ],
        "log": [
            log_entry(line)
            | {"points": {name: number(it) for name, it in line.points.items()}, "home": line.home}
            for line in log
        ],
    }


def as_csv(report: Report, semicolons: bool = False) -> bytes:
    """A row for each player: their standing, then each round."""
    format = FORMATS[report.view.format]
    rounds = [round for round in report.rounds if round.marks]
    per_round = ("opponent" if format.duels else "place", "result", "points", "cards home", "deal")
    header: list[Cell] = ["Place", "Name", "Points", *["Buchholz"] * format.buchholz, "Cards home", "Status"]
    header += [f"Round {index} {what}" for index in range(1, len(rounds) + 1) for what in per_round]
    names = {row.entrant: row.name for row in report.standings.rows}
    opponents = [round.opponents() for round in rounds]

    def cells(row: Standing) -> list[Cell]:
        found: list[Cell] = [
            row.place,
            row.name,
            row.points,
            *[row.buchholz] * format.buchholz,
            row.home,
            row.attendance,
        ]
        for round, opponent in zip(rounds, opponents, strict=True):
            mark = round.marks[row.entrant]
            against = names.get(opponent.get(row.entrant, -1), "") if format.duels else mark.place or ""
            result = mark.outcome + " (corrected)" * mark.corrected
            deals = " ".join(it.seed.hex() or it.number for it in round.deals if not it.void)
            found += [against, result, mark.points, mark.home, deals]
        return found

    return spell_csv([header, *(cells(row) for row in report.standings.rows if row.place)], semicolons)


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


def _table(round: RoundReport, table: tuple[int, ...], names: Mapping[int, str]) -> dict[str, object]:
    results = [_result(names[player], round.marks[player]) for player in table] if round.marks else []
    return {"players": [names[player] for player in table], "results": results}


def _result(name: str, mark: Mark) -> dict[str, object]:
    return (
        {"name": name, "outcome": mark.outcome, "points": number(mark.points), "home": mark.home}
        | ({"place": mark.place} if mark.place else {"wins": mark.wins})
        | ({"corrected": True} if mark.corrected else {})
    )
