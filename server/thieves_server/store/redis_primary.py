"""Which Redis to call: the one in the URL, or the one that Sentinels name."""

import asyncio
import contextlib
import time
from typing import NamedTuple

from redis.asyncio import Redis
from redis.exceptions import AuthenticationError, RedisError, ResponseError

from ..runtime import logging
from ..runtime.tasks import Tasks
from .base import Unavailable
from .redis_address import TIMEOUT_SECONDS, SentinelAddress, client, place_of, sentinel_address

_ASK_EVERY_SECONDS = 0.25


class Primary:
    """Whichever Redis is at one address."""

    def __init__(self, url: str) -> None:
        self.redis, self._url = client(url), url
        self._tasks = Tasks()
        given = self.redis.connection_pool.connection_kwargs
        self.place: str = given.get("path") or f"{given.get('host', 'localhost')}:{given.get('port', 6379)}"
        self.database: int = given.get("db", 0)
        self.address = f"{self.place.replace('localhost:', '127.0.0.1:')}/{self.database}"

    async def current(self) -> Redis:
        """The Redis whose answers count at this moment. Raises Unavailable."""
        return self.redis

    def reconnect(self, old: Redis) -> None:
        """Closing ends the calls that hang on a frozen Redis, and the subscriber's wait."""
        if old is self.redis:
            self._tasks.start(_close(old))
            self.redis = client(self._url)

    async def close(self) -> None:
        await self._tasks.stop()
        await _close(self.redis)


class View(NamedTuple):
    """What one Sentinel says of the primary."""

    place: str
    epoch: int  # rises with each failover
    replacing: bool  # this Sentinel has begun a failover
    sound_until: float  # it cannot take the primary for dead before this time


class WatchedPrimary(Primary):
    """The Redis that Sentinels name, for only as long as they cannot be replacing it.

    The library's own pool asks them just when it connects. That is not enough: a primary that wakes in the
    middle of a failover still has a replica, and would confirm writes that are about to be thrown away.
    """

    def __init__(self, address: SentinelAddress) -> None:
        # This first client is never called. Making it checks the URL.
        super().__init__(address.url_at(next(iter(address.sentinels))))
        self.place = ""
        self.address = f"{','.join(sorted(address.sentinels))}/{address.service}/{self.database}"
        self._address = address
        self._sentinels = {place: client(url) for place, url in address.sentinels.items()}
        self._views: dict[str, View] = {}
        self._troubles = dict.fromkeys(self._sentinels, "does not answer")
        self._sound_until = 0.0
        self._sound = asyncio.Event()
        self._watching = False

    async def current(self) -> Redis:
        if not self._watching:
            self._watching = True
            for place in self._sentinels:
                self._tasks.start(self._watch(place))
        if time.monotonic() >= self._sound_until:
            self._sound.clear()
            try:
                async with asyncio.timeout(TIMEOUT_SECONDS):
                    await self._sound.wait()
            except TimeoutError:
                causes = "".join(f"; {place} {trouble}" for place, trouble in self._troubles.items())
                raise Unavailable(
                    f"the Sentinels agree on no working primary for {self._address.service}{causes}"
                ) from None
        return self.redis

    async def close(self) -> None:
        await super().close()
        for redis in self._sentinels.values():
            await _close(redis)

    async def _watch(self, place: str) -> None:
        while True:
            try:
                self._views[place] = await self._ask(self._sentinels[place])
                self._troubles.pop(place, None)
            except (RedisError, OSError) as error:
                self._views.pop(place, None)
                self._troubles[place] = _trouble(error)
            self._decide()
            await asyncio.sleep(_ASK_EVERY_SECONDS)

    async def _ask(self, sentinel: Redis) -> View:
        asked = time.monotonic()
        words = await sentinel.execute_command("SENTINEL", "MASTER", self._address.service)  # type: ignore[no-untyped-call]
        state = {name.decode(): value.decode() for name, value in zip(words[::2], words[1::2], strict=True)}
        flags = state["flags"].split(",")
        patience = int(state["down-after-milliseconds"]) - int(state["last-ping-sent"])
        return View(
            place_of(state["ip"], int(state["port"])),
            int(state["config-epoch"]),
            "failover_in_progress" in flags,
            0 if "s_down" in flags else asked + patience / 1000,
        )

    def _decide(self) -> None:
        place, self._sound_until = agreed(list(self._views.values()), len(self._sentinels))
        if time.monotonic() >= self._sound_until:
            return
        if place != self.place:
            if self.place:
                logging.info("Redis has a new primary", place=place)
            self._url, self.place = self._address.url_at(place), place
            self.reconnect(self.redis)
        self._sound.set()


def agreed(views: list[View], sentinels: int) -> tuple[str, float]:
    """The newest primary, and until when at least half of the Sentinels vouch for it."""
    # The Sentinel that leads a failover has the new epoch while it still names the old primary.
    newest = max(views, key=lambda view: (view.epoch, not view.replacing), default=None)
    naming = [view for view in views if newest and view.place == newest.place]
    needed = (sentinels + 1) // 2
    if len(naming) < needed or any(view.replacing for view in naming):
        return "", 0
    return naming[0].place, sorted(view.sound_until for view in naming)[-needed]


def find_primary(url: str) -> Primary:
    """Raises BadInput."""
    address = sentinel_address(url)
    return WatchedPrimary(address) if address else Primary(url)


def _trouble(error: Exception) -> str:
    if isinstance(error, AuthenticationError):
        return "wants another sentinel_password"
    if isinstance(error, ResponseError):
        return "watches no such service" if "No such master" in str(error) else f"refuses: {error}"
    return "does not answer"


async def _close(redis: Redis) -> None:
    with contextlib.suppress(RedisError, OSError):
        await redis.aclose()
