"""An event's pages as rows of cells: standings, the deal in play, the cross-table, the bracket, the log."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from thieves_protocol.cards import DECK_SIZE
from thieves_protocol.formats import FORMATS
from thieves_protocol.messages.events import EventView, LogLine, Mark, Report, Standing, Standings
from thieves_protocol.messages.race import Racer
from thieves_protocol.text import spell_points

from ...model.rounds import round_opponents
from ..canvas import ACCENT, BOLD, FAINT, GOOD, PLAIN, WARNING, Canvas, Style
from ..words import status_word
from .words import attendance, time_of_day

_ROUND_WIDTH = 7
_SLOT_WIDTH = 19
_LETTERS = {"win": "W", "draw": "D", "loss": "L", "forfeit": "F", "absent": "A"}
_NO_TABLE = {"bye": "bye", "late": "late", "withdrawn": "wd", "absent": "abs", "forfeit": "ff", "out": ""}


class Cell(NamedTuple):
    x: int
    width: int
    text: str
    style: Style = PLAIN
    right: bool = False


class Sheet(NamedTuple):
    heading: list[Cell]
    length: int
    row: Callable[[int], list[Cell]]  # only the rows on screen are made
    entrants: Sequence[int | None] = ()  # whom each row is about
    empty: str = ""


def draw_cells(canvas: Canvas, y: int, x: int, cells: Sequence[Cell]) -> None:
    for cell in cells:
        if cell.right:
            canvas.right(y, x + cell.x + cell.width, cell.text, cell.style)
        else:
            canvas.put(y, x + cell.x, cell.text, cell.style, cell.width)


def figures(x: int, width: int, texts: Sequence[str], style: Style) -> list[Cell]:
    """Columns of one width, each aligned right."""
    return [Cell(x + index * width, width, text, style, True) for index, text in enumerate(texts)]


def standings_sheet(
    view: EventView,
    standings: Standings,
    live: Sequence[Racer],
    width: int,
    turns: Mapping[str, str] | None = None,
) -> Sheet:
    """In a league, `turns` says by name who has played the open deal."""
    buchholz, racers = FORMATS[view.format].buchholz, {racer.name: racer for racer in live}
    titles = ["points", *["Buchholz"] * buchholz, "home"] if view.round else []
    x = 5 + min(width - 49, 33)
    after = x + 9 * len(titles) + 3

    def row(index: int) -> list[Cell]:
        it = standings.rows[index]
        points, *ties = map(spell_points, [it.points, *[it.buchholz] * buchholz, it.home])
        cells = _who(view, it, x - 6, ranked=standings.rounds > 0)
        if titles and it.place:
            cells += figures(x, 9, [points], BOLD) + figures(x + 9, 9, ties, FAINT)
        if racer := racers.get(it.name):
            return [*cells, Cell(after, 3, str(racer.home), ACCENT, True), _status(after + 4, racer)]
        if turns and it.name in turns:
            return [*cells, Cell(after, 12, turns[it.name], FAINT)]
        if not view.round and it.attendance == "in":
            return [*cells, Cell(after, 12, "checked in", GOOD)]
        return [*cells, Cell(after, 12, attendance(it, standings), FAINT)]

    heading = [Cell(5, 10, "Player", FAINT), *figures(x, 9, titles, FAINT)]
    heading += [Cell(after, 10, "this deal", FAINT)] * bool(live or turns)
    entrants = [it.entrant for it in standings.rows]
    return Sheet(heading, len(entrants), row, entrants, "Nobody has joined yet.")


def live_sheet(view: EventView, standings: Standings, live: Sequence[Racer], width: int) -> Sheet:
    numbers = {row.name: row.entrant for row in standings.rows}
    duels, bar = FORMATS[view.format].duels, width - 48

    def row(index: int) -> list[Cell]:
        racer = live[index]
        opens_table = index == 0 or live[index - 1].table != racer.table
        first = str(racer.table + 1) * opens_table if duels else str(racer.place)
        filled = min(max(round(racer.home / DECK_SIZE * bar), racer.home > 0), bar)
        style = ACCENT if numbers.get(racer.name) == view.you else PLAIN
        return [
            Cell(0, 5, first, FAINT, True),
            Cell(7, 24, racer.name + " •" * racer.wins, style),
            Cell(31, 4, str(racer.home), BOLD, True),
            Cell(36, bar, "─" * bar, FAINT),
            Cell(36, bar, "━" * filled, ACCENT if racer.place == 1 else Style("clubs")),
            _status(37 + bar, racer),
        ]

    heading = [Cell(0, 5, "table" if duels else "place", FAINT), Cell(7, 10, "Player", FAINT)]
    entrants = [numbers.get(racer.name) for racer in live]
    return Sheet([*heading, Cell(31, 4, "home", FAINT)], len(live), row, entrants, "No deal is being played.")


def cross_table(report: Report, width: int) -> Sheet:
    """A column for each of the latest rounds. `W4` is a win against row 4."""
    rows = [row for row in report.standings.rows if row.place] if report.rounds else []
    lines = {row.entrant: line for line, row in enumerate(rows, 1)}
    rounds = list(enumerate(report.rounds, 1))[-((width - 32) // _ROUND_WIDTH) :]
    opponents = [round_opponents(it) if FORMATS[report.view.format].duels else {} for _, it in rounds]

    def row(index: int) -> list[Cell]:
        it = rows[index]
        marks = [
            _brief(round.marks.get(it.entrant), lines.get(opponent.get(it.entrant, -1)))
            for (_, round), opponent in zip(rounds, opponents, strict=True)
        ]
        cells = [Cell(0, 3, str(index + 1), FAINT, True), _who(report.view, it, 19, ranked=False)[-1]]
        return (
            cells + figures(25, 6, [spell_points(it.points)], BOLD) + figures(32, _ROUND_WIDTH, marks, PLAIN)
        )

    heading = [Cell(0, 3, "row", FAINT), Cell(5, 10, "Player", FAINT), *figures(25, 6, ["points"], FAINT)]
    heading += figures(32, _ROUND_WIDTH, [f"R{number}" for number, _ in rounds], FAINT)
    return Sheet(heading, len(rows), row, [it.entrant for it in rows], "No round has started yet.")


def bracket(report: Report, width: int) -> Sheet:
    """The latest rounds that fit, as a tree whose leaves are each a row."""
    names, rounds = {row.entrant: row.name for row in report.standings.rows}, report.rounds
    if not rounds:
        return Sheet([], 0, lambda _: [], (), "The bracket is drawn when the first round starts.")
    depth = len(rounds[0].tables).bit_length()
    first = min(max(depth + 1 - width // _SLOT_WIDTH, 0), len(rounds) - 1)
    tables = rounds[first].tables[: -1 if rounds[first].third_place else None]
    slots: list[int | None] = [(*table, None, None)[side] for table in tables for side in (0, 1)]
    rows: list[list[Cell]] = [[] for _ in slots]
    entrants, heading = slots, []
    for column, level in enumerate(range(first, min(depth + 1, first + width // _SLOT_WIDTH))):
        x, span = column * _SLOT_WIDTH, 2**column
        marks = rounds[level].marks if level < len(rounds) else {}
        heading.append(Cell(x, _SLOT_WIDTH, _stage(level, depth), FAINT))
        for index, player in enumerate(slots):
            y = index * span + (span - 1) // 2
            mark = None if player is None else marks.get(player)
            won = bool(mark and mark.points) or (level == depth and player is not None)
            name = ("bye" if level == 0 else "·") if player is None else names[player]
            rows[y].append(Cell(x, 13, name, GOOD if won else FAINT if mark or player is None else PLAIN))
            rows[y] += _score(report, mark, x, won)
            if level < depth:
                rows[y].append(Cell(x + 17, 1, "╯" if index % 2 else "╮", FAINT))
                for between in range(y + 1, y + span) if index % 2 == 0 else ():
                    rows[between].append(Cell(x + 17, 1, "│", FAINT))
        pairs = zip(slots[::2], slots[1::2], strict=False)
        slots = [next((it for it in pair if it in marks and marks[it].points), None) for pair in pairs]
    if (last := rounds[-1]).third_place:
        x = max(depth - 1 - first, 0) * _SLOT_WIDTH
        rows += [[], [Cell(x, _SLOT_WIDTH, "Third place", FAINT)]]
        entrants = [*entrants, None, None, *last.tables[-1]]
        for player in last.tables[-1]:
            mark = last.marks.get(player)
            won = bool(mark and mark.points)
            style = GOOD if won else FAINT if mark else PLAIN
            rows.append([Cell(x, 13, names[player], style), *_score(report, mark, x, won)])
    return Sheet(heading, len(rows), rows.__getitem__, entrants)


def log_sheet(lines: Sequence[LogLine], width: int) -> Sheet:
    """Newest first."""

    def row(index: int) -> list[Cell]:
        line = lines[-1 - index]
        time = time_of_day(line.date)
        x = len(time) + 2
        return [Cell(0, x, time, FAINT), Cell(x, width - x, f"{line.by} {line.text}")]

    heading = [Cell(0, width, "What the organisers have done. Enter shows the scores at that moment.", FAINT)]
    return Sheet(heading, len(lines), row, (), "The organisers have done nothing yet.")


def _who(view: EventView, row: Standing, width: int, ranked: bool) -> list[Cell]:
    style = ACCENT if row.entrant == view.you else PLAIN if row.attendance == "in" else FAINT
    return [Cell(0, 3, str(row.place or "") * ranked, FAINT, True), Cell(5, width, row.name, style)]


def _score(report: Report, mark: Mark | None, x: int, won: bool) -> list[Cell]:
    """What follows a name in the bracket."""
    if mark is None or mark.outcome == "bye":
        return []
    score = mark.wins if report.view.options.best_of > 1 else mark.home
    return [Cell(x + 13, 3, _NO_TABLE.get(mark.outcome, str(score)), BOLD if won else FAINT, True)]


def _status(x: int, racer: Racer) -> Cell:
    words = "" if racer.status in ("waiting", "ready") and not racer.away else status_word(racer)
    return Cell(x, 9, words, WARNING if words == "away" else FAINT)


def _brief(mark: Mark | None, opponent: int | None) -> str:
    if mark is None:
        return f"v{opponent}" if opponent else "·"
    words = _NO_TABLE.get(mark.outcome, spell_points(mark.points))
    return (f"{_LETTERS.get(mark.outcome, '')}{opponent}" if opponent else words) + "*" * mark.corrected


def _stage(level: int, depth: int) -> str:
    return {0: "Winner", 1: "Final", 2: "Semi-finals"}.get(depth - level, f"Round {level + 1}")
