"""Keeps one state in step with its log, and stores the facts that are decided from it.

No node owns a log. Each holds a copy of the state while it has a use for it, and the store's guards
turn away whatever was decided from an outdated copy.
"""

import asyncio
import itertools
from collections.abc import Callable
from typing import Generic

from thieves_protocol.errors import Refusal, RefusalCode

from ..domain.event.facts import EventFact
from ..domain.event.state import Event
from ..domain.race.facts import RaceFact
from ..domain.race.state import Race
from ..runtime import logging
from ..store.base import CONTROL, Store, Unavailable, Write
from .kinds import F, Kind, S, encode_entry

RETRY_SECONDS = 0.2
_ENTRIES_AT_A_TIME = 300


class Writer:
    """What all of one node's logs share when they write."""

    def __init__(self, store: Store, node: bytes) -> None:
        self.store = store
        self.woken = asyncio.Event()  # set after each write that makes a log due
        self.troubles: dict[bytes, Unavailable] = {}  # why each write that is being tried again failed
        self._node = node
        self._written = itertools.count()

    def new_token(self) -> bytes:
        return self._node + next(self._written).to_bytes(5, "big")


class Log(Generic[S, F]):
    """One log's state. It is kept current for as long as anything refers to it."""

    def __init__(self, writer: Writer, kind: Kind[S, F], id: str) -> None:
        self.id = id
        self.name = kind.log_name(id)
        # Called with each fact once the state has it, or with None if the store has lost facts.
        self.listeners: list[Callable[[F | None], None]] = []
        self._writer = writer
        self._kind = kind
        self._state: S | None = None
        self._position = 0
        self._lanes: dict[int, bytes] = {}
        self._early: dict[int, bytes] = {}  # entries that were heard of before an earlier one
        self._unconfirmed: set[bytes] = set()  # this node's tokens that have yet to be seen in the log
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
            return not self.exists and await self._store(first, self._writer.store.now())

    async def submit(self, decide: Callable[[S, int], F | None]) -> F | None:
        """Store what `decide` makes of the state and the time, and return it once the state has it.

        `decide` must be pure, because it runs again after each conflict. Say that Ana moves on this node
        just as an organiser pauses the race on another:

        1. `decide` sees a running race and gives Moved. The write names the tokens that Ana's lane and
           the control lane end in, as far as this node knows.
        2. The pause has landed first, so the control lane ends in another token. The store refuses.
        3. This node reads the entries that it lacks. `decide` now sees a paused race and raises Refusal.

        Had the other node stored a rival's move instead, the write would have landed: lanes are separate.

        If the store fails in step 2, the write may have landed all the same. It is sent again, with the
        same token, until the store answers. The log is then read, and the write counts as stored if that
        token is in it. So this waits for as long as the store is down, and must not be cancelled.
        """
        clock = self._writer.store.now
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
            for position, entry in enumerate(await self._writer.store.read(self.name, known), known + 1):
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
        writer, lane, lanes = self._writer, fact.lane, self._lanes
        token = writer.new_token()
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
                position = await writer.store.append(write)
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
            writer.woken.set()
        return True

    async def _insist(self, write: Write, error: Unavailable) -> bool:
        """The same token and guards go out again, so the write lands at most once."""
        troubles = self._writer.troubles
        try:
            while True:
                troubles[write.token] = error
                await asyncio.sleep(RETRY_SECONDS)
                try:
                    return await self._resolve(write, await self._writer.store.append(write), certain=False)
                except Unavailable as again:
                    error = again
        finally:
            del troubles[write.token]

    async def _resolve(self, write: Write, position: int, certain: bool) -> bool:
        """Returns whether the write is in the log, after taking in the entries that decide the matter.

        `position` is the store's answer. It is not `certain` if an earlier attempt may have landed.
        """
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
            entries = await self._writer.store.read(self.name)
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


RaceLog = Log[Race, RaceFact]
EventLog = Log[Event, EventFact]
