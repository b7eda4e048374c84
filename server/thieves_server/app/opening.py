"""Making a store ready for a node to serve from."""

from thieves_protocol.errors import ThievesError

from ..runtime import logging
from ..store import stored
from ..store.base import Store


async def open_for_serving(store: Store) -> None:
    """Raises ThievesError."""
    await store.open()
    if await store.get([stored.RESTORING]) != [None]:
        raise ThievesError("a restore into this store was cut short: run it again")
    for warning in store.warnings:
        logging.warn(warning)
