"""The store in memory, as a node sees it across a network that loses and delays calls, replies and news."""

import asyncio
import contextvars
from functools import partial

from tests.simulation.pipes import Pipe
from tests.support.memory_store import MemoryStore
from thieves_server.store.base import Unavailable, WentBack

TIMEOUT_SECONDS = 3
CALL_FAULTS = ("lost store call", "late store call", "lost store reply", "late store reply")
_DELAY_SECONDS = 0.004
_LATE_SECONDS = 5


def _remote(method):
    async def call(self, *arguments, **named):
        return await self._call(method.__name__, partial(method, self, *arguments, **named))

    return call


class SimulatedStore(MemoryStore):
    """Calls overtake each other, as on a pool of connections, and may land after their caller gave up."""

    def __init__(self, memory, clock, random, context=None):
        super().__init__(memory, clock)
        self.dead = False  # its node has crashed, so nothing more leaves it
        self.stalled_until = 0
        self.traps = {}  # by method, or by "" for any: what befalls its next call, and who is told of it
        self._random, self._loop = random, asyncio.get_running_loop()
        self._context = context
        self.feed_pipe = Pipe(random, _DELAY_SECONDS, context)

    _append, _tick = _remote(MemoryStore._append), _remote(MemoryStore._tick)
    read, pack, drop = _remote(MemoryStore.read), _remote(MemoryStore.pack), _remote(MemoryStore.drop)
    get, scan, count = _remote(MemoryStore.get), _remote(MemoryStore.scan), _remote(MemoryStore.count)
    _commit, reschedule = _remote(MemoryStore._commit), _remote(MemoryStore.reschedule)
    announce, _begin = _remote(MemoryStore.announce), _remote(MemoryStore._begin)

    def drop_feed(self, seconds):
        """Like a real subscription that breaks, it misses everything until it is back, and then says so."""
        broken = self.feed_pipe
        broken.sever()

        def subscribe():
            if self.feed_pipe is broken:
                self.feed_pipe = Pipe(self._random, _DELAY_SECONDS, self._context)
                if feed := self.memory.feeds.get(self):
                    feed.resync()

        self._loop.call_later(seconds, subscribe, context=self._context)

    def _send_news(self, hear, details):
        self.feed_pipe.send(self._hear, self.memory.setbacks, hear, details)

    def _hear(self, setbacks, hear, details):
        # News from before a rollback still arrives after it, and is believed until the node knows better.
        self._notice(setbacks)
        if setbacks == self._known_setbacks and not self.dead:
            hear(*details)

    def _notice(self, setbacks):
        if setbacks > self._known_setbacks:
            self._known_setbacks = setbacks
            self._went_back()

    def _is_outdated(self, setbacks):
        """Whether a call that was made knowing of this many setbacks must be turned away."""
        return setbacks != self.memory.setbacks

    async def _reach(self):
        return self.memory

    async def _call(self, name, work):
        loop, known, setbacks = self._loop, self._known_setbacks, self.setbacks
        fault, sprung = self.traps.pop(name, None) or self.traps.pop("", ("", None))
        answer = loop.create_future()
        deadline = loop.time() + TIMEOUT_SECONDS

        def settle(outcome, seen=0):
            if not answer.done():
                answer.set_result((outcome, seen))

        def reply(late, lost, *outcome):
            arrives = loop.time() + self._delay(late)
            if lost or arrives > deadline:
                gives_up = self._random.choice((min(arrives, deadline), deadline)) if lost else deadline
                loop.call_at(gives_up, settle, Unavailable("the store did not answer"))
            else:
                loop.call_at(arrives, settle, *outcome)

        def land():
            outcome = self.memory.failure and Unavailable("the store is down")
            outcome = outcome or (WentBack() if self._is_outdated(known) else _at_once(work()))
            seen = 0 if self.memory.failure else self.memory.setbacks
            reply(fault == "late store reply", fault == "lost store reply", outcome, seen)

        if self.dead or fault == "lost store call":
            reply(False, True)
        else:
            lands = max(loop.time(), self.stalled_until) + self._delay(fault == "late store call")
            loop.call_at(lands, land, context=contextvars.Context())
            if lands > deadline:
                reply(False, True)
        if sprung:
            sprung()
        outcome, seen = await answer
        self._notice(seen)
        if setbacks != self.setbacks:
            raise WentBack
        if isinstance(outcome, Unavailable):
            raise outcome
        return outcome

    def _delay(self, late):
        return self._random.uniform(0, _LATE_SECONDS if late else _DELAY_SECONDS)


def _at_once(work):
    """The result of a coroutine that never waits."""
    try:
        work.send(None)
    except StopIteration as done:
        return done.value
    raise AssertionError("the store waited in the middle of a call")
