"""An event's or a season's results as CSV."""

from thieves_protocol.dates import local_day
from thieves_protocol.messages.evenings import Season
from thieves_protocol.messages.events import Report, Standing
from thieves_protocol.spreadsheets import Cell, spell_csv

from ...domain.event.formats import FORMATS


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


def season_as_csv(season: Season, zone: str, semicolons: bool) -> bytes:
    """A row for each player: their total, then their points in each event."""
    dates = [f"{local_day(it.date, zone)} {it.name}" for it in season.events]
    rows: list[list[Cell]] = [["Place", "Name", "Points", "Events", *dates]]
    for it in season.rows:
        each: list[Cell] = ["" if points is None else points for points in it.each]
        rows.append([it.place, it.name, it.points, len(each) - each.count(""), *each])
    return spell_csv(rows, semicolons)
