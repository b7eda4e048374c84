"""Making a store ready for use: checking that it is whole, upgrading it, and tying a node to its data."""

import asyncio
import contextlib

from thieves_protocol.errors import ThievesError

from ..runtime import logging
from ..runtime.config import Config
from ..service.accounts.server_key import ServerKey
from ..store import key_of
from ..store.base import FORMAT, FORMAT_KEY, UPGRADING_KEY, Empty, NotOurs, Store
from .data_folder import DataFolder
from .migration import upgrade_from

_READY = {FORMAT_KEY: b"%d" % FORMAT, UPGRADING_KEY: None, key_of.RESTORING: None}
_HALF_RESTORED = "a restore into this store was cut short: run it again"
_PAUSE_SECONDS = 0.25
# Whoever has the store may be another program of this version, which is about to upgrade it or is doing so.
_TRIES_BEFORE_AN_UPGRADE = 4
_TRIES_DURING_AN_UPGRADE = 120


async def prepare_for_serving(store: Store, folder: DataFolder, config: Config) -> None:
    """Raises ThievesError or OSError."""
    if not config.redis_may_lose_data:
        await _check_durable(store)
    await open_known(store, folder, create=True)
    await upgrade(store, folder)
    await ServerKey.load(store)
    try:
        await folder.remember()
    except OSError as error:
        raise ThievesError(f"cannot keep backups in {config.data} ({error.strerror}): give --data") from None


async def open_known(store: Store, folder: DataFolder, create: bool = False) -> None:
    """Open a store, unless it has lost the server that was last served from it. Raises ThievesError.

    Without `create`, a mistyped folder or database number is refused, and leaves no new store behind.
    """
    # The note is read first, since a node that is starting beside this one writes it after the store.
    known, found = folder.known_server(), ""
    with contextlib.suppress(Empty):
        await store.open(create and not known)
        if create:
            await store.check()
        if await store.get([key_of.RESTORING]) != [None]:
            raise ThievesError(_HALF_RESTORED)
        found = await folder.stored_server()
    if known and found != known:
        problem = "holds another server's data" if found else "has been emptied"
        raise ThievesError(f"{store.place} {problem} since it was last served. {folder.advice(bool(found))}")
    if not (found or create):
        raise ThievesError(f"{store.place} holds no server's data: give the server's --data or --redis")


async def _check_durable(store: Store) -> None:
    settings, unsafe = await store.durability()
    needed = ", ".join(f"`{name} {value}`" for name, value in settings.items())
    if unsafe:
        raise ThievesError(
            f"{store.place} can lose accounts and moves: set {needed} there,"
            " or accept that with --redis-may-lose-data"
        )
    if needed:
        logging.warn(f"{store.place} hides its settings: it can lose data unless it has {needed}")


async def open_for_serving(store: Store) -> None:
    """Raises ThievesError."""
    await store.open()
    # The key is what makes it this server's data, rather than none or another's.
    store.require(_READY | {key_of.SERVER_KEY: (await ServerKey.load(store)).pem})


async def upgrade(store: Store, folder: DataFolder) -> None:
    """Back an open store up, and bring it to the present format. Raises ThievesError or OSError.

    The format record moves first, together with a mark that the records have yet to follow. From then on
    the older release refuses the store, and whoever finds the mark carries on, so a crash anywhere is safe.
    """
    tries = 0
    while (found := dict(zip(_READY, await store.get(list(_READY)), strict=True))) != _READY:
        # A restore may have begun since the store was opened, and a step would clear its mark.
        if found[key_of.RESTORING]:
            raise ThievesError(_HALF_RESTORED)
        tries += 1
        if await store.take_over():
            await _take_a_step(store, folder, found)
            tries = 0
        elif tries <= (_TRIES_DURING_AN_UPGRADE if found[UPGRADING_KEY] else _TRIES_BEFORE_AN_UPGRADE):
            await asyncio.sleep(_PAUSE_SECONDS)
        elif await store.get(list(found)) == list(found.values()):
            raise ThievesError(
                "a server of an older Thieves is running on this store: stop every such node, and this"
                f" version will upgrade the store to format {FORMAT}"
            )


async def _take_a_step(store: Store, folder: DataFolder, found: dict[str, bytes | None]) -> None:
    older = found[UPGRADING_KEY] or found[FORMAT_KEY] or b"1"
    # If another node gets ahead, and even starts to serve, this one must not go on rewriting under it.
    store.require(found)
    try:
        with contextlib.suppress(NotOurs):
            if found[FORMAT_KEY] != _READY[FORMAT_KEY]:
                if await folder.stored_server():
                    file, _ = await folder.back_up(before_upgrade=True)
                    logging.info("backed up before the upgrade", file=str(file))
                await store.commit(found, _READY | {UPGRADING_KEY: older})
            else:
                await upgrade_from(int(older), store)
                await store.commit(found, _READY)
                logging.info("store upgraded", format=FORMAT)
    finally:
        store.require({})
