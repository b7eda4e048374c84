"""Commands that work on a server's store, whether or not the server is running."""

import functools
import json
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import click

from thieves_protocol.address import Address
from thieves_protocol.errors import ThievesError
from thieves_protocol.files import replacing
from thieves_protocol.invites import Invite
from thieves_protocol.links import invite_link, site_of
from thieves_protocol.messages.session import Moderation
from thieves_protocol.times import SECOND, spell_time

from ..app.data_folder import DataFolder
from ..app.node import Node
from ..app.opening import open_known, run_on_folder, upgrade
from ..app.serving import INVITE_LABELS, invite_lines
from ..domain.shapes import recast
from ..runtime import logging
from ..runtime.config import Config
from ..runtime.context import Runtime
from ..service.accounts.server_key import ServerKey, is_own_key
from ..store import key_of, stored
from ..store.base import Store
from .options import store_options

_LONGEST_KEY = 4096
_ROLES = {label: (role,) for role, label in INVITE_LABELS.items()} | {"all": tuple(INVITE_LABELS)}
_ACTIONS: dict[Moderation, tuple[str, str]] = {
    "kick": ("Disconnect a player, who may come back.", "is disconnected"),
    "ban": ("Disconnect a player and keep their name out.", "is banned"),
    "unban": ("Lift a ban.", "may come back"),
    "mute": ("Stop a player's chat.", "is muted"),
    "unmute": ("Let a player chat again.", "may chat again"),
}


def _with_node(command: Callable[..., Awaitable[None]]) -> Callable[..., None]:
    """Passes the command a node that serves nobody. Data of an older format is upgraded first."""

    @store_options
    @functools.wraps(command)
    def run(config: Config, **given: Any) -> None:
        async def work(folder: DataFolder) -> None:
            await open_known(folder)
            await upgrade(folder)
            await command(Node(config, folder.store, Runtime()), **given)

        run_on_folder(config, work)

    return run


@click.command()
@_with_node
@click.option("--rotate", type=click.Choice(list(_ROLES), case_sensitive=False), help="Replace this invite.")
async def invites(node: Node, rotate: str | None) -> None:
    """Show a private server's invites. Players who used an old one stay; organisers need the new one.

    `--rotate all` replaces unfinished events' invites too, and those that members have yet to use.
    `--rotate organiser` replaces those events' organiser invites.
    """
    address, site = await _address(node.store)
    codes, _ = await node.invites.server_codes(_ROLES[rotate] if rotate else ())
    if rotate in ("organiser", "all"):
        await node.store.tick(0, 0)
        # The server's organisers have been shown every event's invites.
        await node.bans.replace_all_invites(organise_only=rotate == "organiser")
    lines = invite_lines(address, codes, site)
    if rotate == "all" and (count := await node.members.replace_unused_invites()):
        lines.append(f"Members' unused invites replaced: {count}. `thieves club add` shows the new ones.")
    click.echo("\n".join(lines))


@click.command()
@_with_node
@click.argument("name", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="One JSON line, for scripts.")
async def reset(node: Node, name: tuple[str, ...], as_json: bool) -> None:
    """Sign out all of a name's devices, and print an invite that gives it, with its history, to a new one."""
    logging.start("info")
    address, site = await _address(node.store)
    given = await node.members.reset(None, " ".join(name))
    invite = str(Invite(address, given.code))
    link = invite_link(site, invite)
    if as_json:
        fields = {"name": given.name, "invite": invite, "link": link or None}
        click.echo(json.dumps({"type": "reset", **fields, "seconds": given.lasts // SECOND}))
        return
    heading = f"{given.name} is signed out everywhere. This works once, within {spell_time(given.lasts)}:"
    ban = f"{given.name} is banned, so it works only after `thieves-server unban`." * given.banned
    click.echo("\n".join(filter(None, (heading, link, f"thieves join {invite}", ban))))


async def _address(store: Store) -> tuple[Address, str]:
    """The address that invites carry, and the site of their links."""
    if found := await stored.fetch(store, key_of.ADDRESS, stored.InviteAddress):
        address = recast(found, Address)
        # Format 1 stored no site.
        return address, found.site or site_of(address)
    raise ThievesError("this server has never run, so it has no address for its invites")


def _moderation(action: Moderation) -> click.Command:
    @click.command(action, help=_ACTIONS[action][0])
    @_with_node
    @click.argument("name", nargs=-1, required=True)
    async def moderate(node: Node, name: tuple[str, ...]) -> None:
        player = await node.sanctions.moderate(action, " ".join(name))
        click.echo(f"{player} {_ACTIONS[action][1]}.")

    return moderate


@click.command()
@_with_node
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
async def key(node: Node, file: Path) -> None:
    """Write the server's own key and certificate to FILE, for a proxy that ends TLS."""

    def is_a_servers_key(old: Path) -> bool:
        with old.open("rb") as opened:
            return is_own_key(opened.read(_LONGEST_KEY))

    pem = (await ServerKey.load(node.store)).pem
    with replacing(file, "a Thieves server's key", is_a_servers_key, secret=True) as written:
        written.write(pem)


COMMANDS = (invites, reset, *map(_moderation, _ACTIONS), key)
