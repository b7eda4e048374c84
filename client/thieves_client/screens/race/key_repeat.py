"""Telling a held key from quick taps. A terminal reports no releases, so only the rhythm can tell."""

# Keys that arrive in one read were typed during a delay, or by a script.
_TOGETHER = 0.005
_FASTER_THAN_FINGERS = 0.055
# A keyboard pauses before it repeats. After such a pause, a slower beat also counts as a held key.
_PAUSE_BEFORE_REPEAT = (0.18, 0.75)
_SLOWEST_REPEAT = 0.09
_RELEASED = 0.15
_HELD_ABOVE = 9


class KeyRepeat:
    def __init__(self) -> None:
        self.interrupt()

    def interrupt(self) -> None:
        """Another key was pressed."""
        self._last = float("-inf")
        self._after_pause = False
        self._evidence = 0

    def is_held(self, now: float) -> bool:
        """Call it at each press."""
        gap, self._last = now - self._last, now
        if self._evidence > _HELD_ABOVE and gap < _RELEASED:
            return True
        if gap < _TOGETHER:
            self._evidence += 1
        elif gap < _SLOWEST_REPEAT and self._after_pause:
            # One short gap is not enough, since a delayed tap arrives close to the next one.
            self._evidence += 5 if gap < _FASTER_THAN_FINGERS else 4
        elif gap < _FASTER_THAN_FINGERS:
            self._evidence += 3
        else:
            self._evidence = 0
            self._after_pause = _PAUSE_BEFORE_REPEAT[0] < gap < _PAUSE_BEFORE_REPEAT[1]
        return self._evidence > _HELD_ABOVE
