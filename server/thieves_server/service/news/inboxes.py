"""Each player's news, in one record that all their devices follow."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

from ...domain import news
from ...domain.news import Tiding
from ...runtime.clock import Clock
from ...store import key_of
from ...store.base import Store
from ...store.transaction import Transaction, update
from .push import Pusher

_AT_A_TIME = 50


@dataclass
class Inboxes:
    store: Store
    clock: Clock
    pusher: Pusher

    async def tell(self, readers: Collection[str], tiding: Tiding) -> None:
        """It may be repeated, also by another node: only the one that stores a tiding pushes it."""
        everyone = sorted(set(readers)) if tiding.until > self.clock.date() else []
        for first in range(0, len(everyone), _AT_A_TIME):
            await update(self.store, partial(self._add, everyone[first : first + _AT_A_TIME], tiding))

    async def see(self, readers: Collection[str], id: str) -> None:
        async def mark(records: Transaction) -> None:
            for key in map(key_of.news, readers):
                if inbox := await records.get(key, list[Tiding]):
                    records.put(key, [news.seen(it) if it.id == id else it for it in inbox])

        await update(self.store, mark)

    async def _add(self, readers: list[str], tiding: Tiding, records: Transaction) -> None:
        await records.read(*map(key_of.news, readers))
        told = []
        for reader in readers:
            inbox = await records.get(key_of.news(reader), list[Tiding]) or []
            if all(it.id != tiding.id for it in inbox):
                records.put(key_of.news(reader), news.with_news(inbox, tiding, self.clock.date()))
                told.append(reader)
        records.afterwards.append(partial(self.pusher.send, told, tiding))
