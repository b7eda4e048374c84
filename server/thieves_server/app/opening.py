"""Making a store ready for use: checking that it is whole, upgrading it, and tying a node to its data."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TypeVar

from thieves_protocol.errors import ThievesError

from ..runtime import logging
from ..runtime.config import Config
from ..service.accounts.server_key import ServerKey
from ..store import key_of, make_store
from ..store.base import FORMAT, FORMAT_KEY, UPGRADING_KEY, Damaged, Empty, NotOurs, Store
from .data_folder import DataFolder
from .migration import upgrade_from

T = TypeVar("T")

_READY = {FORMAT_KEY: b"%d" % FORMAT, UPGRADING_KEY: None, key_of.RESTORING: None}
_PAUSE_SECONDS = 0.25
# Whoever has the store may be another program of this version, which is about to upgrade it or is doing so.
_TRIES_BEFORE_AN_UPGRADE = 4
_TRIES_DURING_AN_UPGRADE = 120


@contextlib.asynccontextmanager
async def data_folder(config: Config, alone: bool) -> AsyncIterator[DataFolder]:
    """Its store has yet to be opened, and is closed afterwards. Unless `alone`, a server may be using it."""
    folder = DataFolder(config, make_store(config.data, config.redis, alone, replicas=config.redis_replicas))
    try:
        yield folder
    except Damaged as damage:
        raise ThievesError(f"{damage}. {folder.advice()}") from None
    finally:
        await folder.store.close()
        folder.give_to_owner()


def run_on_folder(config: Config, work: Callable[[DataFolder], Awaitable[T]], alone: bool = False) -> T:
    async def run() -> T:
        async with data_folder(config, alone) as folder:
            return await work(folder)

    return asyncio.run(run())


async def open_for_serving(folder: DataFolder) -> ServerKey:
    """Raises ThievesError or OSError."""
    config = folder.config
    if not config.redis_may_lose_data:
        await folder.store.check_durable()
    await open_known(folder, create=True)
    await upgrade(folder)
    key = await tie_to_key(folder.store)
    try:
        await folder.remember()
    except OSError as error:
        raise ThievesError(f"cannot keep backups in {config.data} ({error.strerror}): give --data") from None
    return key


async def tie_to_key(store: Store) -> ServerKey:
    """The key is what makes it this server's data. From now on, a store with none or another is refused."""
    key = await ServerKey.load(store)
    store.require(_READY | {key_of.SERVER_KEY: key.pem})
    return key


async def open_known(folder: DataFolder, create: bool = False) -> None:
    """Open a store, unless it has lost the server that was last served from it. Raises ThievesError.

    Without `create`, a mistyped folder or database number is refused, and leaves no new store behind.
    """
    # The note is read first, since a node that is starting beside this one writes it after the store.
    store, known, found = folder.store, folder.known_server(), ""
    with contextlib.suppress(Empty):
        await store.open(create and not known)
        if create:
            await store.check()
        await _marks(store)
        found = await folder.stored_server()
    if known and found != known:
        problem = "holds another server's data" if found else "has been emptied"
        raise ThievesError(f"{store.place} {problem} since it was last served. {folder.advice(bool(found))}")
    if not (found or create):
        raise ThievesError(f"{store.place} holds no server's data: give the server's --data or --redis")


async def _marks(store: Store) -> dict[str, bytes | None]:
    """The records that say whether a store is ready. Raises ThievesError if it is half restored."""
    found = dict(zip(_READY, await store.get(list(_READY)), strict=True))
    if found[key_of.RESTORING]:
        raise ThievesError("a restore into this store was cut short: run it again")
    return found


async def upgrade(folder: DataFolder) -> None:
    """Back an open store up, and bring it to the present format. Raises ThievesError or OSError.

    The format record moves first, together with a mark that the records have yet to follow. From then on
    the older release refuses the store, and whoever finds the mark carries on, so a crash anywhere is safe.
    """
    store, tries = folder.store, 0
    # A restore may begin at any time, and a step would clear its mark. So each step has the marks afresh.
    while (found := await _marks(store)) != _READY:
        tries += 1
        if await store.take_over():
            await _take_a_step(folder, found)
            tries = 0
        elif tries <= (_TRIES_DURING_AN_UPGRADE if found[UPGRADING_KEY] else _TRIES_BEFORE_AN_UPGRADE):
            await asyncio.sleep(_PAUSE_SECONDS)
        elif await store.get(list(found)) == list(found.values()):
            raise ThievesError(
                "a server of an older Thieves is running on this store: stop every such node, and this"
                f" version will upgrade the store to format {FORMAT}"
            )


async def _take_a_step(folder: DataFolder, found: dict[str, bytes | None]) -> None:
    store, older = folder.store, found[UPGRADING_KEY] or found[FORMAT_KEY] or b"1"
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
