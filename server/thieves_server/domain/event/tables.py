"""The standings, the deal in play and the log, as tables. round_tables.py has the rest."""

from collections.abc import Sequence

from msgspec.structs import replace

from thieves_protocol.messages.events import LogLine, Standing, Standings
from thieves_protocol.messages.race import Racer
from thieves_protocol.messages.tables import Cell, Column, Table
from thieves_protocol.messages.windows import WindowRow

from ..tables import Field, figures, places, tabulate
from ..window.tables import THIS_DEAL, turn_word
from .audit_log import log_lines
from .facts import Renamed
from .formats import format_of
from .round_names import table_label
from .state import Event

STANDINGS, LOG = "Standings", "Log"
_EVENING_SECONDS = 6 * 3600


def titles(event: Event) -> list[str]:
    return [STANDINGS, THIS_DEAL, "Bracket" if format_of(event).eliminates else "Cross-table", LOG]


def standings_table(
    event: Event, standings: Standings, live: Sequence[Racer] = (), turns: Sequence[WindowRow] = ()
) -> Table:
    """`live` has the racers of the deal in play, and in a league `turns` has the open deal's players."""
    format, home = format_of(event), {it.name: it.home for it in live}
    doing = {it.name: status_word(it) for it in live} | {it.name: turn_word(it) for it in turns}
    attendance = {"in": "" if event.rounds else "checked in"}
    attendance |= {"expected": "absent", "out": ""} if standings.final else {"expected": "not here"}
    results = (it for round in event.rounds for it in (round.results or {}).values())
    corrected = {it.entrant for it in results if it.corrected}

    def player(it: Standing) -> Cell:
        remark = doing.get(it.name, attendance.get(it.attendance, it.attendance))
        return Cell(it.name, "name", remark or "corrected" * (it.entrant in corrected))

    fields: list[Field[Standing]] = [(Column("Player"), player)]
    if standings.rounds:
        fields.insert(0, places(lambda it: it.place))
        fields.append(figures("Points", lambda it: it.points if it.place else None, "strong"))
        if format.buchholz:
            fields.append(figures("Buchholz", lambda it: it.buchholz if it.place else None, "faint", 1))
        fields.append(figures("Home", lambda it: it.home if it.place else None, "faint", 1))
    if live:
        fields.append(figures("This deal", lambda it: home.get(it.name), "live"))
    empty = "Nobody has joined yet."
    return tabulate(STANDINGS, standings.rows, fields, empty, format.scoring, lambda it: it.name)


def live_table(event: Event, live: Sequence[Racer]) -> Table:
    fields: list[Field[Racer]] = [
        figures("Table", lambda it: table_label(event, len(event.rounds), it.table), "faint")
        if format_of(event).duels
        else figures("Place", lambda it: it.place, "faint"),
        (Column("Player"), lambda it: Cell(it.name, "name", ("• " * it.wins + status_word(it)).strip())),
        figures("Home", lambda it: it.home, "strong"),
        (Column(priority=1), lambda it: Cell(role="bar", value=it.home)),
        figures("Stock", lambda it: it.stock, "faint", 2),
    ]
    return tabulate(THIS_DEAL, live, fields, "No deal is being played.", about=lambda it: it.name)


def log_table(event: Event) -> Table:
    """Newest first."""
    fields: list[Field[LogLine]] = [
        (Column("Date"), lambda it: Cell(role="day", value=it.date)),
        (Column("Time"), lambda it: Cell(role="time", value=it.date)),
        (Column("By"), lambda it: Cell(it.by, "name")),
        (Column("What the organisers did"), lambda it: Cell(it.text)),
    ]
    lines = log_lines(event, 1, len(event.audit_log), scores=False)
    # The times of one evening need no dates.
    dated = not event.venue.one_sitting or (lines and lines[-1].date - event.plan.date > _EVENING_SECONDS)
    return tabulate(LOG, reversed(lines), fields[not dated :], "The organisers have done nothing yet.")


def link_profiles(event: Event, table: Table, server: str) -> Table:
    """Marks the names that lead to a profile. Only a change made by the `server` is an account's own."""
    by_people = (it.action for it in event.audit_log if it.by.name != server)
    changed = {it.name for it in by_people if isinstance(it, Renamed)}
    people = {it.name for it in event.entrants if it.player} - changed
    stages = [*table.bracket, *filter(None, [table.third_place])]
    for row in [*table.rows, *(side for it in stages for match in it.matches for side in match)]:
        if row.about in people:
            at = next((at for at, it in enumerate(row.cells) if it.role == "name"), 0)
            row.cells[at] = replace(row.cells[at], profile=True)
    return table


def status_word(racer: Racer) -> str:
    if racer.status in ("waiting", "ready", "racing"):
        return "away" if racer.away else ""
    return racer.status
