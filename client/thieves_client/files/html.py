"""An event's results as one web page, which runs nothing and fetches nothing."""

from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files
from math import ceil

from thieves_protocol.formats import FORMATS
from thieves_protocol.messages.events import Mark, Report, RoundReport, Standing
from thieves_protocol.text import plain, spell_points

from ..model.rounds import round_opponents

# More would not fit the width of a sheet of paper, so a long event has several cross-tables.
_ROUNDS_IN_A_TABLE = 10
_MOST_WINNERS_NAMED = 3
_LETTERS = {"win": "W", "draw": "D", "loss": "L", "forfeit": "F", "absent": "A"}
_NO_SCORE = {"bye": "bye", "forfeit": "forfeit", "absent": "absent"}


def as_html(report: Report) -> bytes:
    view, format = report.view, FORMATS[report.view.format]
    rows = [row for row in report.standings.rows if row.place]
    rounds = ""
    if report.rounds:
        rounds = _bracket(report) if format.bracket else _cross_tables(report, rows)
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(plain(view.name))}</title>
<style>
{files(__package__).joinpath("html.css").read_text("utf-8")}</style>
</head>
<body>
<header>
<p class="about">{escape(plain(_about(report, rows)))}</p>
<h1>{_text(view.name)}</h1>
{_winners(report, rows)}
</header>
<main>
{_standings(report, rows) if rows else "<p>Nobody has checked in.</p>"}
{rounds}
</main>
<footer><span aria-hidden="true">♠ ♥ ♣ ♦</span> Played with Thieves</footer>
</body>
</html>
""".encode()


def _text(text: str) -> str:
    """Anyone's words. They are isolated, so that a right-to-left name moves nothing around it."""
    return f"<bdi>{escape(plain(text))}</bdi>"


def _about(report: Report, rows: list[Standing]) -> str:
    view, over = report.view, report.standings.rounds
    progress = f"after round {over} of {view.rounds}" if over else "no results yet"
    parts = [
        view.options.game.replace("-", " ").title().replace(" And ", " and "),
        FORMATS[view.format].title,
    ]
    parts += [f"best of {view.options.best_of}"] * (view.options.best_of > 1)
    parts += [
        f"{len(rows)} player{'s' * (len(rows) != 1)}",
        "final results" if report.standings.final else progress,
    ]
    return " · ".join(parts)


def _winners(report: Report, rows: list[Standing]) -> str:
    first = [_text(row.name) for row in rows if row.place == 1]
    if not (report.standings.final and report.standings.rounds and 0 < len(first) <= _MOST_WINNERS_NAMED):
        return ""
    verb = "wins" if len(first) == 1 else "share first place"
    return f'<p class="winner">{" and ".join(f"<strong>{name}</strong>" for name in first)} {verb}</p>'


def _table(title: str, headings: Iterable[str], rows: Iterable[str], kind: str) -> str:
    head = "".join(f'<th scope="col">{heading}</th>' for heading in headings)
    body = "\n".join(f"<tr>{row}</tr>" for row in rows)
    table = f'<table class="{kind}">\n<thead><tr>{head}</tr></thead>\n<tbody>\n{body}\n</tbody>\n</table>'
    return f'<div class="card" role="region" aria-label="{title}" tabindex="0">{table}</div>'


def _standings(report: Report, rows: list[Standing]) -> str:
    format, ranked = FORMATS[report.view.format], report.standings.rounds > 0

    def cells(row: Standing) -> str:
        medal = f' class="medal place-{row.place}"' if ranked and row.place <= 3 else ""
        remark = " <small>withdrawn</small>" * (row.attendance == "withdrawn")
        ties = [spell_points(row.buchholz)] * format.buchholz + [str(row.home)]
        return (
            f"<td><span{medal}>{row.place if ranked else ''}</span></td>"
            f'<th scope="row">{_text(row.name)}{remark}</th>'
            f'<td class="points">{spell_points(row.points)}</td>' + "".join(f"<td>{it}</td>" for it in ties)
        )

    headings = ["Place", "Player", "Points", *["Buchholz"] * format.buchholz, "Cards home"]
    table = _table("Standings table", headings, map(cells, rows), "standings")
    return f'<section>\n<h2>Standings</h2>\n{table}\n<p class="key">{escape(format.scoring)}</p>\n</section>'


def _cross_tables(report: Report, rows: list[Standing]) -> str:
    duels = FORMATS[report.view.format].duels
    lines = {row.entrant: (line, row.name) for line, row in enumerate(rows, 1)}
    opponents = [round_opponents(round) if duels else {} for round in report.rounds]

    def cells(row: Standing, indexes: range) -> str:
        results = "".join(
            _result(report.rounds[it].marks.get(row.entrant), lines.get(opponents[it].get(row.entrant, -1)))
            for it in indexes
        )
        who = f'<td>{lines[row.entrant][0]}</td><th scope="row">{_text(row.name)}</th>'
        return f'{who}{results}<td class="points">{spell_points(row.points)}</td>'

    tables, count = [], len(report.rounds)
    width = ceil(count / ceil(count / _ROUNDS_IN_A_TABLE))
    for first in range(0, count, width):
        indexes = range(first, min(first + width, count))
        headings = ["Row", "Player", *(f"R{index + 1}" for index in indexes), "Points"]
        title = f"Rounds from {first + 1}"
        tables.append(_table(title, headings, (cells(row, indexes) for row in rows), "cross"))
    key = "Each round shows its points, and beneath them the cards home."
    if duels:
        key = (
            "W4 is a win against row 4, and D, L, F and A are a draw, a loss, a forfeit and an absence."
            " Beneath each are the cards home."
        ) + " v4 is still being played." * (not report.rounds[-1].marks)
    return f"<section>\n<h2>Cross-table</h2>\n{''.join(tables)}\n{_key(report, key)}\n</section>"


def _result(mark: Mark | None, opponent: tuple[int, str] | None) -> str:
    against = f' title="against {escape(plain(opponent[1]))}"' if opponent else ""
    if mark is None:
        return f"<td{against}>{f'v{opponent[0]}' if opponent else '·'}</td>"
    if opponent:
        words = f"{_LETTERS.get(mark.outcome, '')}{opponent[0]}"
    elif mark.outcome == "played" or mark.corrected:
        words = spell_points(mark.points)
    else:
        words = _NO_SCORE.get(mark.outcome, "–")
    home = f"<small>{mark.home}</small>" * (mark.outcome in ("win", "draw", "loss", "played"))
    kind = "first" if mark.place == 1 and mark.points else mark.outcome
    return f'<td class="{kind}"{against}><span>{words}{"*" * mark.corrected}</span>{home}</td>'


def _key(report: Report, words: str) -> str:
    corrected = any(mark.corrected for round in report.rounds for mark in round.marks.values())
    return f'<p class="key">{words}{" * marks a result that an organiser corrected." * corrected}</p>'


def _bracket(report: Report) -> str:
    names = {row.entrant: row.name for row in report.standings.rows}
    by_games = report.view.options.best_of > 1

    def side(player: int, mark: Mark | None) -> str:
        score = ""
        if mark and mark.outcome != "bye":
            score = _NO_SCORE.get(mark.outcome, str(mark.wins if by_games else mark.home))
            score += "*" * mark.corrected
        kind = "" if mark is None else "won" if _goes_on(mark) else "lost"
        return f'<p class="{kind}">{_text(names[player])}<span>{score}</span></p>'

    def match(table: tuple[int, ...], round: RoundReport) -> str:
        sides = [side(player, round.marks.get(player)) for player in table]
        nobody = "bye" if len(table) == 1 and round.deals else "–"
        sides += [f'<p class="lost">{nobody}</p>'] * (2 - len(table))
        return f'<li><div class="match">{"".join(sides)}</div></li>'

    stages, third = [], ""
    for number, round in enumerate(_whole_bracket(report), 1):
        tables = _in_tree(round)
        if round.third_place:
            third = f'<div class="third"><h3>Third place</h3><ol>{match(round.tables[-1], round)}</ol></div>'
        title = {1: "Final", 2: "Semi-finals", 4: "Quarter-finals"}.get(len(tables), f"Round {number}")
        matches = "\n".join(match(table, round) for table in tables)
        stages.append(f'<div class="stage"><h3>{title}</h3><ol>\n{matches}\n</ol></div>')
    key = _key(report, f"The figures are {'games won' if by_games else 'cards home'}.")
    tree = f'<div class="bracket" role="region" aria-label="Matches" tabindex="0">{"".join(stages)}</div>'
    return f"<section>\n<h2>Bracket</h2>\n{tree}{third}\n{key}\n</section>"


def _whole_bracket(report: Report) -> Iterator[RoundReport]:
    """The rounds so far, and while the event goes on, those to come with whoever has reached them."""
    yield from report.rounds
    for round in report.rounds[-1:]:
        while len(tables := _in_tree(round)) > 1 and not report.standings.final:
            through = {player for player, mark in round.marks.items() if _goes_on(mark)}
            feeding = zip(tables[::2], tables[1::2], strict=False)
            round = RoundReport(
                tables=[tuple(it for it in upper + lower if it in through) for upper, lower in feeding],
                deals=[],
            )
            yield round


def _in_tree(round: RoundReport) -> list[tuple[int, ...]]:
    return round.tables[:-1] if round.third_place else round.tables


def _goes_on(mark: Mark) -> bool:
    return mark.outcome in ("win", "bye")
