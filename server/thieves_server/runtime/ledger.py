"""What a server counts for its limits and its metrics."""

from collections import Counter

from .clock import Clock
from .rate_limit import RateLimits

ALL_CONNECTIONS = "connections"


class Ledger:
    """The ledger of a server that is one process."""

    workers = 1

    def __init__(self) -> None:
        self._open: Counter[str] = Counter()

    def add(self, key: str, amount: int) -> int:
        """Change the count of something that is open now, such as an address's connections, and return it."""
        count = self._open[key] = self._open[key] + amount
        if not count:
            del self._open[key]
        return count

    def rate_limits(self, clock: Clock, rate: float, burst: float) -> RateLimits:
        return RateLimits(clock, rate, burst)

    def report(self, figures: list[int]) -> list[list[int]]:
        """Make this worker's figures known. Returns each worker's latest."""
        return [figures]

    def last_report(self) -> list[int]:
        """The figures that this worker, or the one that it replaces, last made known."""
        return []
