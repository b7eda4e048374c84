"""Carrying someone's new name into the events that list them."""

import asyncio
from collections.abc import Iterable

from thieves_protocol.errors import Refusal, RefusalCode

from ...domain.event import editing
from ...domain.event import facts as f
from ...domain.event.state import Event
from ...runtime.tasks import Tasks
from ...store.base import Store
from ..accounts.access import Access
from ..accounts.names import Holder, holder
from .events import Events

_TRY_EVERY_SECONDS = 2


class Renaming:
    def __init__(self, store: Store, tasks: Tasks, access: Access, events: Events) -> None:
        self._store, self._tasks, self._access, self._events = store, tasks, access, events

    async def carry_over(self, names: Iterable[str]) -> None:
        """Where a deal is being played, it is done in the background once that is over."""
        for name in names:
            who = await holder(self._store, name)
            # An event that an organiser has entered them in by name is not yet among their own.
            organisers, unfinished = await self._access.organisers(), await self._events.unfinished()
            listing = [it.id for it in unfinished if not organisers.isdisjoint(it.organisers)]
            for event in dict.fromkeys([*await self._events.made_or_entered(who.id), *listing]):
                if await self._must_wait(event, who, name):
                    self._tasks.start(self._rename_later(event, who, name))

    async def _rename_later(self, event: str, who: Holder, name: str) -> None:
        while await self._must_wait(event, who, name):
            await asyncio.sleep(_TRY_EVERY_SECONDS)

    async def _must_wait(self, id: str, who: Holder, name: str) -> bool:
        """Rename the player's entry, unless a deal is in the way."""

        def decide(event: Event, by: f.Actor) -> f.Renamed | None:
            mine = event.entrant_of(who.id) or event.entrant_once_called(
                who.id, who.account.names if who.account else ()
            )
            # A seat that was moved to them is still someone else's.
            own = mine and mine.person in ("", who.id) and not event.archived
            return editing.rename(event, mine.name, name, by) if mine and own else None

        try:
            await self._events.act(await self._events.find(id), None, decide)
        except Refusal as refusal:
            return refusal.code == RefusalCode.PLAYING
        return False
