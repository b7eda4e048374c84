"""Whether a player hides, and whom they have blocked."""

from msgspec.structs import replace

from ...store import key_of, stored
from ...store.base import Store
from ...store.stored import Preferences
from ...store.transaction import revise

_MOST_BLOCKED = 500


async def preferences(store: Store, player: str) -> Preferences:
    return await stored.fetch(store, key_of.preferences(player), Preferences) or Preferences()


async def hiding(store: Store, players: list[str]) -> set[str]:
    found = await stored.fetch_each(store, key_of.preferences, players, Preferences)
    return {id for id, it in found.items() if it.hidden}


async def hide(store: Store, player: str, hidden: bool) -> None:
    await revise(store, key_of.preferences(player), Preferences(), lambda old: replace(old, hidden=hidden))


async def block(store: Store, player: str, other: str, blocked: bool) -> None:
    def changed(old: Preferences) -> Preferences:
        names = [other] * blocked + [it for it in old.blocked if it != other]
        return replace(old, blocked=tuple(names[:_MOST_BLOCKED]))

    await revise(store, key_of.preferences(player), Preferences(), changed)
