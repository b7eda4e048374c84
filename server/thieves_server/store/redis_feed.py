"""What nodes hear of each other, over one Redis channel.

A message is the sender's ID, a letter for its kind, and a body: N for news, S for a step of the history, and
? for a test of permissions. A step's body is `before step;` and then, in msgpack, the entries that landed.
"""

import asyncio
import contextlib
import re

import msgpack
import msgspec
from redis.asyncio.client import PubSub
from redis.exceptions import NoPermissionError, RedisError

from thieves_protocol.errors import ThievesError

from ..runtime import logging
from . import redis_scripts as scripts
from .base import Feed, Unavailable, WentBack
from .redis_link import NODE_BYTES, Link

_SILENCE_SECONDS = 1
# This many silences, with pings between them, mean that the link is dead, though not closed.
_MOST_SILENCES = 4
_RETRY_SECONDS = 0.2
_STEP_ID = re.compile(rb"\d{1,18}-\d{1,18}")


class Channel:
    def __init__(self, link: Link) -> None:
        self.trouble: Unavailable | None = None  # why nothing is heard at present
        self._link = link
        self._last_heard: tuple[bytes, set[bytes]] | None = None  # a step, and the link's steps at the time
        self._complained = False

    async def check_permission(self) -> None:
        """Raises ThievesError if this Redis user may not use the channel."""
        link = self._link
        with link.failures():
            try:
                await link.redis.publish(link.channel, link.node + b"?")
                async with link.redis.pubsub() as subscriber:
                    await subscriber.subscribe(link.channel)
                    await subscriber.get_message(timeout=_SILENCE_SECONDS * _MOST_SILENCES)
            except NoPermissionError:
                raise ThievesError(
                    f"Redis at {link.place} does not let this user publish and subscribe to the channel"
                    f" {link.channel}: give it the channel permission &thieves:* and +@pubsub"
                ) from None

    async def announce(self, message: bytes) -> None:
        await self._link.run(scripts.ANNOUNCE, (), message)

    async def has_followers(self) -> bool:
        _, followers = await self._link.call("PUBSUB", "NUMSUB", self._link.channel)
        return bool(followers)

    async def follow(self, feed: Feed) -> None:
        link = self._link
        while True:
            subscriber = link.redis.pubsub()
            try:
                # A node keeps off the channel of data that is not its own, so that a restore can begin.
                await link.run(scripts.CHECK, urgent=True)
                with link.failures():
                    await subscriber.subscribe(link.channel)
                    await self._listen(subscriber, feed)
            except Unavailable as error:
                self.trouble = error
            finally:
                with contextlib.suppress(RedisError, OSError):
                    await subscriber.aclose()
            await asyncio.sleep(_RETRY_SECONDS)

    async def _listen(self, subscriber: PubSub, feed: Feed) -> None:
        silences = 0
        while silences < _MOST_SILENCES and not self._link.foreign:
            message = await subscriber.get_message(timeout=_SILENCE_SECONDS)
            silences = 0 if message else silences + 1
            if not message:
                await subscriber.ping()
            elif message["type"] == "subscribe":
                self.trouble = self._last_heard = None
                feed.resync()
            elif message["type"] == "message":
                await self._deliver(feed, message["data"])

    async def _deliver(self, feed: Feed, message: bytes) -> None:
        own = message.startswith(self._link.node)
        kind, body = message[NODE_BYTES : NODE_BYTES + 1], message[NODE_BYTES + 1 :]
        if kind == b"N" and not own:
            feed.news(body)
        elif kind not in (b"N", b"?"):
            ids, _, landed = body.partition(b";")
            before, _, step = ids.partition(b" ")
            if kind != b"S" or not _STEP_ID.fullmatch(step):
                self._pass_over(feed)
            elif await self._accept(before, step) and not own:
                self._deliver_entries(feed, landed)

    async def _accept(self, before: bytes, step: bytes) -> bool:
        """Whether the step belongs to the same history as all that this node knows."""
        link, steps = self._link, self._link.steps
        steps.discard(before)
        steps.add(step)
        if self._last_heard is None or self._last_heard[0] != before or self._last_heard[1] is not steps:
            try:
                await link.run(scripts.CHECK, urgent=True)
            except WentBack:
                return False
        self._last_heard = step, steps
        return True

    def _deliver_entries(self, feed: Feed, landed: bytes) -> None:
        try:
            found = msgspec.convert(msgpack.unpackb(landed, raw=True), list[tuple[bytes, int, bytes]])
        except (ValueError, TypeError, msgpack.UnpackException, msgspec.MsgspecError):
            self._pass_over(feed)
            return
        for log, position, entry in found:
            feed.entry(log.decode(errors="replace"), position, entry)

    def _pass_over(self, feed: Feed) -> None:
        """The message may have told of entries, so the logs are read instead."""
        if not self._complained:
            self._complained = True
            logging.warn("a message on the feed cannot be read", channel=self._link.channel)
        feed.resync()
