"""Whether moves have been slow for long enough that new games should be turned away."""

from .clock import Clock

_SLOW_MOVE_SECONDS = 0.25
_SLOW_SECONDS_IN_A_ROW = 3
_FORGET_AFTER_SECONDS = 5


class Load:
    """Only moves are timed, so a burst of any other request cannot count against the node by itself."""

    def __init__(self, clock: Clock) -> None:
        self._now = clock.monotonic
        self._second_ends = 0.0
        self._balance = 0  # this second's slow moves, less its quick ones
        self._slow_seconds = 0

    def note_move(self, began: float) -> None:
        now = self._now()
        if now >= self._second_ends:
            recent = now - self._second_ends < _FORGET_AFTER_SECONDS
            self._slow_seconds = self._slow_seconds + 1 if self._balance > 0 and recent else 0
            self._second_ends, self._balance = now + 1, 0
        self._balance += 1 if now - began > _SLOW_MOVE_SECONDS else -1

    @property
    def too_high(self) -> bool:
        recent = self._now() - self._second_ends < _FORGET_AFTER_SECONDS
        return self._slow_seconds >= _SLOW_SECONDS_IN_A_ROW and recent
