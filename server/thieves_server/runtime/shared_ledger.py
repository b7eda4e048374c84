"""The ledger of a server with several workers, in memory that they share."""

import ctypes
import hashlib
from multiprocessing.sharedctypes import RawArray

from .clock import Clock
from .ledger import ALL_CONNECTIONS, Ledger
from .rate_limit import RateLimits

# Keys that share a slot share a limit. With 10,000 keys in use, about one in 26 does, which matters only
# if the two together are over it.
_SLOTS = 2**18
_MOST_FIGURES = 32
_MOST_RATE_LIMITS = 12


class SharedLedger(Ledger):
    """Each worker is given a copy, whose `worker` is its number.

    It has no lock, which a worker could die holding. A worker writes only its own counts. Rate limits are
    written by all, so two at the same instant may be charged as one.
    """

    def __init__(self, workers: int, salt: bytes) -> None:
        self.workers, self.worker = workers, 0
        self._salt = salt
        self._counts = [RawArray(ctypes.c_int32, _SLOTS) for _ in range(workers)]
        self._figures = [RawArray(ctypes.c_int64, _MOST_FIGURES) for _ in range(workers)]
        self.full_at = RawArray(ctypes.c_double, _SLOTS * _MOST_RATE_LIMITS)
        self._rate_limits = 0

    def add(self, key: str, amount: int) -> int:
        slot = self.slot(key)
        self._counts[self.worker][slot] += amount
        return sum(counts[slot] for counts in self._counts)

    def rate_limits(self, clock: Clock, rate: float, burst: float) -> RateLimits:
        # Every worker makes its rate limits in the same order, so each finds the same slots.
        first, self._rate_limits = self._rate_limits * _SLOTS, self._rate_limits + 1
        assert self._rate_limits <= _MOST_RATE_LIMITS
        return _SharedRateLimits(self, first, clock, rate, burst)

    def report(self, figures: list[int]) -> list[list[int]]:
        self._figures[self.worker][: len(figures)] = [*figures]
        return [row[: len(figures)] for row in self._figures]

    def last_report(self) -> list[int]:
        return list(self._figures[self.worker])

    def clear(self, worker: int) -> None:
        """Forget what a worker had open, once it has died."""
        ctypes.memset(self._counts[worker], 0, ctypes.sizeof(self._counts[worker]))

    def slot(self, key: str) -> int:
        if key == ALL_CONNECTIONS:
            return 0
        # The salt keeps anyone from choosing a name that shares another's limits.
        digest = hashlib.blake2s(key.encode(), digest_size=4, key=self._salt).digest()
        return 1 + int.from_bytes(digest) % (_SLOTS - 1)


class _SharedRateLimits(RateLimits):
    """Each bucket is one number: the time at which it will be full again."""

    def __init__(self, ledger: SharedLedger, first: int, clock: Clock, rate: float, burst: float) -> None:
        super().__init__(clock, rate, burst)
        self._ledger, self._first = ledger, first

    def has(self, who: str, amount: float = 1) -> bool:
        return self._burst - self._owed(self._slot(who)) * self._rate >= amount

    def spend(self, who: str, amount: float) -> float:
        slot = self._slot(who)
        self._ledger.full_at[slot] = self._clock.monotonic() + self._owed(slot) + amount / self._rate
        return self._burst - self._owed(slot) * self._rate

    def _owed(self, slot: int) -> float:
        """Seconds until the bucket is full."""
        return max(float(self._ledger.full_at[slot]) - self._clock.monotonic(), 0)

    def _slot(self, who: str) -> int:
        return self._ledger.slot(who) + self._first
