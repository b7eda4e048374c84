"""Rewriting what older formats stored. Each step can be repeated, or run on two nodes at once."""

import asyncio
import contextlib

import msgspec
from msgspec.structs import replace

from ..domain.careers import LeaderboardRow
from ..domain.event.facts import Woken
from ..eventlog.kinds import EVENT, RACE, WINDOW
from ..eventlog.log import EventLog
from ..eventlog.runner import Runner
from ..runtime.context import Runtime
from ..store import key_of, stored
from ..store.base import Store
from ..store.transaction import Transaction, update

_LONGEST_WRITE_SECONDS = 2


async def upgrade_from(format: int, store: Store) -> None:
    for step in (_from_format_1, _from_format_2)[format - 1 :]:
        await step(store)


async def _from_format_2(store: Store) -> None:
    # A store has a server's invites from the first time that it is served in private.
    if await store.get([key_of.INVITES]) != [None]:
        await store.commit({}, {key_of.PRIVATE: b""})
    await update(store, _reapply_bans)
    await _forget_half_made(store)
    # Until a name's devices first changed, format 1's only one stayed in a field of its own.
    for key, value in await stored.scan_all(store, key_of.account("")):
        if secret := msgspec.msgpack.decode(value).get("secret"):
            account = stored.decode(value, stored.Account)
            moved = replace(account, keys=(stored.Key(secret), *account.keys))
            await store.commit({key: value}, {key: stored.encode(moved)})


async def _reapply_bans(records: Transaction) -> None:
    """The next node then carries each ban and removal into events again, which now ends their invites."""
    if old := await records.get(key_of.SANCTIONS, dict[str, stored.Sanction]):
        records.put(key_of.SANCTIONS, {player: replace(it, withdrawn=False) for player, it in old.items()})


async def _forget_half_made(store: Store) -> None:
    """A log's records were stored before its first fact, so a crash could leave them to use up a limit."""
    for prefix, kind in ((key_of.LIVE, RACE), (key_of.LIVE_EVENTS, EVENT), (key_of.OPEN_CHALLENGES, WINDOW)):
        for key, value in await stored.scan_all(store, prefix):
            if not await store.read(kind.log_name(key.rpartition("/")[2])):
                await store.commit({key: value}, {key: None})


async def _from_format_1(store: Store) -> None:
    for key, value in await stored.scan_all(store, key_of.LEADERBOARDS):
        ranked = key_of.rank(stored.decode(value, LeaderboardRow), key.rpartition("/")[2])
        if ranked != key:
            await store.commit({key: value}, {key: None, ranked: value})
    for key, value in await stored.scan_all(store, key_of.LIVE_EVENTS):
        if isinstance(public := msgspec.msgpack.decode(value), bool):
            await store.commit({key: value}, {key: stored.encode(stored.LiveEvent(public))})
    for key, _ in await stored.scan_all(store, "identity-move/"):
        await store.commit({}, {key: None})
    # Format 1 gave an idle event no deadline, so each is made due once.
    runner = Runner(store, Runtime())
    for id in set(await stored.scan_ids(store, key_of.MEMBERSHIPS)):
        if (log := await runner.open(EVENT, id)).exists:
            await store.commit({}, {key_of.event(log.state.plan.date, id): b""})
            await _wake(log)


async def _wake(log: EventLog) -> None:
    """`submit` waits while the store fails, which is for ever once another node has finished the upgrade."""
    while True:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_LONGEST_WRITE_SECONDS):
                await log.submit(lambda event, _: None if event.archived else Woken())
                return
        # This raises what the write could not.
        await log.refresh()
