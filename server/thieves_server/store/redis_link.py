"""Calls to Redis, each of which first makes sure that it still holds all that this node has seen.

Where replicas are asked for, no answer is passed on until they have all that Redis had when it answered. That
goes for reads too, so a node never acts on anything that a failover could take back.
"""

import asyncio
import contextlib
import hashlib
import re
import secrets
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from functools import cache
from typing import Any

import msgpack
from redis.asyncio import Redis
from redis.exceptions import AuthenticationError, NoScriptError, ReadOnlyError, RedisError, ResponseError

from . import redis_keys as keys
from . import redis_scripts as scripts
from .base import NotOurs, StoreFull, Unavailable, WentBack
from .redis_address import CONNECTIONS
from .redis_primary import WatchedPrimary, find_primary

NODE_BYTES = 8
_WAIT_MILLISECONDS = 1000
# For moves, ticks and the feed, which must not queue behind a crowd that is signing in.
_RESERVED_CONNECTIONS = 4
_FROM_A_REPLICA = re.compile("READONLY|MASTER is down|with replica instances|instance state changed")


class Link:
    """`went_back` is called when Redis turns out to have lost something, before that call fails."""

    def __init__(self, url: str, replicas: int | None, went_back: Callable[[], None]) -> None:
        self.primary = find_primary(url)
        # Sentinels promote a replica, and whatever it had yet to receive is lost.
        self.replicas = int(isinstance(self.primary, WatchedPrimary)) if replicas is None else replicas
        self.channel = keys.feed(self.primary.database)
        self.node = secrets.token_urlsafe(NODE_BYTES)[:NODE_BYTES].encode()
        self.required: Mapping[str, bytes | None] = {}
        self.foreign = False  # whether the last answer was that the required records are not there
        # Steps of the history. All that this node has written, read or heard came before one of them.
        # It is a new set each time that Redis goes back.
        self.steps: set[bytes] = set()
        self._went_back = went_back
        self._common = asyncio.Semaphore(CONNECTIONS - _RESERVED_CONNECTIONS)
        self._short_of_replicas = False

    @property
    def place(self) -> str:
        return self.primary.place

    async def run(
        self,
        script: str,
        names: Sequence[str | bytes] = (),
        *arguments: str | bytes | int,
        urgent: bool = False,
    ) -> Any:
        steps = self.steps
        async with contextlib.nullcontext() if urgent else self._common:
            self._check_no_setback_since(steps)
            named = list(steps)
            frame = for_lua((pairs_for_lua(self.required), named, self.channel, self.node))
            words = (len(names) + 2, keys.RECORDS, keys.HISTORY, *names, frame, *arguments)
            try:
                try:
                    latest, answer = await self.call("EVALSHA", _digest(script), *words)
                except NoScriptError:
                    latest, answer = await self.call("EVAL", script, *words)
            except NotOurs:
                self.foreign = True
                raise
            except WentBack:
                if steps is self.steps:
                    self.steps = set()
                    self._went_back()
                raise
        self._check_no_setback_since(steps)
        self.foreign = False
        steps.difference_update(named)
        if latest:
            steps.add(latest)
        return answer

    async def call(self, *command: str | bytes | int) -> Any:
        """Unlike `run`, this does not check what Redis holds."""
        async with self.client() as redis:
            if not self.replicas:
                answer = await redis.execute_command(*command)  # type: ignore[no-untyped-call]
            else:
                if self._short_of_replicas:
                    # Nothing more is written until they are back, so that the clock stands still.
                    await self._replicated(redis, "PING")
                answer = await self._replicated(redis, *command)
            if await self.primary.current() is not redis:
                raise Unavailable("Redis's primary was replaced")
            if isinstance(answer, ResponseError):
                raise answer
        return answer

    async def _replicated(self, redis: Redis, *command: str | bytes | int) -> Any:
        """The answer or the refusal. A primary that has lost its replicas is not believed on either."""
        together = redis.pipeline(transaction=False)
        together.execute_command(*command)
        # WAIT covers only what came before its connection's last write. A PUBLISH counts as one, and
        # costs no trip to the disk.
        together.publish(keys.unheard(self.channel), b"")
        together.wait(self.replicas, _WAIT_MILLISECONDS)
        answer, published, reached = await together.execute(raise_on_error=False)
        for outcome in (published, reached):
            if isinstance(outcome, Exception):
                raise outcome
        self._short_of_replicas = reached < self.replicas
        if self._short_of_replicas:
            raise Unavailable(
                f"Redis at {self.place} has too few replicas: {reached} answered,"
                f" and --redis-replicas is {self.replicas}"
            )
        return answer

    @contextlib.asynccontextmanager
    async def client(self) -> AsyncIterator[Redis]:
        """The primary's. The library's errors come out as Unavailable."""
        redis, task = await self.primary.current(), asyncio.current_task()
        cancellations = task.cancelling() if task else 0
        try:
            yield redis
        except NoScriptError:
            raise
        except (RedisError, OSError) as error:
            # Hosted Redis fails over behind one address, and open connections stay with the demoted one.
            if isinstance(error, ReadOnlyError) or _FROM_A_REPLICA.search(str(error)):
                self.primary.reconnect(redis)
            raise self._failure(error) from None
        # redis-py sends through `wait_for`, which in Python 3.11 loses a cancellation that comes as it ends.
        if task and task.cancelling() > cancellations:
            raise asyncio.CancelledError

    def _failure(self, error: Exception) -> Unavailable:
        if isinstance(error, AuthenticationError):
            return Unavailable(f"Redis at {self.place} wants another password")
        if not isinstance(error, ResponseError):
            return Unavailable(f"cannot reach Redis at {self.place}: {error or 'no answer'}")
        words = str(error).partition(" script: ")[0]
        if words.startswith(scripts.WENT_BACK):
            return WentBack()
        if words.startswith(scripts.NOT_OURS):
            return NotOurs(f"Redis at {self.place} was emptied, or holds other data than this server's")
        kind = StoreFull if re.search("maxmemory|MISCONF", words) else Unavailable
        return kind(f"Redis at {self.place} refuses: {words}")

    def _check_no_setback_since(self, steps: set[bytes]) -> None:
        """A call that began before a setback may ask for, or be answered from, what has been lost."""
        if steps is not self.steps:
            raise WentBack


def for_lua(value: object) -> bytes:
    # Redis's msgpack is older than the `bin` type.
    return msgpack.packb(value, use_bin_type=False)


def pairs_for_lua(records: Mapping[str, bytes | None]) -> list[tuple[str, bytes | bool]]:
    return [(key, False if value is None else value) for key, value in records.items()]


@cache
def _digest(script: str) -> str:
    return hashlib.sha1(script.encode(), usedforsecurity=False).hexdigest()
