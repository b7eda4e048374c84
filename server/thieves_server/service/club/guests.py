"""Taking names from guests and watchers, who chose them freely, for the members whose names they are."""

from collections.abc import Sequence

from msgspec.structs import replace

from thieves_protocol.text import alike, likeness

from ...store.base import Store
from ...store.stored import Account
from ..accounts import names
from ..accounts.names import Holder
from .draft import Draft


def is_guest(account: Account | None) -> bool:
    return account is not None and account.role in ("guest", "watcher")


async def displace(store: Store, draft: Draft, wanted: Sequence[str]) -> dict[str, str]:
    """Take these names, and any like them, from every guest. Returns the new name for each old one."""
    keys = {key for name in wanted for key in likeness(name)}
    changed: dict[str, str] = {}

    def is_kept(name: str) -> object:
        return draft.records.member_like(name) or alike(name, [*wanted, *changed.values()])

    for holder, account in await names.everyone(store):
        lost = [name for name in account.names if is_guest(account) and keys & likeness(name)]
        if not lost:
            continue
        kept = replace(account, former_names=tuple(it for it in account.former_names if it not in lost))
        if account.name in lost:
            name, free = await names.first_free(store, account.name, is_kept)
            draft.give_name(holder.id, name, free)
            changed[account.name] = name
            kept = replace(kept, name=name)
        draft.save(holder, kept)
    return changed


def successor(draft: Draft, name: str, guest: Holder) -> Holder:
    """A new player for this name. The ID that comes from the name may be the guest's, so it gets another."""
    player = draft.new_id()
    draft.give_name(player, name, guest)
    return Holder(player, None, {})
