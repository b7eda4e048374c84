"""Background work, which is neither garbage-collected half way nor allowed to fail unheard."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Coroutine

from thieves_protocol.errors import ThievesError

from . import logging

_RESTART_SECONDS = 1


class PassingError(ThievesError):
    """A failure that is no bug and will pass, such as the store's being down."""


class Tasks:
    def __init__(self) -> None:
        self.failed: set[str] = set()  # the services that have crashed and are waiting to restart
        self._running: set[asyncio.Task[object]] = set()

    def start(self, work: Coroutine[object, None, object]) -> asyncio.Task[object]:
        """Run something once. A PassingError ends it silently, so it must be work that is tried again."""
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._finished)
        return task

    def supervise(self, name: str, service: Callable[[], Awaitable[None]]) -> asyncio.Task[object]:
        """Run a service until it returns. After any error it is restarted, and a bug is logged."""

        async def keep_running() -> None:
            while True:
                try:
                    return await service()
                except PassingError:
                    pass
                except Exception as error:
                    logging.bug(error, service=name)
                    self.failed.add(name)
                await asyncio.sleep(_RESTART_SECONDS)
                self.failed.discard(name)

        return self.start(keep_running())

    def repeat(self, name: str, seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
        """Do a chore now, and again this long after each time that it ends."""

        async def service() -> None:
            while True:
                with contextlib.suppress(PassingError):
                    await chore()
                await asyncio.sleep(seconds)

        self.supervise(name, service)

    async def stop(self) -> None:
        # Cleaning up after one task may start another, and a library may swallow a cancellation.
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running, timeout=0.1)

    def _finished(self, task: asyncio.Task[object]) -> None:
        self._running.discard(task)
        error = None if task.cancelled() else task.exception()
        if error and not isinstance(error, PassingError):
            logging.bug(error)


async def nap(alarm: asyncio.Event, seconds: float) -> None:
    """Sleep until the alarm is set or the time is up, and clear the alarm."""
    timer = asyncio.get_running_loop().call_later(seconds, alarm.set)
    try:
        await alarm.wait()
    finally:
        timer.cancel()
    alarm.clear()
