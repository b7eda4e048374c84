"""Commands that work on a server's store, whether or not the server is running."""

from pathlib import Path

import click

from thieves_protocol.address import Address
from thieves_protocol.errors import ThievesError
from thieves_protocol.messages.session import Moderation, Role

from ..domain.shapes import recast
from ..runtime.clock import SYSTEM_CLOCK
from ..runtime.config import Config
from ..runtime.context import Runtime
from ..service.accounts.invites import INVITED_ROLES
from ..service.accounts.sanctions import Sanctions
from ..store import stored
from ..store.base import Store
from .options import store_options
from .stores import with_store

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
def invites(data: Path, redis: str | None, rotate: str | None) -> None:
    """Show a private server's invites. Players who used an old one stay; organisers need the new one.

    `--rotate all` replaces unfinished events' invites too, and `--rotate organiser` their organiser invites.
    """
    from ..app.node import Node
    from ..app.serving import invite_lines

    async def show(store: Store) -> list[str]:
        address = await stored.fetch(store, stored.ADDRESS, stored.InviteAddress)
        if address is None:
            raise ThievesError("this server has never run, so it has no address for its invites")
        node = Node(Config(data=data), store, Runtime())
        codes, _ = await node.invites.server_codes(_ROLES[rotate] if rotate else ())
        if rotate in ("organiser", "all"):
            await store.tick(0, 0)
            # The server's organisers have been shown every event's invites.
            await node.revoking.replace_all_invites(organise_only=rotate == "organiser")
        return invite_lines(recast(address, Address), codes, address.site)

    click.echo("\n".join(with_store(data, redis, show)))


def _moderation(action: Moderation) -> click.Command:
    @click.command(action, help=_ACTIONS[action][0])
    @store_options
    @click.argument("name", nargs=-1, required=True)
    def moderate(data: Path, redis: str | None, name: tuple[str, ...]) -> None:
        who = " ".join(name)
        spelt = with_store(data, redis, lambda store: Sanctions(store, SYSTEM_CLOCK).moderate(action, who))
        click.echo(f"{spelt} {_ACTIONS[action][1]}.")

    return moderate


@click.command()
@store_options
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def key(data: Path, redis: str | None, file: Path) -> None:
    """Write the server's own key and certificate to FILE, for a proxy that ends TLS."""
    from ..service.accounts.server_key import ServerKey

    pem = with_store(data, redis, ServerKey.load, may_create=True).pem
    file.touch(0o600)
    file.write_bytes(pem)


COMMANDS = (invites, *map(_moderation, _ACTIONS), key)
