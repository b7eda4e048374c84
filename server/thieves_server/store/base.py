"""The store's interface: guarded logs, ordered records, a due set, a clock and a feed.

A store knows no rules. Entries and records are bytes to it.
"""

import asyncio
import zlib
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from typing import NamedTuple

import msgspec
from msgspec import Struct

from thieves_protocol.errors import ThievesError

from ..runtime.clock import Clock
from ..runtime.tasks import PassingError

FORMAT = 1
FORMAT_KEY = "format"
CLOCK_KEY = "clock"

# The clock gains at most this between two ticks, so time in which no node could serve is not counted.
LONGEST_TICK = 1000
CONTROL = 0
_LARGEST_BATCH = 500
# A round trip costs as much CPU as several moves, so a busy node leaves this long between trips.
_BUSY_TRIP_SECONDS = 0.005


class Unavailable(PassingError):
    """The store did not answer, or cannot write. A write that fails so may still have happened."""


class StoreFull(Unavailable):
    """The store's disk or memory is full."""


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

    def __init__(self, clock: Clock) -> None:
        self.warnings: list[str] = []  # settings that break the promise to lose nothing
        self._batch: list[tuple[Write, asyncio.Future[int]]] = []
        self._writer: asyncio.Task[None] | None = None
        self._monotonic = clock.monotonic
        self._clock, self._clock_at = 0, self._monotonic()

    def now(self) -> int:
        """The store's clock in milliseconds, as of the last tick and the time since."""
        since = int((self._monotonic() - self._clock_at) * 1000)
        return self._clock + (since if since < LONGEST_TICK else LONGEST_TICK)

    async def open(self) -> None:
        """Raises ThievesError, with nothing changed, if the data is of a newer format."""
        await self._connect()
        (stored,) = await self.get([FORMAT_KEY])
        if stored is None:
            await self.commit({FORMAT_KEY: None}, {FORMAT_KEY: str(FORMAT).encode()})
        else:
            check_format(int(stored))

    def append(self, write: Write) -> asyncio.Future[int]:
        """The entry's position from 1, once it is durable, or 0 if a guard failed.

        Writes that arrive during one round trip share the next.
        """
        landed: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        self._batch.append((write, landed))
        if self._writer is None:
            self._writer = asyncio.create_task(self._write_batches())
        return landed

    async def tick(self, lease: int, limit: int) -> Tick:
        """Advance the clock, and claim up to `limit` due logs for `lease` milliseconds."""
        tick = await self._tick(lease, limit)
        self._clock, self._clock_at = tick.now, self._monotonic()
        return tick

    async def follow(self, feed: Feed) -> None:  # noqa: B027
        """Pass on what other nodes do, until cancelled. A store for one node returns at once."""

    async def has_nodes(self) -> bool:
        """Whether a node follows the feed. A store for one node has a lock instead."""
        return False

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
    async def _connect(self) -> None: ...

    @abstractmethod
    async def _append(self, writes: list[Write]) -> list[int]: ...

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
    async def pack(self, log: str, entries: list[bytes]) -> bool:
        """Shrink a log that will not grow again. False, with nothing done, if it is longer than `entries`."""

    @abstractmethod
    async def drop(self, log: str) -> None:
        """Forget a packed log."""

    @abstractmethod
    async def get(self, keys: Sequence[str], /) -> list[bytes | None]: ...

    @abstractmethod
    async def scan(self, prefix: str, limit: int, skip: int = 0) -> list[tuple[str, bytes]]:
        """The records whose keys start with `prefix`, in key order. Keys are ASCII."""

    @abstractmethod
    async def commit(self, expect: Mapping[str, bytes | None], put: Mapping[str, bytes | None]) -> bool:
        """Write all of `put` if every record in `expect` is as given, or nothing. None is no record."""

    @abstractmethod
    async def announce(self, message: bytes) -> None:
        """Tell the other nodes something that is not worth keeping."""

    @abstractmethod
    def snapshot(self) -> AsyncIterator[Saved]:
        """Everything, as it was at one moment, while the store goes on working."""


def check_format(found: int) -> None:
    if found > FORMAT:
        raise ThievesError(f"this data has format {found} and this Thieves reads up to {FORMAT}: upgrade it")


def pack_entries(entries: list[bytes]) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(entries))


def unpack_entries(packed: bytes) -> list[bytes]:
    return msgspec.msgpack.decode(zlib.decompress(packed), type=list[bytes])
