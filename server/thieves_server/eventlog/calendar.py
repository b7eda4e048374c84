"""Deadlines that are dates.

The scheduler's deadlines are on the store's clock, which stands still while the server is down. A date does
not, so it is kept as a record, and its log is made due when the date has come.
"""

import contextlib
from collections.abc import Awaitable, Callable, Mapping

from thieves_protocol.errors import Refusal
from thieves_protocol.times import SECOND

from ..runtime.clock import Clock
from ..store import key_of
from ..store.base import Store

LOOK_EVERY_SECONDS = 1
_OUTAGE_SECONDS = 4
_WOKEN_AT_A_TIME = 100
_MOST_SKEW_SECONDS = 600


class Calendar:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        self._up_since, self._looked_at = clock.date(), clock.monotonic()

    @property
    def up_since(self) -> int:
        """The date since which this node has been running and able to reach its store."""
        if self._clock.monotonic() - self._looked_at > _OUTAGE_SECONDS:
            self._up_since = self._clock.date()
        return self._up_since

    async def set(self, log: str, date: int) -> None:
        """Setting the same date again does nothing, and an earlier one is not removed."""
        key = key_of.calendar(date, log)
        await self._store.commit({key: None}, {key: b""})

    def due_near(self, date: int) -> int | None:
        """When to look again, on the store's clock, at a log whose date is near.

        A node whose date is ahead may have woken the log too soon, and used up its record.
        """
        left = date - self._clock.date()
        return self._store.now() + (max(left, 0) + 1) * SECOND if left < _MOST_SKEW_SECONDS else None

    async def wake_those_due(self, wakers: Mapping[str, Callable[[str], Awaitable[object]]]) -> None:
        """`wakers` are by kind of log. Each takes a log's ID, and stores a fact that makes it due."""
        last, limit = key_of.calendar(self._clock.date() + 1, ""), 1
        while due := [key for key, _ in await self._look(limit) if key < last]:
            for key in due:
                kind, _, id = key.rpartition("/")[2].partition(":")
                # A log that is gone or cannot be read must not hold up the others.
                with contextlib.suppress(Refusal):
                    await wakers[kind](id)
                await self._store.commit({}, {key: None})
            limit = _WOKEN_AT_A_TIME

    async def _look(self, limit: int) -> list[tuple[str, bytes]]:
        found = await self._store.scan(key_of.CALENDAR, limit)
        self._up_since, self._looked_at = self.up_since, self._clock.monotonic()
        return found
