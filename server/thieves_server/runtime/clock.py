"""The real time. Everything else is handed a Clock, so that tests can hand it another."""

import time
from collections.abc import Callable
from typing import NamedTuple


class Clock(NamedTuple):
    """Deadlines in races and events are not on this clock but on the store's; see `Store.now`."""

    monotonic: Callable[[], float] = time.monotonic  # seconds, for lengths of time on this node
    unix: Callable[[], float] = time.time

    def date(self) -> int:
        """The calendar's time, in Unix seconds."""
        return int(self.unix())


SYSTEM_CLOCK = Clock()
