"""`replay`."""

from collections.abc import Awaitable, Callable
from pathlib import Path

import click

from thieves_protocol.errors import BadInput, ThievesError
from thieves_protocol.links import RACE_PAGES, ReplayPlace, id_in, place_in
from thieves_protocol.messages.lobby import GetReplay, Replay
from thieves_protocol.records import Record, parse_record, record_lines, spell_record
from thieves_protocol.text import plain, quoted, suggestion

from ..client import Client
from ..json_mode.review_lines import print_review
from ..screens.base import Screen, Shell
from ..screens.replay.screen import ReplayScreen, record_of
from .group import thieves
from .options import CommonOptions
from .run import fetch, show_after
from .target import read_target

_MOST_RECORDS = 1024


@thieves.command()
@click.argument("source", metavar="FILE-or-ID")
@click.option(
    "--save", metavar="FILE", type=click.Path(path_type=Path), help="Write it to a new file instead."
)
@click.option("--review", is_flag=True, help="Review the game for lessons.")
@click.option(
    "--player", metavar="NAME", help="Whose game to show or review. The default is yours, or the best."
)
def replay(common: CommonOptions, source: str, save: Path | None, review: bool, player: str | None) -> None:
    """Step through a finished race. It takes a replay's link too. With --json, print its records."""
    if save and review:
        raise BadInput("--save writes the replay, not its review: use --review --json for that")
    if player and (save or common.json) and not review:
        raise BadInput("--player needs --review here: a replay is written with all its players")
    place = place_in(source) if id_in(source, RACE_PAGES) else ReplayPlace()
    player = player or place.player
    client, saved, load = find_records(common, source)

    async def load_and_choose(client: Client) -> tuple[list[Record], Record]:
        records = await load(client)
        chosen = record_of(records, player or client.name or "")
        if player and not chosen:
            others = suggestion(player, (plain(it.player) for it in records))
            raise BadInput(f"{quoted(player)} has no game in this replay{others}")
        return records, chosen or records[0]

    async def review_in_json(client: Client) -> None:
        await print_review(client, (await load_and_choose(client))[1])

    def screen(shell: Shell, loaded: tuple[list[Record], Record]) -> Screen:
        start = place._replace(player=loaded[1].player if player else "", review=review or place.review)
        return ReplayScreen(shell, loaded[0], start)

    if not (common.json or save):
        show_after(common, client, load_and_choose, screen)
        return
    if review:
        fetch(client, review_in_json)
        return
    text = "".join(f"{spell_record(record)}\n" for record in saved or fetch(client, load))
    if save is None:
        click.echo(text, nl=False)
        return
    with save.open("x", encoding="utf-8") as file:
        file.write(text)


def find_records(
    common: CommonOptions, source: str
) -> tuple[Client, list[Record], Callable[[Client], Awaitable[list[Record]]]]:
    """For a file, an ID or a link: the client to use, a file's records, and how to load them with it."""
    target, path = read_target(source, RACE_PAGES), Path(source).expanduser()
    saved = _read_records(path) if not target.site and path.exists() else []
    if not (saved or target.id):
        raise BadInput(f"{quoted(source)} is neither a file nor a race's ID")
    client = common.own_client() if saved else common.client(target, any_name=True, watching=True)

    async def load(client: Client) -> list[Record]:
        return saved or (await client.ask(GetReplay(target.id), Replay)).records

    return client, saved, load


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
