"""Each player's calendar feed, at an address with a secret of their own."""

import hmac
import re
from dataclasses import dataclass, field

from msgspec.structs import replace

from thieves_protocol.errors import Refusal, RefusalCode

from ...runtime.context import Runtime
from ...runtime.process_pool import ProcessPool
from ...runtime.rate_limit import RateLimits
from ...store import key_of, stored
from ...store.base import Store
from ...store.stored import Account
from ...store.transaction import Transaction, update
from .. import permissions
from ..accounts.access import Access
from ..accounts.server_key import ServerIdentity
from ..lists.listings import Listings
from ..session import Player
from . import calendars

PREFIX = "/calendar/"
_PATH = re.compile(rf"{PREFIX}([0-9a-f]{{24}})([0-9a-f]{{32}})\.ics")
_MOST_EVENTS = 500
_MOST_ENTRIES = 2000


@dataclass
class Feeds:
    store: Store
    runtime: Runtime
    server: ServerIdentity
    access: Access
    listings: Listings
    writer: ProcessPool
    _fetches: RateLimits = field(init=False)

    def __post_init__(self) -> None:
        self._fetches = self.runtime.rate_limits(rate=0.2, burst=30)

    async def path(self, player: Player, anew: bool) -> str:
        async def find_or_make(records: Transaction) -> bytes:
            if (account := await records.get(key_of.account(player.id), Account)) is None:
                raise Refusal(RefusalCode.SIGNED_OUT, "this device has been signed out")
            secret = account.feed if account.feed and not anew else self.runtime.random.randbytes(16)
            records.put(key_of.account(player.id), replace(account, feed=secret))
            return secret

        return f"{PREFIX}{player.id}{(await update(self.store, find_or_make)).hex()}.ics"

    async def read(self, path: str) -> bytes | None:
        """None if there is no such feed. Raises Refusal or Unavailable if it is worth asking again later."""
        found, records = _PATH.fullmatch(path), await self.access.records()
        account = await stored.fetch(self.store, key_of.account(found[1]), Account) if found else None
        if not (found and account and hmac.compare_digest(account.feed.hex(), found[2])):
            return None
        if records.shut_out(found[1]) or (records.private and account.role is None):
            return None
        if not self._fetches.take(found[1]):
            raise Refusal(RefusalCode.TOO_FAST, "this feed is being fetched too often")
        player, date = records.player(found[1], account), self.runtime.clock.date()
        turns = (await self.listings.turns_of(player.id)).turns
        entries = [calendars.closing_entry(it) for it in turns if it.phase == "open"]
        organisers = await self.access.organisers()
        for event in await self.listings.events.states_of(await self._event_ids(player)):
            if permissions.is_on_calendar_of(player, event, records.private, organisers):
                entries += calendars.entries_of(event, date) if len(entries) < _MOST_ENTRIES else ()
        title, site = records.club or "Thieves", self.server.site
        return await self.writer.run_for(player.id, player.id, calendars.as_ics, title, site, entries, date)

    async def _event_ids(self, player: Player) -> list[str]:
        """All that are planned, and the latest of the rest."""
        events = self.listings.events
        ids = await events.made_or_entered(player.id, _MOST_EVENTS)
        if player.member or permissions.sees_all_events(player, self.access.private):
            ids = [
                *(await events.unfinished_ids())[:_MOST_EVENTS],
                *(it.id for it in await events.latest(0)),
                *ids,
            ]
        return list(dict.fromkeys(ids))
