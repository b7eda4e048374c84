"""The next round's tables as things stand, for the wall to show in a break."""

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import dataclass

from thieves_protocol.errors import Refusal

from ...domain.event.formats import format_of
from ...domain.event.formats.base import Search, Tables
from ...domain.event.state import Event
from ...runtime.process_pool import ProcessPool
from ...runtime.tasks import Tasks

# Any entrant can change the field, so searches are spaced out.
_REST_SECONDS = 5


@dataclass
class Forecast:
    tasks: Tasks
    pairer: ProcessPool
    _basis: object = None
    _tables: Tables = ()
    _searching: bool = False

    def tables(self, event: Event, changed: Callable[[], None]) -> Tables:
        """Empty if no round is to come, or until a search has ended. Then `changed` is called."""
        format = format_of(event)
        if event.phase != "break" or not format.duels or len(field := format.field(event)) < 2:
            return ()
        basis = event.results_revision, field, event.apart, event.plan
        if basis != self._basis:
            if self._searching:
                return ()
            self._basis, self._tables = basis, ()
            if callable(pairing := format.pair(event)):
                self._searching = True
                self.tasks.start(self._search(event.id, pairing, changed))
            else:
                self._tables = pairing
        return self._tables

    async def _search(self, event: str, search: Search, changed: Callable[[], None]) -> None:
        with contextlib.suppress(Refusal):
            self._tables = await self.pairer.run(event, search)
        changed()
        await asyncio.sleep(_REST_SECONDS)
        self._searching = False
        changed()
