"""Making a store ready for use: upgrading its format, and tying a node to its data."""

import asyncio
import contextlib

from thieves_protocol.errors import ThievesError

from ..runtime import logging
from ..service.accounts.server_key import ServerKey
from ..store import stored
from ..store.base import FORMAT, FORMAT_KEY, UPGRADING_KEY, NotOurs, Store
from .migration import upgrade_from_format_1

_READY = {FORMAT_KEY: b"%d" % FORMAT, UPGRADING_KEY: None, stored.RESTORING: None}
_PAUSE_SECONDS = 0.25
# Whoever has the store may be another program of this version, which is about to upgrade it or is doing so.
_TRIES_BEFORE_AN_UPGRADE = 4
_TRIES_DURING_AN_UPGRADE = 120


async def open_for_serving(store: Store) -> None:
    """Raises ThievesError."""
    await store.open()
    await upgrade(store)
    # The key is what makes it this server's data, rather than none or another's.
    store.require(_READY | {stored.SERVER_KEY: (await ServerKey.load(store)).pem})
    for warning in store.warnings:
        logging.warn(warning)


async def upgrade(store: Store) -> None:
    """Bring an open store to the present format. Raises ThievesError if an older node is running on it.

    The format record moves first, together with a mark that the records have yet to follow. From then on
    the older release refuses the store, and whoever finds the mark carries on, so a crash anywhere is safe.
    """
    tries = 0
    while (found := dict(zip(_READY, await store.get(list(_READY)), strict=True))) != _READY:
        if found[stored.RESTORING]:
            raise ThievesError("a restore into this store was cut short: run it again")
        tries += 1
        if await store.take_over():
            await _take_a_step(store, found)
            tries = 0
        elif tries <= (_TRIES_DURING_AN_UPGRADE if found[UPGRADING_KEY] else _TRIES_BEFORE_AN_UPGRADE):
            await asyncio.sleep(_PAUSE_SECONDS)
        elif await store.get(list(found)) == list(found.values()):
            raise ThievesError(
                "a server of an older Thieves is running on this store: stop every such node, and this"
                f" version will upgrade the store to format {FORMAT}"
            )


async def _take_a_step(store: Store, found: dict[str, bytes | None]) -> None:
    if not found[UPGRADING_KEY]:
        await store.commit(found, _READY | {UPGRADING_KEY: found[FORMAT_KEY]})
        return
    # If another node finishes first and starts to serve, this one must not go on rewriting under it.
    store.require(found)
    try:
        with contextlib.suppress(NotOurs):
            await upgrade_from_format_1(store)
            await store.commit(found, _READY)
            logging.info("store upgraded", format=FORMAT)
    finally:
        store.require({})
