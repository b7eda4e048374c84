"""Ticks the store's clock, and hands each log that falls due to whoever tends its kind."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any

from ..runtime import logging
from ..runtime.context import Runtime
from ..runtime.tasks import PassingError, nap
from ..store.base import Unavailable
from .kinds import KINDS
from .log import Log
from .runner import Runner

# A tender takes a log, does what is due, and returns when it is next due on the store's clock, if ever.
Tender = Callable[[Log[Any, Any]], Awaitable[int | None]]

_TICK_SECONDS = 0.4
_IDLE_TICK_SECONDS = 2.0
# While any deadline runs, ticks must come within LONGEST_TICK of each other, or the clock would lose time.
_QUIET_TICK_SECONDS = 0.9
_FAR_OFF = 5000
_SLOW_SECONDS = 1.5
_GATHER_SECONDS = 0.005
_LEASE = 3000
_MOST_AT_ONCE = 64
_LONGEST_REST = 300_000


class Scheduler:
    """`tenders` are by kind of log. While `in_use` is false and nothing is due soon, it ticks less often."""

    def __init__(
        self, runner: Runner, runtime: Runtime, tenders: Mapping[str, Tender], in_use: Callable[[], bool]
    ) -> None:
        self._runner = runner
        self._store = runner.store
        self._tasks, self._now = runtime.tasks, runtime.clock.monotonic
        self._tenders = tenders
        self._in_use = in_use
        self._alarm, self._failed_writes = runner.writer.woken, runner.writer.troubles
        self._leases: dict[str, int] = {}  # of the logs being tended
        self._tending: dict[str, asyncio.Task[object]] = {}
        self._rests: dict[str, int] = {}  # how long each log that could not be tended was last left alone
        self._failed_tick: Unavailable | None = None
        self._reported: type[Unavailable] | None = None
        self._asked_at: float | None = None
        self._next_tick = 0
        self._store.on_setback.append(self._abandon)

    @property
    def trouble(self) -> Unavailable | None:
        """Why the store cannot be used, if it cannot."""
        slow = self._asked_at is not None and self._now() - self._asked_at > _SLOW_SECONDS
        return self._failure() or (Unavailable("the store is not answering") if slow else None)

    async def run(self) -> None:
        while True:
            # While moves cannot be stored the clock stands still, even if a tick could be.
            seconds = _TICK_SECONDS / 4 if self._failed_writes else await self._tick()
            self._report(self._failure())
            self._next_tick = self._store.now() + int(seconds * 1000)
            await asyncio.sleep(_GATHER_SECONDS)
            await nap(self._alarm, seconds - _GATHER_SECONDS)

    def _failure(self) -> Unavailable | None:
        return self._failed_tick or next(iter(self._failed_writes.values()), None)

    def _report(self, failure: Unavailable | None) -> None:
        if failure and type(failure) is not self._reported:
            logging.warn("store down", reason=str(failure))
        elif self._reported and not failure:
            logging.info("store back")
        self._reported = type(failure) if failure else None

    async def _tick(self) -> float:
        self._asked_at = self._now()
        try:
            tick = await self._store.tick(_LEASE, max(_MOST_AT_ONCE - len(self._leases), 1))
        except Unavailable as error:
            self._failed_tick = error
            return _TICK_SECONDS
        finally:
            self._asked_at = None
        if self._failed_tick:
            self._failed_tick = None
            self._runner.resync()
        for log in tick.claimed:
            if log not in self._tending or self._tending[log].done():
                self._tending[log] = self._tasks.start(self._tend(log))
                self._tending[log].add_done_callback(partial(self._tended, log))
            self._leases[log] = tick.lease
        if tick.next_due is None:
            return _TICK_SECONDS if self._in_use() else _IDLE_TICK_SECONDS
        if tick.next_due - tick.now > _FAR_OFF and not self._in_use():
            return _QUIET_TICK_SECONDS
        return min((tick.next_due - tick.now) / 1000, _TICK_SECONDS)

    def _abandon(self) -> None:
        """Work that is under way may be about to settle a result which the store has lost."""
        for task in self._tending.values():
            task.cancel()

    async def _tend(self, log: str) -> None:
        """If the store fails, the lease runs out, and the log is due again."""
        lease = None
        while lease != self._leases[log]:
            lease = self._leases[log]
            due = await self._try_to_tend(log)
            await self._store.reschedule(log, lease, due)
            if due is not None and due < self._next_tick:
                self._alarm.set()

    async def _try_to_tend(self, log: str) -> int | None:
        """A log that cannot be tended is logged once, and tried less and less often."""
        kind, _, id = log.partition(":")
        try:
            if kind in self._tenders:
                opened = await self._runner.open(KINDS[kind], id)
                due = await self._tenders[kind](opened) if opened.exists else None
                if log not in self._runner.writer.unreadable:
                    self._rests.pop(log, None)
                    return due
            elif log not in self._rests:
                logging.warn("a log of an unknown kind is due", log=log)
        except Unavailable:
            raise
        except Exception as error:
            if log not in self._rests and not isinstance(error, PassingError):
                logging.bug(error, log=log)
        self._rests[log] = min(self._rests.get(log, 0) * 2 or _LEASE, _LONGEST_REST)
        return self._store.now() + self._rests[log]

    def _tended(self, log: str, task: asyncio.Task[object]) -> None:
        if self._tending.get(log) is task:
            del self._tending[log], self._leases[log]
