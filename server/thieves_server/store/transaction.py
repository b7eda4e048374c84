"""Changing records from what they hold, while other nodes may be doing the same."""

import hashlib
from collections.abc import Awaitable, Callable
from typing import TypeVar

from . import stored
from .base import Store

T = TypeVar("T")
Records = dict[str, bytes | None]


class Transaction:
    """Changes that are stored together, and only if each record that was read for them is still so."""

    def __init__(self, store: Store) -> None:
        self.expect: Records = {}
        self.changes: Records = {}
        self.afterwards: list[Callable[[], None]] = []  # what `update` does once the changes are stored
        self._store = store

    async def read(self, *keys: str) -> list[bytes | None]:
        """Those that have yet to be read take one trip to the store."""
        if new := [key for key in keys if key not in self.expect]:
            self.expect |= zip(new, await self._store.get(new), strict=True)
        return [self.expect[key] for key in keys]

    async def get(self, key: str, kind: type[T]) -> T | None:
        (value,) = await self.read(key)
        return None if value is None else stored.decode(value, kind)

    def put(self, key: str, value: object) -> None:
        self.changes[key] = stored.encode(value)

    async def exclude_others(self, key: str) -> None:
        """Conflict with each transaction that names this key too, so that a count made by a scan holds."""
        (before,) = await self.read(key)
        self.changes[key] = hashlib.sha256(before or b"").digest()[:8]


async def update(store: Store, work: Callable[[Transaction], Awaitable[T]]) -> T:
    """Store the changes that `work` makes, and return what it does. It runs again after each conflict."""
    while True:
        outcome = await work(it := Transaction(store))
        if it.changes.items() <= it.expect.items() or await store.commit(it.expect, it.changes):
            for step in it.afterwards:
                step()
            return outcome


async def revise(store: Store, key: str, blank: T, changed: Callable[[T], T]) -> T:
    """`update` of one record, for which `blank` stands if there is none. Returns its new value."""

    async def work(records: Transaction) -> T:
        records.put(key, new := changed(await records.get(key, type(blank)) or blank))
        return new

    return await update(store, work)
