"""An event loop on which time passes only when everything is waiting, and then at once."""

import asyncio
import selectors

from thieves_server.runtime.clock import Clock

# Monday 6 January 2031, 12:00 UTC.
FIRST_DATE = 1_925_467_200


class _Skipping(selectors.SelectSelector):
    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "everything waits for something that will never happen"
        self.now += timeout
        return []


class VirtualLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._skipping = _Skipping()
        super().__init__(self._skipping)
        # The calendar can be put forward without running all the timers on the way.
        self.date_offset = FIRST_DATE
        self.clock = Clock(self.time, lambda: self.date_offset + self.time())

    def time(self):
        return self._skipping.now

    def run_in_executor(self, executor, work, *arguments):
        """A thread would take real time, during which virtual time would race ahead."""

        async def run():
            return work(*arguments)

        return self.create_task(run())
