"""Token buckets."""

import time


class Allowance:
    __slots__ = ("_at", "_burst", "_left", "_rate")

    def __init__(self, rate: float, burst: float) -> None:
        self._rate, self._burst = rate, burst
        self._left, self._at = burst, time.monotonic()

    def spend(self, amount: float = 1) -> float:
        """What is left afterwards; below zero, the spender is over the limit."""
        now = time.monotonic()
        left, self._at = self._left + (now - self._at) * self._rate, now
        self._left = (left if left < self._burst else self._burst) - amount
        return self._left

    @property
    def untouched(self) -> bool:
        return self.spend(0) >= self._burst


class Allowances:
    """One for each address or player. Only those in use take memory."""

    def __init__(self, rate: float, burst: float) -> None:
        self._rate, self._burst = rate, burst
        self._each: dict[str, Allowance] = {}

    def has(self, who: str) -> bool:
        return who not in self._each or self._each[who].spend(0) >= 1

    def take(self, who: str) -> bool:
        """False, at no cost, if there is none left."""
        if not self.has(who):
            return False
        self._each.setdefault(who, Allowance(self._rate, self._burst)).spend()
        return True

    def sweep(self) -> None:
        self._each = {who: allowance for who, allowance in self._each.items() if not allowance.untouched}
