"""Telling a held key from quick taps. A terminal reports no releases, so only the rhythm can tell."""

# Keys that arrive in one read were typed during a delay, or by a script.
_TOGETHER = 0.005
_FASTER_THAN_FINGERS = 0.055
# A keyboard waits before it starts to repeat, and after such a pause a slower beat gives it away too.
_PAUSE_BEFORE_REPEAT = (0.18, 0.75)
_SLOWEST_REPEAT = 0.09
_RELEASED = 0.15
_BENEFIT_OF_DOUBT = 9


class Rhythm:
    def __init__(self) -> None:
        self.interrupt()

    def interrupt(self) -> None:
        """Another key was pressed."""
        self._last = float("-inf")
        self._after_pause = False
        self._doubt = 0

    def is_held(self, now: float) -> bool:
        """Call it at each press."""
        gap, self._last = now - self._last, now
        if self._doubt > _BENEFIT_OF_DOUBT and gap < _RELEASED:
            return True
        if gap < _TOGETHER:
            self._doubt += 1
        elif gap < _SLOWEST_REPEAT and self._after_pause:
            # One short gap proves nothing: a tap that was held up on its way crowds the next.
            self._doubt += 5 if gap < _FASTER_THAN_FINGERS else 4
        elif gap < _FASTER_THAN_FINGERS:
            self._doubt += 3
        else:
            self._doubt = 0
            self._after_pause = _PAUSE_BEFORE_REPEAT[0] < gap < _PAUSE_BEFORE_REPEAT[1]
        return self._doubt > _BENEFIT_OF_DOUBT
