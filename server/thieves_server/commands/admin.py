"""Commands that work on a server's store, whether or not the server is running."""

import json
from pathlib import Path

import click

from thieves_protocol.address import Address
from thieves_protocol.errors import ThievesError
from thieves_protocol.files import replacing
from thieves_protocol.invites import Invite
from thieves_protocol.links import invite_link, site_of
from thieves_protocol.messages.session import Moderation, Role
from thieves_protocol.times import SECOND, spell_time

from ..domain.shapes import recast
from ..runtime import logging
from ..runtime.config import Config
from ..runtime.context import Runtime
from ..service.accounts.club_log import ClubLog
from ..service.accounts.invites import INVITED_ROLES
from ..service.accounts.sanctions import Sanctions
from ..store import key_of, stored
from ..store.base import Store
from .options import store_options
from .stores import with_store

_LONGEST_KEY = 4096
_ROLES: dict[str, tuple[Role, ...]] = {
    "player": ("player",),
    "watch": ("watcher",),
    "organiser": ("organiser",),
    "all": INVITED_ROLES,
}
_ACTIONS: dict[Moderation, tuple[str, str]] = {
    "kick": ("Disconnect a player, who may come back.", "is disconnected"),
    "ban": ("Disconnect a player and keep their name out.", "is banned"),
    "unban": ("Lift a ban.", "may come back"),
    "mute": ("Stop a player's chat.", "is muted"),
    "unmute": ("Let a player chat again.", "may chat again"),
}


@click.command()
@store_options
@click.option("--rotate", type=click.Choice(list(_ROLES), case_sensitive=False), help="Replace this invite.")
def invites(config: Config, rotate: str | None) -> None:
    """Show a private server's invites. Players who used an old one stay; organisers need the new one.

    `--rotate all` replaces unfinished events' invites too, and those that members have yet to use.
    `--rotate organiser` replaces those events' organiser invites.
    """
    from ..app.node import Node
    from ..app.serving import invite_lines

    async def show(store: Store) -> list[str]:
        address, site = await _address(store)
        node = Node(config, store, Runtime())
        codes, _ = await node.invites.server_codes(_ROLES[rotate] if rotate else ())
        if rotate in ("organiser", "all"):
            await store.tick(0, 0)
            # The server's organisers have been shown every event's invites.
            await node.bans.replace_all_invites(organise_only=rotate == "organiser")
        lines = invite_lines(address, codes, site)
        if rotate == "all" and (count := await node.members.replace_unused_invites()):
            lines.append(f"Members' unused invites replaced: {count}. `thieves club add` shows the new ones.")
        return lines

    click.echo("\n".join(with_store(config, show)))


@click.command()
@store_options
@click.argument("name", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="One JSON line, for scripts.")
def reset(config: Config, name: tuple[str, ...], as_json: bool) -> None:
    """Sign out all of a name's devices, and print an invite that gives it, with its history, to a new one."""
    from ..app.node import Node

    async def work(store: Store) -> str:
        address, site = await _address(store)
        given = await Node(config, store, Runtime()).members.reset(None, " ".join(name))
        invite = str(Invite(address, given.code))
        link = invite_link(site, invite)
        if as_json:
            fields = {"name": given.name, "invite": invite, "link": link or None}
            return json.dumps({"type": "reset", **fields, "seconds": given.lasts // SECOND})
        heading = f"{given.name} is signed out everywhere. This works once, within {spell_time(given.lasts)}:"
        ban = f"{given.name} is banned, so it works only after `thieves-server unban`." * given.banned
        return "\n".join(filter(None, (heading, link, f"thieves join {invite}", ban)))

    logging.start("info")
    click.echo(with_store(config, work))


async def _address(store: Store) -> tuple[Address, str]:
    """The address that invites carry, and the site of their links."""
    if found := await stored.fetch(store, key_of.ADDRESS, stored.InviteAddress):
        address = recast(found, Address)
        # Format 1 stored no site.
        return address, found.site or site_of(address)
    raise ThievesError("this server has never run, so it has no address for its invites")


def _moderation(action: Moderation) -> click.Command:
    @click.command(action, help=_ACTIONS[action][0])
    @store_options
    @click.argument("name", nargs=-1, required=True)
    def moderate(config: Config, name: tuple[str, ...]) -> None:
        async def work(store: Store) -> str:
            runtime = Runtime()
            sanctions = Sanctions(store, runtime, ClubLog(store, runtime))
            return await sanctions.moderate(action, " ".join(name))

        click.echo(f"{with_store(config, work)} {_ACTIONS[action][1]}.")

    return moderate


@click.command()
@store_options
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def key(config: Config, file: Path) -> None:
    """Write the server's own key and certificate to FILE, for a proxy that ends TLS."""
    from ..service.accounts.server_key import ServerKey, is_own_key

    def is_a_servers_key(old: Path) -> bool:
        with old.open("rb") as opened:
            return is_own_key(opened.read(_LONGEST_KEY))

    pem = with_store(config, ServerKey.load).pem
    with replacing(file, "a Thieves server's key", is_a_servers_key, secret=True) as written:
        written.write(pem)


COMMANDS = (invites, reset, *map(_moderation, _ACTIONS), key)
