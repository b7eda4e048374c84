"""Ticks the store's clock, and hands each log that falls due to whoever tends its kind."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from ..runtime import logging
from ..runtime.tasks import Tasks, nap
from ..store.base import Unavailable
from .runner import Runner

# Takes a log's ID, does what is due, and returns when it is next due on the store's clock, if ever.
Tender = Callable[[str], Awaitable[int | None]]

_TICK_SECONDS = 0.4
_IDLE_TICK_SECONDS = 2.0
_SLOW_SECONDS = 1.5
_GATHER_SECONDS = 0.005
_LEASE = 3000
_MOST_AT_ONCE = 64


class Worker:
    def __init__(self, runner: Runner, tasks: Tasks, has_company: Callable[[], bool]) -> None:
        self.tenders: dict[str, Tender] = {}
        self._runner = runner
        self._store = runner.store
        self._tasks = tasks
        self._has_company = has_company
        self._alarm = asyncio.Event()
        self._leases: dict[str, int] = {}  # of the logs being tended
        self._failure = ""
        self._reported = False
        self._asked_at: float | None = None
        self._next_tick = 0

    @property
    def trouble(self) -> str:
        """Why the store cannot be used, if it cannot."""
        if self._failure or self._runner.troubles:
            return self._failure or next(iter(self._runner.troubles.values()))
        slow = self._asked_at is not None and time.monotonic() - self._asked_at > _SLOW_SECONDS
        return "the store is not answering" if slow else ""

    def wake(self) -> None:
        self._alarm.set()

    async def run(self) -> None:
        while True:
            # While moves cannot be stored the clock stands still, even if a tick could be.
            seconds = _TICK_SECONDS / 4 if self._runner.troubles else await self._tick()
            self._report(self._failure or next(iter(self._runner.troubles.values()), ""))
            self._next_tick = self._store.now() + int(seconds * 1000)
            await asyncio.sleep(_GATHER_SECONDS)
            await nap(self._alarm, seconds - _GATHER_SECONDS)

    def _report(self, failure: str) -> None:
        if failure and not self._reported:
            logging.warn("store down", reason=failure)
        elif self._reported and not failure:
            logging.info("store back")
        self._reported = bool(failure)

    async def _tick(self) -> float:
        self._asked_at = time.monotonic()
        try:
            tick = await self._store.tick(_LEASE, max(_MOST_AT_ONCE - len(self._leases), 1))
        except Unavailable as error:
            self._failure = str(error)
            return _TICK_SECONDS
        finally:
            self._asked_at = None
        if self._failure:
            self._failure = ""
            self._runner.resync()
        for log in tick.claimed:
            if log not in self._leases:
                self._tasks.start(self._tend(log))
            self._leases[log] = tick.lease
        if tick.next_due is None:
            return _TICK_SECONDS if self._has_company() else _IDLE_TICK_SECONDS
        return min((tick.next_due - tick.now) / 1000, _TICK_SECONDS)

    async def _tend(self, log: str) -> None:
        """After a failure the lease runs out, and the log is due again."""
        kind, _, id = log.partition(":")
        try:
            lease = None
            while lease != self._leases[log]:
                lease = self._leases[log]
                due = await self.tenders[kind](id)
                await self._store.reschedule(log, lease, due)
                if due is not None and due < self._next_tick:
                    self.wake()
        finally:
            del self._leases[log]
