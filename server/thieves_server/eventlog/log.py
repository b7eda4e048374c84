"""Keeps one state in step with its log, and stores the facts that are decided from it.

No node owns a log. Each holds a copy of the state while it has a use for it, and the store's guards
turn away whatever was decided from an outdated copy.
"""

import asyncio
import itertools
import zlib
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Generic

from msgspec import Struct

from thieves_protocol.errors import Refusal, RefusalCode

from ..domain.event.facts import EventFact
from ..domain.event.state import Event
from ..domain.race.facts import RaceFact
from ..domain.race.state import Race
from ..domain.window.state import Window, WindowFact
from ..runtime import logging
from ..runtime.tasks import PassingError, Tasks
from ..store.base import CONTROL, Store, Unavailable, WentBack, Write
from ..store.transaction import Transaction
from .kinds import F, Kind, S, encode_entry

RETRY_SECONDS = 0.2
_ENTRIES_AT_A_TIME = 300


Send = Callable[[Write], Awaitable[int | None]]


class NoLog(Refusal, PassingError):
    """The log is empty or cannot be read. That can come about at any time, so it is nobody's bug."""


class Writer:
    """What all of one node's logs share when they write."""

    def __init__(self, store: Store, tasks: Tasks, node: bytes) -> None:
        self.store, self.tasks = store, tasks
        self.unconfirmed: set[bytes] = set()  # the tokens that have yet to be seen in their logs
        self.woken = asyncio.Event()  # set after each write that makes a log due
        self.troubles: dict[bytes, Unavailable] = {}  # why each write that is being tried again failed
        self.unreadable: set[str] = set()  # the logs that hold an entry which this version cannot take in
        self._node = node
        self._written = itertools.count()

    def new_token(self) -> bytes:
        return self._node + next(self._written).to_bytes(5, "big")


class _Sent(Struct, Generic[F]):
    """A write on its way, and the counts of setbacks and rebuilds that it was decided at."""

    fact: F
    at: int
    write: Write
    setbacks: int
    rebuilds: int
    answer: asyncio.Future[int] | None  # None if it was held back, because the state is in doubt


class Log(Generic[S, F]):
    """One log's state. It is kept current for as long as anything refers to it."""

    def __init__(self, writer: Writer, kind: Kind[S, F], id: str) -> None:
        self.id = id
        self.name = kind.log_name(id)
        # Called with each fact once the state has it, or with None just before the state is thrown away.
        self.listeners: list[Callable[[F | None], None]] = []
        self._writer = writer
        self._kind = kind
        self._state: S | None = None
        self._position = 0
        self._last_entry = b""
        self._checksum = 0  # of all the entries that the state has
        self._setbacks = writer.store.setbacks  # as counted when the state was last known to be the store's
        self._suspect = False  # whether only reading the whole log can show that it still is
        self._rebuilds = 0
        self._lanes: dict[int, bytes] = {}
        self._early: dict[int, bytes] = {}  # entries that were heard of before an earlier one
        self._lock = asyncio.Lock()
        self._reading = asyncio.Lock()
        self._reads_begun = self._last_read = 0

    @property
    def exists(self) -> bool:
        return self._state is not None

    @property
    def state(self) -> S:
        """Raises Refusal if the log is empty or cannot be read."""
        if self._state is None:
            self._check_readable()
            raise NoLog(RefusalCode.UNKNOWN, f"there is no such {self._kind.noun}, or it is no longer kept")
        return self._state

    async def begin(self, make: Callable[[Transaction], Awaitable[F | None]]) -> bool:
        """Store the first fact that `make` gives, in one step with its changes to records.

        So no log exists that cannot be found, and no record names a log that a crash kept from existing.
        It runs again after each conflict. False if it gives none, or the log has a first fact already.
        """
        store = self._writer.store
        async with self._lock:
            while not self.exists:
                self._check_readable()
                if (first := await make(records := Transaction(store))) is None or self.exists:
                    await self.refresh()
                    break
                send = partial(store.begin, expect=records.expect, put=records.changes)
                if await self._landed(self._prepare(first, store.now()), send):
                    return True
            return False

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

        If the store has lost facts of this log meanwhile, this raises Refusal.
        """
        clock = self._writer.store.now
        while (fact := decide(self.state, now := clock())) is not None:
            if fact.lane > CONTROL:
                if await self._landed(self._send(fact, now)):
                    return fact
                continue
            # Everyone writes to these lanes, so this node's writers take turns rather than collide.
            async with self._lock:
                fact = decide(self.state, now := clock())
                if fact is None or await self._landed(self._send(fact, now)):
                    return fact
        return None

    def submit_then(self, decide: Callable[[S, int], F], then: Callable[[Exception | None], None]) -> None:
        """`submit` for a seat's lane, with no task unless the write meets trouble. Moves go this way.

        If the first `decide` raises, so does this. Otherwise `then` is called later, with the error if any.
        """
        now = self._writer.store.now()
        sent = self._send(decide(self.state, now), now)
        if sent.answer:
            sent.answer.add_done_callback(partial(self._answered, sent, decide, then))
        else:
            self._writer.tasks.start(self._see_through(sent, decide, then))

    async def refresh(self) -> None:
        """Take in everything that was stored before this call. Raises Unavailable."""
        needed = self._reads_begun + 1
        async with self._reading:
            if self._last_read >= needed and not self._in_doubt:
                return
            self._reads_begun += 1
            if self._in_doubt or not await self._read_on():
                await self._read_all()
            self._last_read = self._reads_begun

    def take(self, position: int, entry: bytes) -> bool:
        """Take in an entry that has landed. False if that needs a `refresh`."""
        if position > self._position:
            self._early[position] = entry
        if self._in_doubt:
            return False
        while (ready := self._early.pop(self._position + 1, None)) is not None:
            try:
                self._apply(ready, *self._kind.decode(ready))
            except Exception:
                # It is for `_read_all` to find out whether the store really holds such an entry.
                self._suspect = True
                return False
        return self._position >= position

    @property
    def _in_doubt(self) -> bool:
        return self._suspect or self._setbacks != self._writer.store.setbacks

    def _check_readable(self) -> None:
        if self.name in self._writer.unreadable:
            raise NoLog(
                RefusalCode.LOST, f"this {self._kind.noun} holds something that the server cannot read"
            )

    async def _read_on(self) -> bool:
        """Take in the newer entries. False if they do not follow from the last one that the state has."""
        known, last = self._position, self._last_entry
        if not known:
            return False
        entries = await self._writer.store.read(self.name, known - 1)
        if entries[:1] != [last]:
            return False
        for position, entry in enumerate(entries, known):
            self.take(position, entry)
            if position % _ENTRIES_AT_A_TIME == 0:
                await asyncio.sleep(0)
        return not self._in_doubt

    async def _read_all(self) -> None:
        """Make the state that of the stored log, whatever it was before."""
        store, unreadable = self._writer.store, self._writer.unreadable
        # While the state is in doubt, entries that are heard of wait their turn.
        self._suspect, self._early, setbacks = True, {}, store.setbacks
        entries = await store.read(self.name)
        if self._position > len(entries) or zlib.crc32(b"".join(entries[: self._position])) != self._checksum:
            logging.warn("the store lost facts", log=self.name)
            self._forget()
        for entry in entries[self._position :]:
            try:
                self._apply(entry, *self._kind.decode(entry))
            except Exception as error:
                if self.name not in unreadable:
                    where = {"log": self.name, "position": self._position + 1, "cause": type(error).__name__}
                    logging.warn("a log cannot be read, and is refused", **where)
                unreadable.add(self.name)
                self._forget()
                break
            if self._position % _ENTRIES_AT_A_TIME == 0:
                await asyncio.sleep(0)
        else:
            unreadable.discard(self.name)
        self._suspect, self._setbacks = False, setbacks
        if self._in_doubt:
            raise WentBack
        self._early = {
            position: entry for position, entry in self._early.items() if position > self._position
        }
        self.take(0, b"")

    def _forget(self) -> None:
        self._tell(None)
        self._state, self._position, self._lanes, self._early = None, 0, {}, {}
        self._last_entry, self._checksum = b"", 0
        self._rebuilds += 1

    def _send(self, fact: F, at: int) -> _Sent[F]:
        sent = self._prepare(fact, at)
        sent.answer = None if self._in_doubt else self._writer.store.append(sent.write)
        return sent

    def _prepare(self, fact: F, at: int) -> _Sent[F]:
        writer, lane, lanes = self._writer, fact.lane, self._lanes
        token = writer.new_token()
        entry = encode_entry((token, at, fact))
        lane_ends, control_ends = lanes.get(lane, b""), lanes.get(CONTROL, b"")
        write = Write(self.name, entry, token, lane, lane_ends, control_ends, fact.fences, fact.wakes)
        writer.unconfirmed.add(token)
        return _Sent(fact, at, write, self._setbacks, self._rebuilds, None)

    def _take_own(self, sent: _Sent[F], position: int | None) -> bool:
        """Take in a write that has landed right after all that the state has, as nearly every one does."""
        if position != self._position + 1 or self._early or self._in_doubt:
            return False
        self._apply(sent.write.entry, sent.write.token, sent.at, sent.fact)
        if sent.write.wake:
            self._writer.woken.set()
        return True

    def _answered(
        self,
        sent: _Sent[F],
        decide: Callable[[S, int], F],
        then: Callable[[Exception | None], None],
        answer: asyncio.Future[int],
    ) -> None:
        try:
            taken = self._take_own(sent, answer.result())
        except Exception:
            # `_see_through` meets the same error, and knows what to do about each kind.
            taken = False
        if taken:
            then(None)
        else:
            self._writer.tasks.start(self._see_through(sent, decide, then))

    async def _see_through(
        self, sent: _Sent[F], decide: Callable[[S, int], F], then: Callable[[Exception | None], None]
    ) -> None:
        try:
            if not await self._landed(sent):
                await self.submit(decide)
        except Exception as error:
            then(error)
        else:
            then(None)

    async def _landed(self, sent: _Sent[F], send: Send | None = None) -> bool:
        """Whether the write is in the log. If so, the state has it. `send` is for a log's first."""
        write = sent.write
        try:
            answer = send(write) if send and not self._in_doubt else sent.answer
            position = await answer if answer else None
            if self._take_own(sent, position):
                return True
            landed = await self._resolve(write, position, sent.rebuilds, certain=True)
        except Unavailable as error:
            if send:
                # Whoever opens something can ask again, and should not wait for as long as the store is full.
                raise
            landed = await self._insist(sent, error)
        finally:
            self._writer.unconfirmed.discard(write.token)
        # A control fact may follow from what was seen in another log, which a setback may have undone.
        if not landed and write.lane == CONTROL and sent.setbacks != self._writer.store.setbacks:
            raise WentBack
        if landed and write.wake:
            self._writer.woken.set()
        return landed

    async def _insist(self, sent: _Sent[F], error: Unavailable) -> bool:
        """The same token and guards go out again, so the write lands at most once."""
        write, store, troubles = sent.write, self._writer.store, self._writer.troubles
        try:
            while True:
                troubles[write.token] = error
                await asyncio.sleep(RETRY_SECONDS)
                try:
                    valid = (sent.setbacks, sent.rebuilds) == (store.setbacks, self._rebuilds)
                    position = await store.append(write) if valid else None
                    return await self._resolve(write, position, sent.rebuilds, certain=False)
                except Unavailable as again:
                    error = again
        finally:
            del troubles[write.token]

    async def _resolve(self, write: Write, position: int | None, rebuilds: int, certain: bool) -> bool:
        """Returns whether the write is in the log, after taking in the entries that decide the matter.

        `position` is the store's answer, or None if its records had changed or it was not sent, for fear
        that it was decided from lost facts. It is not `certain` if an earlier attempt may have landed.
        """
        if position:
            if not self.take(position, write.entry):
                await self.refresh()
        elif position is None or not (certain and self._outdated(write)):
            await self.refresh()
        stored = write.token not in self._writer.unconfirmed
        if not stored and (position or (position == 0 and not self._outdated(write))):
            # The store's answer makes no sense for this state.
            async with self._reading:
                await self._read_all()
        elif rebuilds == self._rebuilds:
            return stored
        self._check_readable()
        raise NoLog(RefusalCode.LOST, f"the store no longer has all of this {self._kind.noun}")

    def _outdated(self, write: Write) -> bool:
        lanes = self._lanes
        return (lanes.get(write.lane, b""), lanes.get(CONTROL, b"")) != (write.lane_ends, write.control_ends)

    def _apply(self, entry: bytes, token: bytes, at: int, fact: F) -> None:
        self._state = self._kind.apply(self._state, fact, at)
        self._position += 1
        self._last_entry, self._checksum = entry, zlib.crc32(entry, self._checksum)
        self._lanes[fact.lane] = token
        if fact.fences:
            self._lanes[CONTROL] = token
        self._writer.unconfirmed.discard(token)
        self._tell(fact)

    def _tell(self, fact: F | None) -> None:
        for listener in self.listeners[:]:
            try:
                listener(fact)
            except Exception as error:
                logging.bug(error, log=self.name)


RaceLog = Log[Race, RaceFact]
EventLog = Log[Event, EventFact]
WindowLog = Log[Window, WindowFact]
