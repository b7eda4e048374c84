"""Commands that work on a server's store, whether or not the server is running."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

import click

from thieves_protocol.address import Address
from thieves_protocol.errors import ThievesError
from thieves_protocol.messages.session import Moderation, Role

from ..domain.shapes import recast
from ..runtime.clock import SYSTEM_CLOCK
from ..runtime.context import Runtime
from ..service.accounts.invites import INVITED_ROLES, Invites
from ..service.accounts.sanctions import Sanctions
from ..store import make_store, stored
from ..store.base import Store
from .options import store_options

T = TypeVar("T")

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
    """Show a private server's invites. Players who used an old one stay; organisers need the new one."""
    from ..app.serving import invite_lines

    async def show(store: Store) -> list[str]:
        address = await stored.fetch(store, stored.ADDRESS, stored.InviteAddress)
        if address is None:
            raise ThievesError("this server has never run, so it has no address for its invites")
        codes, _ = await Invites(store, Runtime(), private=True).server_codes(
            _ROLES[rotate] if rotate else ()
        )
        return invite_lines(recast(address, Address), codes)

    click.echo("\n".join(_with_store(data, redis, show)))


def _moderation(action: Moderation) -> click.Command:
    @click.command(action, help=_ACTIONS[action][0])
    @store_options
    @click.argument("name", nargs=-1, required=True)
    def moderate(data: Path, redis: str | None, name: tuple[str, ...]) -> None:
        who = " ".join(name)
        spelt = _with_store(
            data, redis, lambda store: Sanctions(store, SYSTEM_CLOCK, ()).moderate(action, who)
        )
        click.echo(f"{spelt} {_ACTIONS[action][1]}.")

    return moderate


@click.command()
@store_options
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def key(data: Path, redis: str | None, file: Path) -> None:
    """Write the server's own key and certificate to FILE, for a proxy that ends TLS."""
    from ..service.accounts.server_key import ServerKey

    pem = _with_store(data, redis, ServerKey.load, may_create=True).pem
    file.touch(0o600)
    file.write_bytes(pem)


@click.command()
@store_options
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
def backup(data: Path, redis: str | None, file: Path) -> None:
    """Save everything to FILE, as of one moment. It holds live seeds and the server's key."""
    from ..app.backups import save_to

    click.echo(f"Saved {_with_store(data, redis, lambda store: save_to(store, file))}.", err=str(file) == "-")


@click.command()
@store_options
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path))
def restore(data: Path, redis: str | None, file: Path) -> None:
    """Load a backup of either store into an empty one of either kind."""
    from ..app.backups import checked, load

    with checked(file) as backup:
        counts = _with_store(data, redis, lambda store: load(store, backup), may_create=True, alone=True)
    click.echo(f"Restored {counts}.")


def _with_store(
    data: Path,
    redis: str | None,
    work: Callable[[Store], Awaitable[T]],
    may_create: bool = False,
    alone: bool = False,
) -> T:
    from ..store.sqlite import FILE_NAME

    if not (redis or may_create or (data / FILE_NAME).exists()):
        raise ThievesError(f"{data} holds no server's data: give the server's --data or --redis")

    async def run() -> T:
        store = make_store(data, redis, serving=alone)
        try:
            await store.open()
            # Without this, a mistyped database number would replace a good backup with an empty one.
            if not may_create and await store.get([stored.SERVER_KEY]) == [None]:
                raise ThievesError("that store holds no server's data: give the server's --data or --redis")
            return await work(store)
        finally:
            await store.close()

    return asyncio.run(run())


COMMANDS = (invites, *map(_moderation, _ACTIONS), key, backup, restore)
