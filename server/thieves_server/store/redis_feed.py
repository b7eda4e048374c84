"""What nodes hear of each other: news on one Redis channel, and each node's logs on a channel of its own.

A message is the sender's ID, a letter for its kind, and a body:

- N: news.
- S: a step of the history. The body is `before step;` and then, in msgpack, the entries that landed in logs
  which the hearer holds. So a batch of writes makes one message at most for each other node.
- B: logs that have begun, in msgpack. An empty log has no holders, so whoever has it open must read it.
- R: logs that the hearer has released, in msgpack. If it has opened one again meanwhile, it must read it.
- ?: a test of permissions.
"""

import asyncio
import contextlib
import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import msgpack
import msgspec
from redis.asyncio.client import PubSub
from redis.exceptions import NoPermissionError, RedisError

from thieves_protocol.errors import ThievesError

from ..runtime import logging
from . import redis_keys as keys
from . import redis_scripts as scripts
from .base import Feed, Unavailable, WentBack
from .redis_link import NODE_BYTES, Link, for_lua

T = TypeVar("T")

_SILENCE_SECONDS = 1
# This many silences, with pings between them, mean that the link is dead, though not closed.
_MOST_SILENCES = 4
_RETRY_SECONDS = 0.2
_STEP_ID = re.compile(rb"\d{1,18}-\d{1,18}")
_MOST_AT_A_TIME = 100


class _Step(NamedTuple):
    before: bytes
    id: bytes
    landed: bytes


class Channel:
    """`holds` says whether this node has a use for a log, and `missed` has one read again."""

    def __init__(self, link: Link, holds: Callable[[str], bool], missed: Callable[[str], None]) -> None:
        self.trouble: Unavailable | None = None  # why nothing is heard at present
        self.following = False
        self._link = link
        self._holds, self._missed = holds, missed
        self._channels = link.channel, keys.inbox(link.channel, link.node)
        self._complained = False

    async def check_permission(self) -> None:
        """Raises ThievesError if this Redis user may not use the channel."""
        link = self._link
        async with link.client() as redis:
            try:
                await redis.publish(link.channel, link.node + b"?")
                async with redis.pubsub() as subscriber:
                    await subscriber.subscribe(*self._channels)
                    await subscriber.get_message(timeout=_SILENCE_SECONDS * _MOST_SILENCES)
            except NoPermissionError:
                raise ThievesError(
                    f"Redis at {link.place} does not let this user publish and subscribe to the channel"
                    f" {link.channel}: give it the channel permission &thieves:* and +@pubsub"
                ) from None

    async def follow(self, feed: Feed) -> None:
        self.following = True
        while True:
            try:
                # A node keeps off the channel of data that is not its own, so that a restore can begin.
                await self._link.run(scripts.CHECK, urgent=True)
                await self._listen(feed)
            except Unavailable as error:
                self.trouble = error
            await asyncio.sleep(_RETRY_SECONDS)

    async def _listen(self, feed: Feed) -> None:
        link, silences = self._link, 0
        async with link.client() as redis:
            subscriber = redis.pubsub()
            try:
                await subscriber.subscribe(*self._channels)
                while silences < _MOST_SILENCES and not link.foreign and link.primary.redis is redis:
                    if await self._hear(subscriber, feed):
                        silences = 0
                    else:
                        silences += 1
                        await subscriber.ping()
            finally:
                with contextlib.suppress(RedisError, OSError):
                    await subscriber.aclose()

    async def _hear(self, subscriber: PubSub, feed: Feed) -> bool:
        """Pass on the messages that come next. False if none does."""
        doubtful: list[_Step] = []
        for _ in range(_MOST_AT_A_TIME):
            # The steps that have already arrived share one check.
            if not (message := await subscriber.get_message(timeout=0 if doubtful else _SILENCE_SECONDS)):
                break
            if message["type"] == "subscribe" and message["data"] == len(self._channels):
                self.trouble = None
                feed.resync()
            elif message["type"] == "message" and (step := self._take(feed, message["data"])):
                if doubtful or not self._follows_on(step):
                    doubtful.append(step)
                else:
                    await self._deliver(feed, step)
            if not doubtful:
                return True
        if doubtful and await self._confirm(feed, doubtful):
            await self._deliver(feed, *doubtful)
        return bool(doubtful)

    def _take(self, feed: Feed, message: bytes) -> _Step | None:
        """A step is returned. Any other message is dealt with."""
        own = message.startswith(self._link.node)
        kind, body = message[NODE_BYTES : NODE_BYTES + 1], message[NODE_BYTES + 1 :]
        if kind == b"?" or (own and kind != b"R"):
            return None
        if kind == b"N":
            feed.news(body)
        elif kind in (b"B", b"R"):
            for log in self._decode(feed, body, bytes):
                self._missed(log.decode(errors="replace"))
        else:
            ids, _, landed = body.partition(b";")
            before, _, step = ids.partition(b" ")
            if kind == b"S" and _STEP_ID.fullmatch(step):
                return _Step(before, step, landed)
            self._pass_over(feed)
        return None

    def _follows_on(self, step: _Step) -> bool:
        """Whether the step is known to be sound without asking Redis. If so, it becomes the latest."""
        link = self._link
        # A step is published before the replicas have it.
        if link.replicas or not link.steps or not link.steps <= {step.before, step.id}:
            return False
        link.steps.discard(step.before)
        link.steps.add(step.id)
        return True

    async def _confirm(self, feed: Feed, steps: list[_Step]) -> bool:
        """Whether the steps are on the replicas, and in the same history as all that this node knows."""
        try:
            if await self._link.run(scripts.HAS_STEPS, (), *(step.id for step in steps), urgent=True):
                return True
        except WentBack:
            return False
        feed.resync()
        return False

    async def _deliver(self, feed: Feed, *steps: _Step) -> None:
        unwanted = set()
        for step in steps:
            for name, position, entry in self._decode(feed, step.landed, tuple[bytes, int, bytes]):
                if self._holds(log := name.decode(errors="replace")):
                    feed.entry(log, position, entry)
                else:
                    unwanted.add(log)
        if logs := list(unwanted):
            # If this fails, the next entry of each log brings it about again.
            with contextlib.suppress(Unavailable):
                await self._link.run(scripts.RELEASE, list(map(keys.lanes, logs)), for_lua(logs), urgent=True)

    def _decode(self, feed: Feed, body: bytes, item: type[T]) -> list[T]:
        try:
            return msgspec.convert(msgpack.unpackb(body, raw=True), list[item])  # type: ignore[valid-type]
        except (ValueError, TypeError, msgpack.UnpackException, msgspec.MsgspecError):
            self._pass_over(feed)
            return []

    def _pass_over(self, feed: Feed) -> None:
        """The message may have told of entries, so the logs are read instead."""
        if not self._complained:
            self._complained = True
            logging.warn("a message on the feed cannot be read", channel=self._link.channel)
        feed.resync()
