"""Token buckets: each holds up to `burst`, and refills at `rate` a second."""

from .clock import Clock

_FEWEST_TO_SWEEP = 100


class RateLimit:
    __slots__ = ("_at", "_burst", "_left", "_now", "_rate")

    def __init__(self, clock: Clock, rate: float, burst: float) -> None:
        self._now, self._rate, self._burst = clock.monotonic, rate, burst
        self._left, self._at = burst, self._now()

    def spend(self, amount: float = 1) -> float:
        """Returns what is left afterwards. Below zero, the spender is over the limit."""
        now = self._now()
        left, self._at = self._left + (now - self._at) * self._rate, now
        self._left = (left if left < self._burst else self._burst) - amount
        return self._left


class RateLimits:
    """A bucket for each address or player. Those that are full again are forgotten."""

    def __init__(self, clock: Clock, rate: float, burst: float) -> None:
        self._clock, self._rate, self._burst = clock, rate, burst
        self._each: dict[str, RateLimit] = {}
        self._sweep_at = _FEWEST_TO_SWEEP

    def has(self, who: str, amount: float = 1) -> bool:
        return (self._each[who].spend(0) if who in self._each else self._burst) >= amount

    def take(self, who: str, amount: float = 1) -> bool:
        """Returns False, at no cost, if too little is left."""
        if not self.has(who, amount):
            return False
        self.spend(who, amount)
        return True

    def spend(self, who: str, amount: float) -> float:
        """Returns what is left, which may be a debt. An amount below zero is a refund."""
        left = self._each.setdefault(who, RateLimit(self._clock, self._rate, self._burst)).spend(amount)
        if len(self._each) >= self._sweep_at:
            self._each = {key: it for key, it in self._each.items() if it.spend(0) < self._burst}
            self._sweep_at = 2 * len(self._each) + _FEWEST_TO_SWEEP
        return left
