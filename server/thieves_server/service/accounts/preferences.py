"""Whether a player hides, and whom they have blocked."""

from collections.abc import Callable

from msgspec.structs import replace

from ...store import key_of, stored
from ...store.base import Store
from ...store.stored import Preferences
from ...store.transaction import Transaction, update

_MOST_BLOCKED = 500


async def preferences(store: Store, player: str) -> Preferences:
    return await stored.fetch(store, key_of.preferences(player), Preferences) or Preferences()


async def hiding(store: Store, players: list[str]) -> set[str]:
    values = await store.get(list(map(key_of.preferences, players))) if players else []
    return {
        id for id, it in zip(players, values, strict=True) if it and stored.decode(it, Preferences).hidden
    }


async def hide(store: Store, player: str, hidden: bool) -> None:
    await _change(store, player, lambda old: replace(old, hidden=hidden))


async def block(store: Store, player: str, other: str, blocked: bool) -> None:
    def changed(old: Preferences) -> Preferences:
        names = [other] * blocked + [it for it in old.blocked if it != other]
        return replace(old, blocked=tuple(names[:_MOST_BLOCKED]))

    await _change(store, player, changed)


async def _change(store: Store, player: str, changed: Callable[[Preferences], Preferences]) -> None:
    async def change(records: Transaction) -> None:
        key = key_of.preferences(player)
        records.put(key, changed(await records.get(key, Preferences) or Preferences()))

    await update(store, change)
