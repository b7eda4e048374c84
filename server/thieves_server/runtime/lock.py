"""A lock that a callback can take too."""

import asyncio


class Lock:
    """A coroutine takes it by `async with`. A callback that finds it not `taken` may set that itself."""

    __slots__ = ("_waiting", "taken")

    def __init__(self) -> None:
        self.taken = False
        self._waiting: list[asyncio.Future[None]] = []

    async def __aenter__(self) -> None:
        if self.taken:
            self._waiting.append(mine := asyncio.get_running_loop().create_future())
            try:
                await mine
            except asyncio.CancelledError:
                if not mine.cancelled():
                    # The lock came just before the cancellation, and must go on to the next in line.
                    self.release()
                raise
        self.taken = True

    async def __aexit__(self, *error: object) -> None:
        self.release()

    def release(self) -> None:
        while self._waiting:
            if not (first := self._waiting.pop(0)).cancelled():
                first.set_result(None)
                return
        self.taken = False
