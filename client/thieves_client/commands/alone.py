"""`menu`, `solo`, `replay` and `settings`."""

import datetime
import secrets
from pathlib import Path

import click

from thieves_protocol.errors import BadInput, ThievesError
from thieves_protocol.invites import RACE_ID
from thieves_protocol.messages.lobby import GetReplay, ListRaces, Races, Replay
from thieves_protocol.messages.race import Options, Resume
from thieves_protocol.records import Record, parse_record, record_lines, spell_record
from thieves_protocol.shuffle import parse_deal_number
from thieves_protocol.text import plain, quoted

from ..client import Client
from ..home import config_folder
from ..screens.base import Screen, Shell
from ..screens.menu import Menu
from ..screens.race.practice import daily_deal, numbered, unfinished
from ..screens.race.screen import RaceScreen
from ..screens.replay.screen import ReplayScreen
from ..settings import FILE_NAME, spell_settings
from .options import Who, client_options, load_settings
from .racing import follow
from .show import fetch, show, show_after

_MOST_RECORDS = 1024


@click.command()
@client_options
def menu(who: Who) -> None:
    """Show the menu, as `thieves` alone does."""
    if who.json:
        raise BadInput("the menu has no --json: use host, race, join, quick, watch or solo")
    show(who, who.client(), Menu)


@click.command()
@click.option("--game", default="forty-thieves", show_default=True)
@click.option("--deal", metavar="N", help="A numbered deal, as in PySolFC.")
@click.option("--daily", is_flag=True, help="Today's deal, the same for everyone.")
@click.option("--winnable", is_flag=True, help="A deal that is proven winnable.")
@click.option("--take-back", is_flag=True, help="Cards may come back from home.")
@click.option(
    "--waste", type=click.Choice(["all", "top"], case_sensitive=False), help="How much of it shows."
)
@click.option("--new", is_flag=True, help="Deal afresh, even if I have a game to resume.")
@client_options
def solo(
    who: Who,
    game: str,
    deal: str | None,
    daily: bool,
    winnable: bool,
    take_back: bool,
    waste: str | None,
    new: bool,
) -> None:
    """Practise alone, or resume my unfinished game."""
    if (deal is not None) + daily + winnable > 1:
        raise BadInput("choose one of --deal, --daily and --winnable")
    if daily:
        deal = daily_deal(datetime.datetime.now(datetime.UTC).date().isoformat())
    options = Options(
        game=game,
        players=1,
        deal="" if deal is None else str(parse_deal_number(deal)),
        winnable=winnable,
        take_back=take_back,
        waste="top" if waste == "top" else "all",
    )
    resumed = False

    async def enter(client: Client) -> None:
        nonlocal resumed
        mine = [] if new else (await client.ask(ListRaces(mine=True), Races)).races
        if old := unfinished(mine, options):
            resumed = True
            await client.send(Resume(old.race))
        else:
            await client.open_race(numbered(options, secrets.token_bytes(8)))

    def screen(shell: Shell) -> Screen:
        if resumed:
            shell.tell(
                f"Your game is as you left it. {shell.settings.keys.shown('new_deal')} deals a new one."
            )
        return RaceScreen(shell)

    follow(who, Client(who.server, who.name), enter, screen=screen)


@click.command()
@click.argument("source", metavar="FILE-or-ID")
@click.option(
    "--save", metavar="FILE", type=click.Path(path_type=Path), help="Write it to a new file instead."
)
@client_options
def replay(who: Who, source: str, save: Path | None) -> None:
    """Step through a finished race. With --json, print its records."""
    path, race = Path(source).expanduser(), source.strip().rstrip(".").lower()
    by_id = not path.exists() and RACE_ID.fullmatch(race)
    if not (by_id or path.exists()):
        raise BadInput(f"{quoted(source)} is neither a file nor a race's ID")
    saved = [] if by_id else _read_records(path)
    client = who.client(any_name=True) if by_id else Client(who.server, who.name)

    async def load(client: Client) -> list[Record]:
        return saved or (await client.ask(GetReplay(race), Replay)).records

    if not (who.json or save):
        show_after(who, client, load, lambda shell, records: ReplayScreen(shell, records, RaceScreen))
        return
    text = "".join(f"{spell_record(record)}\n" for record in saved or fetch(client, load))
    if save is None:
        click.echo(text, nl=False)
        return
    with save.open("x", encoding="utf-8") as file:
        file.write(text)


@click.command()
def settings() -> None:
    """Check my settings file, and print the settings in force."""
    text = spell_settings(load_settings())
    click.echo(f"# {plain(str(config_folder() / FILE_NAME))}\n{text}")


def _read_records(path: Path) -> list[Record]:
    records: list[Record] = []
    with path.open("rb") as file:
        for number, line in record_lines(file):
            try:
                records.append(parse_record(line))
            except ThievesError as error:
                raise BadInput(f"{path}, line {number}: {error}") from None
            if len(records) > _MOST_RECORDS:
                raise BadInput(f"{path} has more than {_MOST_RECORDS} records, which is more than one race")
    if not records:
        raise BadInput(f"{path} has no records")
    return records


COMMANDS = (menu, solo, replay, settings)
