"""`thieves season`."""

from pathlib import Path

import click

from thieves_protocol.messages.evenings import GetSeason, ListSeasons, Season, Seasons
from thieves_protocol.messages.exports import Export, File, FileKind
from thieves_protocol.spreadsheets import number
from thieves_protocol.text import plain

from ..files.export import write
from ..json_mode.lines import pick
from ..model.zone import my_zone
from ..screens.season import NO_SEASONS, counting
from ..screens.table import as_text
from .group import thieves
from .options import CommonOptions, count, export_options
from .run import ask


@thieves.command()
@click.argument("words", nargs=-1, metavar="[SEASON]")
@click.option("--best", type=count, metavar="N", help="Count each player's best N events.")
@export_options
def season(
    common: CommonOptions,
    words: tuple[str, ...],
    best: int | None,
    kind: FileKind | None,
    output: Path | None,
) -> None:
    """Print a season's table. With no name, list the seasons."""
    client = common.client(any_name=True, event="")
    if (output and not kind) or (kind and common.json):
        raise click.UsageError("a file is one of --csv and --html")
    if words and kind:
        write(ask(client, Export(kind, "", " ".join(words), best or 0, my_zone()), File).content, output)
    elif words:
        _print_table(common, ask(client, GetSeason(" ".join(words), best or 0), Season))
    elif best or kind:
        raise click.UsageError("give a season's name: `thieves season` lists them")
    else:
        names = ask(client, ListSeasons(), Seasons).seasons
        common.report({"type": "seasons", "seasons": names}, *(names or [NO_SEASONS]))


def _print_table(common: CommonOptions, table: Season) -> None:
    assert table.table
    rows = [pick(it, "place name") | {"points": number(it.points), "each": it.each} for it in table.rows]
    about = {"type": "season", "season": table.season, "best": table.best or None, "events": table.events}
    text = f"{plain(table.season)}: {counting(table)}\n{as_text(table.table)}"
    common.report_laid_out(about | {"standings": rows}, text)
