"""One direction of a connection."""

import asyncio
import contextvars
from collections import deque


class Pipe:
    """It delivers in order and after a short delay, on the host whose `context` it is given."""

    def __init__(self, random, delay, context=None):
        self.late_until = 0  # what is sent before this time arrives only then
        self.lossy = False  # while it is, what is sent never arrives
        self._random, self._delay = random, delay
        self._loop, self._context = asyncio.get_running_loop(), context or contextvars.Context()
        self._on_the_way = deque()
        self._last_arrival = 0

    def send(self, receive, *message):
        if not self.lossy:
            leaves = max(self._loop.time(), self.late_until)
            self._last_arrival = max(self._last_arrival, leaves + self._random.uniform(0, self._delay))
            self._on_the_way.append((receive, message))
            self._loop.call_at(self._last_arrival, self._arrive, context=self._context)

    def sever(self):
        self.lossy = True
        self._on_the_way.clear()

    def _arrive(self):
        if self._on_the_way:
            receive, message = self._on_the_way.popleft()
            receive(*message)
