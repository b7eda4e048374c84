"""An event's or a season's results as one web page, which runs nothing and fetches nothing."""

from collections.abc import Iterator
from html import escape
from importlib.resources import files
from math import ceil

from msgspec.structs import replace

from thieves_protocol.dates import local_day
from thieves_protocol.formats import FORMATS
from thieves_protocol.messages.evenings import Season
from thieves_protocol.messages.events import Report, Standing
from thieves_protocol.messages.tables import BracketStage, Cell, Column, Row, Table
from thieves_protocol.text import counted, plain, titled

# More would not fit the width of a sheet of paper, so a wide table is cut into several.
_MOST_OPTIONAL_COLUMNS = 10


def as_html(report: Report, tables: list[Table]) -> bytes:
    """Someone who was listed but never came is left out, since the page may be published."""
    view, rows = report.view, [row for row in report.standings.rows if row.place]
    verdict = view.headline.text if view.headline and report.standings.final else ""
    sections = "\n".join(_section(table, {row.name for row in rows}) for table in tables)
    return _page(
        view.name, _about(report, rows), verdict, sections if rows else "<p>Nobody has checked in.</p>"
    )


def season_as_html(season: Season, zone: str) -> bytes:
    assert season.table
    dated = [replace(it, heading=local_day(it.day, zone)) if it.day else it for it in season.table.columns]
    section = _section(replace(season.table, columns=dated), {row.name for row in season.rows})
    about = counted(len(season.events), "event") + f" · each player's best {season.best}" * bool(season.best)
    return _page(season.season, about, "", section or f"<p>{_text(season.table.empty)}</p>")


def _page(title: str, about: str, verdict: str, body: str) -> bytes:
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(plain(title))}</title>
<style>
{files(__package__).joinpath("html.css").read_text("utf-8")}</style>
</head>
<body>
<header>
<p class="about">{escape(plain(about))}</p>
<h1>{_text(title)}</h1>
<p class="winner">{escape(plain(verdict))}</p>
</header>
<main>
{body}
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
    parts = [titled(view.options.game), FORMATS[view.format]]
    parts += [f"best of {view.options.best_of}"] * (view.options.best_of > 1)
    parts += [counted(len(rows), "player"), "final results" if report.standings.final else progress]
    return " · ".join(parts)


def _section(table: Table, players: set[str]) -> str:
    title, rows = escape(plain(table.title)), [row for row in table.rows if row.about in players]
    region = f'role="region" aria-label="{title} table" tabindex="0"'
    if table.bracket:
        body = f'<div class="bracket" {region}>{"".join(_stage(it, "stage") for it in table.bracket)}</div>'
        body += _stage(table.third_place, "third") if table.third_place else ""
    elif rows:
        body = "".join(f'<div class="card" {region}>{_table(it, rows)}</div>' for it in _parts(table.columns))
    else:
        return ""
    return f'<section>\n<h2>{title}</h2>\n{body}\n<p class="key">{_text(table.note)}</p>\n</section>'


def _parts(columns: list[Column]) -> Iterator[dict[int, Column]]:
    """Each has the columns that always show, and its share of the others."""
    optional = [at for at, column in enumerate(columns) if column.priority]
    parts = ceil(len(optional) / _MOST_OPTIONAL_COLUMNS) or 1
    size = ceil(len(optional) / parts)
    for part in range(parts):
        share = optional[part * size :][:size]
        yield {at: column for at, column in enumerate(columns) if at in share or not column.priority}


def _table(columns: dict[int, Column], rows: list[Row]) -> str:
    head = "".join(f'<th scope="col" class="{_side(it)}">{_text(it.heading)}</th>' for it in columns.values())
    lines = ("".join(_cell(row.cells[at], column) for at, column in columns.items()) for row in rows)
    body = "".join(f"<tr>{line}</tr>\n" for line in lines)
    return f"<table>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{body}</tbody>\n</table>"


def _side(column: Column) -> str:
    return "figures" if column.right else "words"


def _cell(cell: Cell, column: Column) -> str:
    tag, scope = ("th", ' scope="row"') if cell.role in ("name", "player") else ("td", "")
    kind = f"medal place-{escape(cell.text)}" if cell.role == "medal" else cell.role
    tip = f' title="{escape(plain(cell.tip))}"' if cell.tip else ""
    content = (
        f'<span class="{kind}">{_text(cell.text)}</span>'
        + f" <small>{_text(cell.note)}</small>" * bool(cell.note)
    )
    return f'<{tag}{scope} class="{_side(column)}"{tip}>{content}</{tag}>'


def _stage(stage: BracketStage, kind: str) -> str:
    def side(row: Row) -> str:
        return f'<p class="{row.cells[0].role}">{"".join(_text(cell.text) for cell in row.cells)}</p>'

    matches = "\n".join(f'<li><div class="match">{"".join(map(side, it))}</div></li>' for it in stage.matches)
    return f'<div class="{kind}"><h3>{_text(stage.title)}</h3><ol>\n{matches}\n</ol></div>'
