"""`replay`."""

import dataclasses
import re
from collections.abc import Awaitable, Callable
from pathlib import Path

import click

from thieves_protocol.errors import BadInput, ThievesError
from thieves_protocol.invites import RACE_ID
from thieves_protocol.links import replay_in
from thieves_protocol.messages.lobby import GetReplay, Replay
from thieves_protocol.records import Record, parse_record, record_lines, spell_record
from thieves_protocol.text import quoted

from ..client import Client
from ..screens.race.screen import RaceScreen
from ..screens.replay.screen import ReplayScreen
from .options import CommonOptions, common_options
from .run import fetch, show_after

_MOST_RECORDS = 1024


@click.command()
@click.argument("source", metavar="FILE-or-ID")
@click.option(
    "--save", metavar="FILE", type=click.Path(path_type=Path), help="Write it to a new file instead."
)
@common_options
def replay(common: CommonOptions, source: str, save: Path | None) -> None:
    """Step through a finished race. It takes a replay's link too. With --json, print its records."""
    client, saved, load = find_records(common, source)
    if not (common.json or save):
        show_after(common, client, load, lambda shell, records: ReplayScreen(shell, records, RaceScreen))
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
    if linked := replay_in(source):
        site, source = linked
        # Without its scheme, a LAN address is tried with TLS, so that my secret is not sent in clear.
        site = site.removeprefix("http://") if re.search(r":\d+$", site) else site
        common = dataclasses.replace(common, server=common.server or site)
    path, race = Path(source).expanduser(), source.strip().rstrip(".").lower()
    by_id = not path.exists() and RACE_ID.fullmatch(race)
    if not (by_id or path.exists()):
        raise BadInput(f"{quoted(source)} is neither a file nor a race's ID")
    saved = [] if by_id else _read_records(path)
    client = common.client(any_name=True) if by_id else Client(common.server, common.name)

    async def load(client: Client) -> list[Record]:
        return saved or (await client.ask(GetReplay(race), Replay)).records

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


COMMANDS = (replay,)
