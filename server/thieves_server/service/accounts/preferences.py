"""Whether a player hides, and whom they have blocked."""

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
    async def change(records: Transaction) -> None:
        old = await records.get(key_of.preferences(player), Preferences) or Preferences()
        records.put(key_of.preferences(player), replace(old, hidden=hidden))

    await update(store, change)


async def block(store: Store, player: str, other: str, blocked: bool) -> None:
    async def change(records: Transaction) -> None:
        old = await records.get(key_of.preferences(player), Preferences) or Preferences()
        names = [other] * blocked + [it for it in old.blocked if it != other]
        records.put(key_of.preferences(player), replace(old, blocked=tuple(names[:_MOST_BLOCKED])))

    await update(store, change)
