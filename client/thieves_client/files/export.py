"""An event's results as JSON for programs, and writing any export to a file."""

import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from thieves_protocol.files import replacing
from thieves_protocol.messages.events import LogLine, Mark, Report, RoundReport, Standings
from thieves_protocol.records import Record
from thieves_protocol.shuffle import commitment
from thieves_protocol.spreadsheets import number

_LARGEST_EXPORT = 256 * 1024 * 1024
# The CSV's heading must end as it was written: a sheet with a column of its owner's is no longer only ours.
_EXPORT = re.compile(
    r"\ufeffPlace[,;]Name[,;]Points[,;](Buchholz[,;])?Cards home[,;]Status([,;]Round \d+ [a-z ]+)*\r\n"
    r"|\ufeffPlace[,;]Name[,;]Points[,;]Events([,;]\"?\d{4}-\d\d-\d\d [^\r]*)?\r\n"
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


def _table(round: RoundReport, table: tuple[int, ...], names: Mapping[int, str]) -> dict[str, object]:
    results = [_result(names[player], round.marks[player]) for player in table] if round.marks else []
    return {"players": [names[player] for player in table], "results": results}


def _result(name: str, mark: Mark) -> dict[str, object]:
    return (
        {"name": name, "outcome": mark.outcome, "points": number(mark.points), "home": mark.home}
        | ({"place": mark.place} if mark.place else {"wins": mark.wins})
        | ({"corrected": True} if mark.corrected else {})
    )
