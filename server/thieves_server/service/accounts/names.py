"""From a name to its player, and back.

A player's ID comes from their first name and never changes. Each later name has a record that leads to the
ID. So every name that someone has had still finds them, and nobody else can take it. Only a guest loses a
name, to a member: its record then leads to the member.
"""

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.text import MAX_NAME, clean_name, loose_key, quoted, suggestion

from ...store import key_of, stored
from ...store.base import Store
from ...store.stored import Account, Member


class Holder(NamedTuple):
    """Whose a name is."""

    id: str  # if it is nobody's, the ID that it would give
    account: Account | None
    read: dict[str, bytes | None]  # the records that say so, for a commit to expect


async def holders(store: Store, names: Sequence[str]) -> list[Holder]:
    leads = await store.get([key_of.later_name(name) for name in names])
    ids = [it.decode() if it else stored.player_id(name) for name, it in zip(names, leads, strict=True)]
    values = await store.get([key_of.account(id) for id in ids])
    return [
        Holder(
            id,
            stored.decode(value, Account) if value else None,
            {key_of.later_name(name): lead, key_of.account(id): value},
        )
        for name, lead, id, value in zip(names, leads, ids, values, strict=True)
    ]


async def holder(store: Store, name: str) -> Holder:
    return (await holders(store, [name]))[0]


async def find(store: Store, typed: str, thorough: bool = True) -> tuple[Holder, Account]:
    """Whoever has this name or has had it, or else the one member who spells it with other accents or marks.

    Raises ThievesError, which suggests names like it: anyone's if `thorough`, or else only members'.
    """
    name = clean_name(typed)
    if (found := await holder(store, name)).account:
        return found, found.account
    known = list((await member_names(store)).values())
    same = [it for it in known if loose_key(it) == loose_key(name)]
    if len(same) == 1 and (found := await holder(store, same[0])).account:
        return found, found.account
    if thorough and not suggestion(name, known):
        known = [it for _, account in await everyone(store) for it in account.names]
    reason = f"nobody on this server is called {quoted(typed)}{suggestion(name, known)}"
    raise Refusal(RefusalCode.UNKNOWN, reason)


async def first_free(store: Store, name: str, is_kept: Callable[[str], object]) -> tuple[str, Holder]:
    """This name, or else the first with a number after it, that is nobody's and is not kept for anyone."""
    free, numbers = name, itertools.count(2)
    while (found := await holder(store, free)).account or is_kept(free):
        suffix = f" {next(numbers)}"
        free = name[: MAX_NAME - len(suffix)].rstrip() + suffix
    return free, found


async def current_names(store: Store, ids: Iterable[str]) -> dict[str, str]:
    """What these players are called now. An ID with no account, such as a bot's, is left out."""
    accounts = await stored.fetch_each(store, key_of.account, dict.fromkeys(ids), Account)
    return {id: it.name for id, it in accounts.items()}


async def renamed(store: Store, then: list[str]) -> dict[str, str]:
    """Results keep the names of their day. This gives the present name for each that has an account."""
    found = await holders(store, then)
    return {name: it.account.name for name, it in zip(then, found, strict=True) if it.account}


async def everyone(store: Store) -> list[tuple[Holder, Account]]:
    """It reads every account, so it is for organisers and the host alone."""
    found = [
        (key, it, stored.decode(it, Account)) for key, it in await stored.scan_all(store, key_of.ACCOUNTS)
    ]
    return [
        (Holder(key.removeprefix(key_of.ACCOUNTS), account, {key: it}), account) for key, it, account in found
    ]


async def member_names(store: Store) -> dict[str, str]:
    """The name of each listed member, by ID."""
    members = await stored.fetch(store, key_of.MEMBERS, dict[str, Member]) or {}
    return {id: member.name for id, member in members.items()}
