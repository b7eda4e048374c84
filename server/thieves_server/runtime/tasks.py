"""Background work that is neither collected half way nor allowed to fail unheard."""

import asyncio
from collections.abc import Coroutine

from ..store.base import Unavailable
from . import logging


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[object]] = set()

    def start(self, work: Coroutine[object, None, object]) -> asyncio.Task[object]:
        """If the store is down the work just ends, so it must be something that is tried again later."""
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._finished)
        return task

    async def stop(self) -> None:
        # Cleaning up after one task may start another.
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running, timeout=0.1)

    def _finished(self, task: asyncio.Task[object]) -> None:
        self._running.discard(task)
        error = None if task.cancelled() else task.exception()
        if error and not isinstance(error, Unavailable):
            logging.bug(error)


async def nap(alarm: asyncio.Event, seconds: float) -> None:
    """Sleep until the alarm is set or the time is up, and clear the alarm."""
    timer = asyncio.get_running_loop().call_later(seconds, alarm.set)
    try:
        await alarm.wait()
    finally:
        timer.cancel()
    alarm.clear()
