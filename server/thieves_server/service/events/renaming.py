"""Carrying someone's new name into the events that list them."""

import asyncio
from collections.abc import Iterable

from thieves_protocol.errors import Refusal, RefusalCode

from ...domain.event import editing
from ...domain.event import facts as f
from ...domain.event.state import Event
from ...runtime.tasks import Tasks
from ...store.base import Store
from ..accounts.names import Holder, holder
from .events import Events

_TRY_EVERY_SECONDS = 2


class Renaming:
    def __init__(self, store: Store, tasks: Tasks, events: Events) -> None:
        self._store, self._tasks, self._events = store, tasks, events

    async def carry_over(self, names: Iterable[str]) -> None:
        """Where a deal is being played, it is done in the background once that is over."""
        for name in names:
            who = await holder(self._store, name)
            # An event that an organiser has entered them in by name is not yet among their own.
            listing = [it.id for it in await self._events.unfinished()]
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
            return editing.rename(event, mine.name, name, by) if mine and not event.archived else None

        try:
            await self._events.act(await self._events.find(id), None, decide)
        except Refusal as refusal:
            return refusal.code == RefusalCode.PLAYING
        return False
