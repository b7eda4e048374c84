"""The logs that one node holds in memory."""

import asyncio
from collections.abc import Iterable
from typing import Any, Generic
from weakref import WeakValueDictionary

from ..runtime import logging
from ..runtime.context import Runtime
from ..store.base import Store, Unavailable
from .kinds import F, Kind, S
from .log import RETRY_SECONDS, Log, Writer

_LINGER_SECONDS = 5


class Runner:
    """It keeps a log for as long as anything refers to it, and for a few seconds after it is opened."""

    def __init__(self, store: Store, runtime: Runtime) -> None:
        self.store = store
        self.writer = Writer(store, runtime.tasks, runtime.random.randbytes(6))
        self._tasks, self._now = runtime.tasks, runtime.clock.monotonic
        self._logs: WeakValueDictionary[str, Log[Any, Any]] = WeakValueDictionary()
        self._lingering: dict[Log[Any, Any], float] = {}
        store.on_setback.append(self._doubt_everything)
        store.holds, store.missed = self._logs.__contains__, self._read_again

    def __len__(self) -> int:
        return len(self._logs)

    async def open(self, kind: Kind[S, F], id: str) -> Log[S, F]:
        """The log as it is now, perhaps empty. Raises Unavailable."""
        log = self._logs.get(kind.log_name(id))
        if log is None:
            log = self._logs[kind.log_name(id)] = Log(self.writer, kind, id)
        self._lingering[log] = self._now() + _LINGER_SECONDS
        await log.refresh()
        return log

    def entry(self, name: str, position: int, entry: bytes) -> None:
        log = self._logs.get(name)
        if log and not log.take(position, entry):
            self._tasks.start(self._catch_up(log))

    def resync(self) -> None:
        for log in self._logs.values():
            self._tasks.start(self._catch_up(log))

    def sweep(self) -> int:
        """Let go of the logs that nobody has asked for lately. Returns how many left memory."""
        now, held = self._now(), len(self._logs)
        self._lingering = {log: until for log, until in self._lingering.items() if until > now}
        return held - len(self._logs)

    def _read_again(self, name: str) -> None:
        if log := self._logs.get(name):
            self._tasks.start(self._catch_up(log))

    def _doubt_everything(self) -> None:
        logging.warn("the store may have gone back to an earlier state, so every log is read again")
        self.resync()

    @staticmethod
    async def _catch_up(log: Log[S, F]) -> None:
        while True:
            try:
                return await log.refresh()
            except Unavailable:
                await asyncio.sleep(RETRY_SECONDS)


class Logs(Generic[S, F]):
    """Finding the logs of one kind, which the services of races, events and windows all do."""

    def __init__(self, runner: Runner, kind: Kind[S, F]) -> None:
        self.store = runner.store
        self._runner, self._kind = runner, kind

    async def find(self, id: str) -> Log[S, F]:
        """Its `state` raises Refusal if there is no such log."""
        return await self._runner.open(self._kind, id)

    async def state_of(self, id: str) -> S | None:
        return log.state if id and (log := await self.find(id)).exists else None

    async def states_of(self, ids: Iterable[str]) -> list[S]:
        """Those that are gone or cannot be read are left out."""
        logs = [await self.find(id) for id in ids]
        return [log.state for log in logs if log.exists]
