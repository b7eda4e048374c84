"""The one way in which those who follow a race, an event, a window or a list are kept up to date."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, Generic, TypeVar

from ...domain.race.state import Race
from ...eventlog.log import Log
from ...runtime.context import Runtime
from ..session import Session
from .delivery import Frames, Pass, Recipient, Throttle

R = TypeVar("R", bound=Recipient)

_REST_SECONDS_EACH = 0.002
_RETRY_SECONDS = 1.0
# A slight change waits for a lull as long as a pass would take to send at this rate.
_BYTES_A_SECOND = 400_000
_LONGEST_LULL = 3.0
# If there is no lull, passes are this many lulls apart.
_PATIENCE = 10


class Audience(ABC, Generic[R]):
    """Those on this node who follow one thing. Unless it is `permanent`, it ends with the last of them."""

    def __init__(self, runtime: Runtime, permanent: bool = False) -> None:
        self.followers: dict[R, None] = {}  # a set that keeps its order
        self.on_empty = ExitStack()
        self._runtime = runtime
        self._loop = asyncio.get_running_loop()
        self._hurried: dict[R, None] = {}
        self._all_are_owed = False
        self._size = 0  # in bytes, of the latest update that a follower was sent
        self._served_at = float("-inf")
        self._timer: asyncio.TimerHandle | None = None
        self._throttle = Throttle(runtime.clock, self._pass, self.rest)
        if not permanent:
            self.on_empty.callback(self._throttle.stop)

    @abstractmethod
    def due(self, follower: R) -> Frames:
        """What the follower should have now. Whatever followers share must be made once, as bytes."""

    async def load(self) -> None:
        """Read what `due` needs, once for everybody."""

    def every(self) -> float:
        """The seconds between passes, while there are changes that nobody announces. Otherwise 0."""
        return 0

    def rest(self) -> float:
        """The least seconds between passes. A bigger audience gets more changes together."""
        return _REST_SECONDS_EACH * len(self.followers)

    def check(self, follower: R) -> None:
        """Dismiss a follower who may no longer follow."""

    def listen(self, log: Log[Any, Any], hear: Callable[[Any], None]) -> None:
        """Hear of each fact in the log from now on. If the store loses any, every follower starts afresh."""

        def listener(fact: object) -> None:
            if fact is None:
                for follower in list(self.followers):
                    follower.session.drop("store lost facts")
            else:
                hear(fact)

        log.listeners.append(listener)
        self.on_empty.callback(log.listeners.remove, listener)

    def remove(self, follower: R) -> None:
        self.followers.pop(follower, None)
        if not self.followers:
            self._pass_in(None)
            self.on_empty.close()

    def changed(self) -> None:
        """Serve everybody as soon as the rest allows."""
        self._all_are_owed = True
        self._throttle.changed()

    def changed_slightly(self) -> None:
        """Serve everybody, at a pace that is the slower the more there is to send."""
        if not self.every():
            lull = min(self._size * len(self.followers) / _BYTES_A_SECOND, _LONGEST_LULL)
            self._pass_in(min(lull, self._served_at + lull * _PATIENCE - self._loop.time()))

    def hurry(self, follower: R) -> None:
        """Serve one follower as soon as the rest allows."""
        self._hurried[follower] = None
        self._throttle.changed()

    async def update(self, follower: R) -> None:
        """Serve one follower now. Raises Unavailable."""
        await self.load()
        self.send(follower)
        self._keep_time()

    def send(self, follower: R) -> None:
        """Send one follower what it lacks of what has been loaded."""
        if follower in self.followers:
            self._size = follower.deliver(self.due(follower)) or self._size

    def serve(self, follower: R) -> bool | None:
        """One follower's part of a pass. Returns True if it has started work that should have its turn."""
        self.send(follower)
        return None

    def _pass(self) -> Pass:
        owed, self._hurried = self._hurried, {}
        if self._all_are_owed:
            owed, self._all_are_owed, self._served_at = self.followers, False, self._loop.time()
            self._pass_in(None)
        yield (loading := self._runtime.tasks.start(self.load()))
        if loading.cancelled() or loading.exception():
            self._pass_in(_RETRY_SECONDS)
            return
        self._keep_time()
        for follower in list(owed):
            if follower in self.followers:
                give_way = self.serve(follower)
                # Writing now makes its cost count against the throttle's slice of time.
                follower.session.peer.flush()
                yield give_way

    def _keep_time(self) -> None:
        if self.every() and not self._timer:
            self._pass_in(self.every())

    def _pass_in(self, seconds: float | None) -> None:
        if self._timer:
            self._timer.cancel()
        wanted = seconds is not None and self.followers
        self._timer = self._loop.call_later(max(seconds or 0, 0), self.changed) if wanted else None


class Follower(Recipient):
    """A session in an audience, which it joins on being made. It can be the session's subscription."""

    def __init__(self, audience: Audience[Any], session: Session) -> None:
        super().__init__(session)
        self.audience = audience
        audience.followers[self] = None

    def race_changed(self, race: Race) -> None:
        pass

    def role_changed(self) -> None:
        self.audience.check(self)

    def stop(self) -> None:
        self.audience.remove(self)
