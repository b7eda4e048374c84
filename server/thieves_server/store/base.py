"""The store's interface: guarded logs, ordered records, a due set, a clock and a feed.

A store knows no rules. Entries and records are bytes to it.
"""

import asyncio
import zlib
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from thieves_protocol.errors import ThievesError
from thieves_protocol.local import STORE_FORMAT

from ..runtime import logging
from ..runtime.clock import Clock
from ..runtime.tasks import PassingError

FORMAT = STORE_FORMAT
FORMAT_KEY = "format"
UPGRADING_KEY = "upgrading"  # the format that records may still have, until all are rewritten
CLOCK_KEY = "clock"

# The clock gains at most this between two ticks, so time in which no node could serve is not counted.
LONGEST_TICK = 1000
CONTROL = 0
# Records by key. None is no record.
Changes = Mapping[str, bytes | None]
_LARGEST_BATCH = 500
# A round trip costs as much CPU as several moves, so a busy node leaves this long between trips.
_BUSY_TRIP_SECONDS = 0.005


class Unavailable(PassingError):
    """The store did not answer, or cannot write. A write that fails so may still have happened."""


class StoreFull(Unavailable):
    """The store's disk or memory is full."""


class NotOurs(Unavailable):
    """The store no longer has the records that were required of it. Nothing was read or written."""


class Damaged(Unavailable):
    """The store's own files are spoilt. Unlike an outage, that does not pass."""


class Empty(ThievesError):
    """There is no store at that address, and none was to be made."""


class WentBack(Unavailable):
    """The store may have lost something since this work began, so the work must begin again."""

    def __str__(self) -> str:
        return "the store went back to an earlier state"


class Write(Struct, frozen=True, gc=False):
    """One entry for a log. It lands only if its lane and the control lane end in the tokens it expects."""

    log: str
    entry: bytes
    token: bytes  # unique; the lane ends in it afterwards
    lane: int
    lane_ends: bytes  # empty for a lane that was never written
    control_ends: bytes
    fence: bool  # the control lane ends in it too, which turns away every write decided before it
    wake: bool  # the log becomes due now


class Tick(NamedTuple):
    now: int
    claimed: list[str]  # logs that were due; each is due again at `lease`, unless rescheduled
    lease: int
    next_due: int | None


class Saved(NamedTuple):
    """One item of a snapshot: a record, a log's entries, or a packed log's."""

    kind: str
    key: str
    values: list[bytes]


class Feed(NamedTuple):
    """Who hears what other nodes did."""

    entry: Callable[[str, int, bytes], None]  # takes a log, a position and the entry that landed there
    news: Callable[[bytes], None]  # takes what another node announced
    resync: Callable[[], None]  # is called whenever anything may have been missed


class Store(ABC):
    """Every method may raise Unavailable."""

    address: str  # tells it from other stores, with no password in it
    place: str  # what messages call it

    def __init__(self, clock: Clock) -> None:
        self._connected = False
        # A setback is a time at which the store turned out to lack something that this node had seen in it.
        # No call that was made before one succeeds after it.
        self.setbacks = 0
        self.on_setback: list[Callable[[], None]] = []
        self.on_change: list[Callable[[Iterable[str]], None]] = []  # take the keys that this node has written
        # The feed need only bring the entries of logs that this node holds, from when it has read them.
        self.holds: Callable[[str], bool] = lambda log: True
        self.missed: Callable[[str], None] = lambda log: None  # takes a log that must be read again if held
        self._batch: list[tuple[Write, asyncio.Future[int]]] = []
        self._writer: asyncio.Task[None] | None = None
        self._monotonic = clock.monotonic
        self._clock, self._clock_at = 0, self._monotonic()

    def now(self) -> int:
        """The store's clock in milliseconds, as of the last tick and the time since."""
        since = int((self._monotonic() - self._clock_at) * 1000)
        return self._clock + (since if since < LONGEST_TICK else LONGEST_TICK)

    async def open(self, create: bool = True) -> None:
        """Raises ThievesError, with nothing changed, if the data is of a newer format. An older stays so."""
        if not self._connected:
            await self._connect(create)
            self._connected = True
        (stored,) = await self.get([FORMAT_KEY])
        if stored is not None:
            check_format(int(stored))
        elif create:
            await self.commit({FORMAT_KEY: None}, {FORMAT_KEY: str(FORMAT).encode()})
        else:
            raise Empty

    async def check_durable(self) -> None:  # noqa: B027
        """Raises ThievesError if it can lose what it has acknowledged. It need not be open."""

    async def check(self) -> None:  # noqa: B027
        """Look through the store's own files, if it has any. Raises Damaged."""

    async def set_aside(self) -> Path:
        """After Damaged: move the files to a folder, which is returned, so that the store is empty."""
        raise NotImplementedError

    def append(self, write: Write) -> asyncio.Future[int]:
        """The entry's position from 1, once it is durable, or 0 if a guard failed.

        Writes that arrive during one round trip share the next.
        """
        landed: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        self._batch.append((write, landed))
        if self._writer is None:
            self._writer = asyncio.create_task(self._write_batches())
        return landed

    async def begin(self, write: Write, expect: Changes, put: Changes) -> int | None:
        """`append` of a log's first entry and `commit` in one: all lands, or none. None if `expect` fails."""
        if position := await self._begin(write, expect, put):
            self._changed(put)
        return position

    async def commit(self, expect: Changes, put: Changes) -> bool:
        """Write all of `put` if every record in `expect` is as given, or nothing. None is no record."""
        if stored := await self._commit(expect, put):
            self._changed(put)
        return stored

    async def tick(self, lease: int, limit: int) -> Tick:
        """Advance the clock, and claim up to `limit` due logs for `lease` milliseconds."""
        tick = await self._tick(lease, limit)
        self._clock, self._clock_at = tick.now, self._monotonic()
        return tick

    async def follow(self, feed: Feed) -> None:
        """Pass on what other nodes do, until cancelled. A store for one node returns at once."""
        complained = False

        def news(message: bytes) -> None:
            nonlocal complained
            try:
                feed.news(message)
            except (ValueError, RecursionError, msgspec.MsgspecError):
                if not complained:
                    logging.warn("an announcement cannot be read")
                complained = True

        await self._follow(Feed(feed.entry, news, feed.resync))

    @property
    def feed_trouble(self) -> Unavailable | None:
        """Why other nodes cannot be heard, if they cannot."""
        return None

    def require(self, records: Changes) -> None:  # noqa: B027
        """From now on, every call raises NotOurs unless these records are as given.

        A store that only its one node can change has nothing to check.
        """

    async def has_nodes(self) -> bool:
        """Whether a node follows the feed. A store for one node has a lock instead."""
        return False

    async def take_over(self) -> bool:
        """False if another program serves from this store. It may take seconds to be sure."""
        return not await self.has_nodes()

    async def pack(self, log: str, entries: list[bytes]) -> bool:
        """Shrink a log that will not grow again. False, with nothing done, if it is longer than `entries`."""
        return bool(await self.pack_all({log: entries}))

    async def _follow(self, feed: Feed) -> None:  # noqa: B027
        """A store for one node has no feed."""

    def _changed(self, records: Changes) -> None:
        for listener in self.on_change:
            listener(records)

    def _went_back(self) -> None:
        self.setbacks += 1
        waiting, self._batch = self._batch, []
        for _, landed in waiting:
            if not landed.done():
                landed.set_exception(WentBack())
        for listener in self.on_setback:
            listener()

    async def _write_batches(self) -> None:
        try:
            while self._batch:
                batch, self._batch = self._batch[:_LARGEST_BATCH], self._batch[_LARGEST_BATCH:]
                began = self._monotonic()
                try:
                    positions = await self._append([write for write, _ in batch])
                except Exception as error:
                    for _, landed in batch:
                        if not landed.done():
                            landed.set_exception(error)
                    continue
                for (_, landed), position in zip(batch, positions, strict=True):
                    if not landed.done():
                        landed.set_result(position)
                if len(batch) + len(self._batch) > 2 and len(self._batch) < _LARGEST_BATCH:
                    await asyncio.sleep(began + _BUSY_TRIP_SECONDS - self._monotonic())
        finally:
            self._writer = None

    @abstractmethod
    async def _connect(self, create: bool) -> None: ...

    @abstractmethod
    async def _append(self, writes: list[Write]) -> list[int]: ...

    @abstractmethod
    async def _begin(self, write: Write, expect: Changes, put: Changes) -> int | None: ...

    @abstractmethod
    async def _tick(self, lease: int, limit: int) -> Tick: ...

    @abstractmethod
    async def close(self) -> None: ...

    @abstractmethod
    async def read(self, log: str, after: int = 0) -> list[bytes]:
        """The entries beyond position `after`, packed or not."""

    @abstractmethod
    async def reschedule(self, log: str, lease: int, due: int | None) -> None:
        """Set when a claimed log is next due, unless a write has woken it since the claim."""

    @abstractmethod
    async def pack_all(self, logs: Mapping[str, list[bytes]]) -> int:
        """Like `pack` for each log, in one trip. Returns how many were packed."""

    @abstractmethod
    async def drop(self, log: str) -> None:
        """Forget a packed log."""

    @abstractmethod
    async def get(self, keys: Sequence[str], /) -> list[bytes | None]: ...

    @abstractmethod
    async def scan(self, prefix: str, limit: int, skip: int = 0) -> list[tuple[str, bytes]]:
        """The records whose keys start with `prefix`, in key order. Keys are ASCII."""

    @abstractmethod
    async def count(self, first: str, beyond: str) -> int:
        """How many records have a key from `first` up to, but not including, `beyond`."""

    @abstractmethod
    async def _commit(self, expect: Changes, put: Changes) -> bool: ...

    @abstractmethod
    async def announce(self, message: bytes) -> None:
        """Tell the other nodes something that is not worth keeping."""

    @abstractmethod
    def snapshot(self) -> AsyncGenerator[Saved, None]:
        """Everything, as it was at one moment, while the store goes on working. Close it after use."""


def check_format(found: int) -> None:
    if found > FORMAT:
        raise ThievesError(f"this data has format {found} and this Thieves reads up to {FORMAT}: upgrade it")


def pack_entries(entries: list[bytes]) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(entries))


def unpack_entries(packed: bytes) -> list[bytes]:
    """A damaged pack reads as one entry that cannot be decoded, so it spoils only its own log."""
    try:
        return msgspec.msgpack.decode(zlib.decompress(packed), type=list[bytes])
    except (zlib.error, msgspec.MsgspecError):
        return [packed]
