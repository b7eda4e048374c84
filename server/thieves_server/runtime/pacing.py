"""Holding back those whose requests have had more than their share of the event loop."""

import asyncio
import types
from collections.abc import Awaitable, Callable, Generator
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from .clock import Clock
from .rate_limit import RateLimits

T = TypeVar("T")

_SHORTEST_REST = 0.001


class Shares:
    """Each name or address has `part` of each second, and `burst` seconds at once, of this process's loop."""

    def __init__(self, clock: Clock, part: float, burst: float) -> None:
        self._part = part
        self.spend = RateLimits(clock, part, burst).spend
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def queue(self, who: str) -> asyncio.Lock:
        return self._queues.setdefault(who, asyncio.Lock())

    async def rest(self, who: str) -> None:
        """Until nothing is owed."""
        while (left := self.spend(who, 0)) < 0:
            await asyncio.sleep(max(-left / self._part, _SHORTEST_REST))

    async def take_turn(self, who: str, gap: float) -> None:
        """Rest behind those who came earlier, and keep whoever is next waiting for `gap` seconds."""
        await (queue := self.queue(who)).acquire()
        try:
            await self.rest(who)
        finally:
            asyncio.get_running_loop().call_later(gap, queue.release)


@types.coroutine
def timed(work: Awaitable[T], clock: Clock, charge: Callable[[float], object]) -> Generator[Any, Any, T]:
    """Await `work`, and give `charge` the length of each stretch for which it holds the loop."""
    steps = work.__await__()
    resume: Callable[[Any], Any] = steps.send
    value: object = None
    while True:
        began = clock.monotonic()
        try:
            awaited = resume(value)
        except StopIteration as end:
            result: T = end.value
            return result
        finally:
            charge(clock.monotonic() - began)
        try:
            resume, value = steps.send, (yield awaited)
        except BaseException as error:
            resume, value = steps.throw, error
