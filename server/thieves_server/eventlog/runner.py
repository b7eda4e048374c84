"""Keeps a state in step with its log, and stores the facts that are decided from it.

No node owns a log. Each holds a copy of the state while it has a use for it, and the store's guards
turn away whatever was decided from an outdated copy.
"""

import asyncio
import itertools
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

import msgspec

from thieves_protocol.errors import Refusal, RefusalCode

from ..domain.facts import Fact
from ..runtime import logging
from ..runtime.tasks import Tasks
from ..store.base import CONTROL, Store, Unavailable, Write

S = TypeVar("S")
F = TypeVar("F", bound=Fact)

_LINGER_SECONDS = 5
_RETRY_SECONDS = 0.2
_ENTRIES_AT_A_TIME = 300

encode_entry = msgspec.msgpack.Encoder().encode


@dataclass(frozen=True)
class Kind(Generic[S, F]):
    """A kind of log. An entry is (token, time on the store's clock, fact)."""

    noun: str
    decode: Callable[[bytes], tuple[bytes, int, F]]
    apply: Callable[[S | None, F, int], S]

    def log_name(self, id: str) -> str:
        return f"{self.noun}:{id}"


class Log(Generic[S, F]):
    """One log's state. It is kept current for as long as anything refers to it."""

    def __init__(self, runner: "Runner", kind: Kind[S, F], id: str) -> None:
        self.id = id
        self.name = kind.log_name(id)
        # Called with each fact once the state has it, or with None if the store has lost facts.
        self.listeners: list[Callable[[F | None], None]] = []
        self._runner = runner
        self._kind = kind
        self._state: S | None = None
        self._position = 0
        self._lanes: dict[int, bytes] = {}
        self._early: dict[int, bytes] = {}
        self._unconfirmed: set[bytes] = set()
        self._turn = asyncio.Lock()
        self._reading = asyncio.Lock()
        self._reads_begun = self._last_read = 0

    @property
    def exists(self) -> bool:
        return self._state is not None

    @property
    def state(self) -> S:
        """Raises Refusal if the log is empty."""
        if self._state is None:
            raise Refusal(RefusalCode.UNKNOWN, f"there is no such {self._kind.noun}, or it is no longer kept")
        return self._state

    async def begin(self, first: F) -> bool:
        """Store the first fact. False if the log has one."""
        async with self._turn:
            return not self.exists and await self._store(first, self._runner.store.now())

    async def submit(self, decide: Callable[[S, int], F | None]) -> F | None:
        """Store what `decide` makes of the state and the time, and return it once the state has it.

        `decide` runs again after each conflict. While the store is down this waits, for a write that
        failed may have landed, and only the store can tell. Do not cancel it, for the same reason.
        """
        clock = self._runner.store.now
        while (fact := decide(self.state, now := clock())) is not None:
            if fact.lane > CONTROL:
                if await self._store(fact, now):
                    return fact
                continue
            # Everyone writes to these lanes, so this node's writers take turns rather than collide.
            async with self._turn:
                if (fact := decide(self.state, now := clock())) is None or await self._store(fact, now):
                    return fact
        return None

    async def refresh(self) -> None:
        """Take in everything that was stored before this call. Raises Unavailable."""
        needed = self._reads_begun + 1
        async with self._reading:
            if self._last_read >= needed:
                return
            self._reads_begun += 1
            known = self._position
            for position, entry in enumerate(await self._runner.store.read(self.name, known), known + 1):
                self.take(position, entry)
                if position % _ENTRIES_AT_A_TIME == 0:
                    await asyncio.sleep(0)
            self._last_read = self._reads_begun

    def take(self, position: int, entry: bytes) -> bool:
        """Take in an entry that has landed. False if some before it are still missing."""
        if position > self._position:
            self._early[position] = entry
        while (ready := self._early.pop(self._position + 1, None)) is not None:
            self._apply(*self._kind.decode(ready))
        return self._position >= position

    async def _store(self, fact: F, at: int) -> bool:
        runner, lane, lanes = self._runner, fact.lane, self._lanes
        token = runner.new_token()
        entry = encode_entry((token, at, fact))
        write = Write(
            self.name,
            entry,
            token,
            lane,
            lanes.get(lane, b""),
            lanes.get(CONTROL, b""),
            fact.fences,
            fact.wakes,
        )
        self._unconfirmed.add(token)
        try:
            try:
                position = await runner.store.append(write)
                if position == self._position + 1 and not self._early:
                    self._apply(token, at, fact)
                elif not await self._resolve(write, position, certain=True):
                    return False
            except Unavailable as error:
                if not await self._insist(write, error):
                    return False
        finally:
            self._unconfirmed.discard(token)
        if write.wake:
            runner.on_wake()
        return True

    async def _insist(self, write: Write, error: Unavailable) -> bool:
        """The same token and guards go out again, so the write lands at most once."""
        troubles = self._runner.troubles
        try:
            while True:
                troubles[write.token] = str(error)
                await asyncio.sleep(_RETRY_SECONDS)
                try:
                    return await self._resolve(write, await self._runner.store.append(write), certain=False)
                except Unavailable as again:
                    error = again
        finally:
            del troubles[write.token]

    async def _resolve(self, write: Write, position: int, certain: bool) -> bool:
        """Whether the write is in the log. Either way, the state then has whatever decided that."""
        if position:
            if not self.take(position, write.entry):
                await self.refresh()
        elif not (certain and self._outdated(write)):
            await self.refresh()
        if write.token not in self._unconfirmed:
            return True
        if position or not self._outdated(write):
            await self._start_over()
            raise Refusal(RefusalCode.LOST, f"the store no longer has all of this {self._kind.noun}")
        return False

    def _outdated(self, write: Write) -> bool:
        lanes = self._lanes
        return (lanes.get(write.lane, b""), lanes.get(CONTROL, b"")) != (write.lane_ends, write.control_ends)

    async def _start_over(self) -> None:
        """The store has gone back in time, as a Redis without `appendfsync always` can."""
        logging.warn("the store lost facts", log=self.name)
        async with self._reading:
            entries = await self._runner.store.read(self.name)
            self._tell(None)
            self._state, self._position, self._lanes, self._early = None, 0, {}, {}
            for position, entry in enumerate(entries, 1):
                self.take(position, entry)

    def _apply(self, token: bytes, at: int, fact: F) -> None:
        self._state = self._kind.apply(self._state, fact, at)
        self._position += 1
        self._lanes[fact.lane] = token
        if fact.fences:
            self._lanes[CONTROL] = token
        self._unconfirmed.discard(token)
        self._tell(fact)

    def _tell(self, fact: F | None) -> None:
        for listener in self.listeners[:]:
            try:
                listener(fact)
            except Exception as error:
                logging.bug(error, log=self.name)


class Runner:
    def __init__(self, store: Store, tasks: Tasks) -> None:
        self.store = store
        self.on_wake: Callable[[], None] = lambda: None
        self.troubles: dict[bytes, str] = {}  # why each write that is being tried again failed
        self._tasks = tasks
        self._logs: WeakValueDictionary[str, Log[Any, Any]] = WeakValueDictionary()
        self._lingering: dict[Log[Any, Any], float] = {}
        self._token_start = secrets.token_bytes(6)
        self._tokens = itertools.count()

    def __len__(self) -> int:
        return len(self._logs)

    async def open(self, kind: Kind[S, F], id: str) -> Log[S, F]:
        """The log as it is now, perhaps empty. Raises Unavailable."""
        log = self._logs.get(kind.log_name(id))
        if log is None:
            log = self._logs[kind.log_name(id)] = Log(self, kind, id)
        self._lingering[log] = time.monotonic() + _LINGER_SECONDS
        await log.refresh()
        return log

    def new_token(self) -> bytes:
        return self._token_start + next(self._tokens).to_bytes(5, "big")

    def entry(self, name: str, position: int, entry: bytes) -> None:
        log = self._logs.get(name)
        if log and not log.take(position, entry):
            self._tasks.start(self._catch_up(log))

    def resync(self) -> None:
        for log in self._logs.values():
            self._tasks.start(self._catch_up(log))

    def sweep(self) -> int:
        """Let go of the logs that nobody has asked for lately. Returns how many left memory."""
        now, held = time.monotonic(), len(self._logs)
        self._lingering = {log: until for log, until in self._lingering.items() if until > now}
        return held - len(self._logs)

    @staticmethod
    async def _catch_up(log: Log[S, F]) -> None:
        while True:
            try:
                return await log.refresh()
            except Unavailable:
                await asyncio.sleep(_RETRY_SECONDS)
