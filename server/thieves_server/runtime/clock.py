"""The real time. Everything else is handed a Clock, so that tests can hand it another."""

import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from . import logging

# A smaller step is believed at once. At worst it puts an evening off, where a larger one would call it off.
_LEAP_SECONDS = 3600
_DOUBTED_SECONDS = 300
# Both of these run on while the machine sleeps, so a laptop's waking is no leap. macOS lacks the first.
_UPTIME = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)


class Clock(NamedTuple):
    """Deadlines in races and events are not on this clock but on the store's; see `Store.now`."""

    monotonic: Callable[[], float] = time.monotonic  # seconds, for lengths of time on this node
    unix: Callable[[], float] = time.time

    def date(self) -> int:
        """The calendar's time, in Unix seconds."""
        return int(self.unix())


class _SteadyDate:
    """The machine's Unix time, except that the old time runs on until a leap has stood for some minutes.

    What is done by a wrong date, such as showing a daily race's seed, cannot be undone.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()  # SQLite's thread reads the time too
        # These two are dates of the machine's start, which change only when its clock is set.
        self._believed = self._latest = time.time() - time.clock_gettime(_UPTIME)
        self._doubted_until = 0.0

    def __call__(self) -> float:
        with self._lock:
            uptime = time.clock_gettime(_UPTIME)
            start = time.time() - uptime
            leap = round(start - self._believed)
            if abs(start - self._believed) <= _LEAP_SECONDS:
                self._believed = start
            elif abs(start - self._latest) > _LEAP_SECONDS:
                self._doubted_until = uptime + _DOUBTED_SECONDS
                logging.warn("the machine's clock has leapt", seconds=leap, ignored_for=_DOUBTED_SECONDS)
            elif uptime >= self._doubted_until:
                self._believed = start
                logging.warn("the machine's new date has stood, and is used from now on", seconds=leap)
            self._latest = start
            return self._believed + uptime


SYSTEM_CLOCK = Clock(unix=_SteadyDate())
