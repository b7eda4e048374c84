"""Under `thieves event`: the ways into an event, which are its invites, its roster and personal codes."""

import asyncio
import sys

import click

from thieves_protocol.errors import Refusal
from thieves_protocol.messages import events as m
from thieves_protocol.spreadsheets import spell_csv
from thieves_protocol.text import plain

from ..client import Client
from ..json_mode.lines import emit
from ..json_mode.output import invite_line
from ..screens.events import when
from ..screens.events.words import event_offers
from ..screens.words import port_advice
from .entering import check_me_in, me_option
from .event_group import at_event, connected_command, event, player_argument, view_of
from .options import CommonOptions, sharing_options
from .printing import print_qr_code, remark, say
from .rosters import load_roster, roster_options

_ONLY_HERE = (
    "These work on this machine only. For other machines, add --lan or --internet to `thieves event invites`."
)


@connected_command
@sharing_options
async def invites(common: CommonOptions, client: Client, id: str) -> None:
    """Print an event's invites again."""
    view = await view_of(client, id)
    if not view.organiser:
        raise Refusal("not-allowed", "only this event's organiser can do that")
    await common.share(client, True)
    print_invites(common, client, view)


@connected_command
async def rotate(common: CommonOptions, client: Client, id: str) -> None:
    """Replace all of an event's invites, and print the new ones. Entrants stay in."""
    await client.send(m.RotateInvites(id))
    print_invites(common, client, await view_of(client, id))


@event.command()
@click.argument("words", nargs=-1, metavar="[ID] FILE")
@click.option("--check", is_flag=True, help="Only print the names that are read. It needs no ID or server.")
@click.option("--check-in", is_flag=True, help="Pair them even if they have not joined.")
@click.option("--csv", is_flag=True, help="Print the invites as CSV, for a mail merge.")
@roster_options
def roster(
    common: CommonOptions,
    words: tuple[str, ...],
    check: bool,
    check_in: bool,
    csv: bool,
    columns: tuple[str, ...],
    encoding: str,
) -> None:
    """List entrants from a file, and print each one's own invite.

    FILE is a list of names, or a table or workbook with a column of them; - is standard input.
    """
    if len(words) != 2 and not (check and len(words) == 1):
        raise click.UsageError("give an event's ID and a file, or --check and a file")
    names = load_roster(words[-1], columns, encoding).names
    if check:
        click.echo("\n".join(names))
    else:
        asyncio.run(_add_entrants(common, words[0], names, check_in, csv))


@event.command()
@click.argument("word", metavar="[ID]", default="")
@click.argument("player", metavar="[NAME]", required=False)
@me_option
def enter(common: CommonOptions, word: str, player: str | None, me: bool | None) -> None:
    """Check in to an event of my club; without an ID, to the next.

    With NAME, an organiser enters someone else, also late, and gets their invite.
    """
    if player is None:
        check_me_in(common, word, me)
    else:
        asyncio.run(_add_entrants(common, word, [player], check_in=True))


@connected_command
@player_argument
async def move_seat(common: CommonOptions, client: Client, id: str, player: str) -> None:
    """Print an invite that moves someone's seat to another laptop.

    That laptop signs in under another name. A club's member keeps theirs with `thieves club reset`.
    """
    _print_passes(common, client, await client.ask(m.MoveSeat(id, player), m.Passes))


async def _add_entrants(
    common: CommonOptions, word: str, names: list[str], check_in: bool, csv: bool = False
) -> None:
    async with at_event(common, word) as (client, id):
        _print_passes(common, client, await client.ask(m.AddEntrants(id, names, check_in), m.Passes), csv)


def _print_passes(common: CommonOptions, client: Client, passes: m.Passes, csv: bool = False) -> None:
    for it in passes.passes:
        if it.like:
            remark(f"{it.name} and {it.like} are two entrants: if they are one person, remove one")
    rows = [(it.name, client.invite(it.code), client.link(it.code)) for it in passes.passes]
    if csv:
        sys.stdout.buffer.write(spell_csv([("Name", "Invite", "Link"), *rows]))
        return
    for name, invite, link in rows:
        row = f"{plain(name)}\tthieves join {plain(invite)}\t{plain(link)}".rstrip()
        common.report_laid_out({"type": "entrant", "name": name, "join": invite, "link": link or None}, row)


def print_invites(common: CommonOptions, client: Client, view: m.EventView) -> None:
    if common.json:
        emit(
            invite_line(client, view.join, view.watch)
            | {"event": view.event, "organise": client.invite(view.organise)}
            | ({"starts_at": view.starts_at, "zone": view.zone} if view.starts_at else {})
        )
        return
    if client.is_local and client.welcome.address.trust == "certified" and not common.settings.ascii:
        print_qr_code(client.link(view.join))
    say(f"{view.name} has the ID {view.event}.")
    if view.starts_at and view.phase == "check-in":
        say(when.timetable(view))
    for offer in event_offers(view, client):
        click.echo("\n  ".join(plain(line) for line in offer if line))
    if client.public_port:
        say(port_advice(client.public_port))
    elif client.is_local and client.welcome.address.trust == "plain":
        say(_ONLY_HERE)
