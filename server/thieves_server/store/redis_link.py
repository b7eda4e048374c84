"""Calls to one Redis, each of which first makes sure that it still holds all that this node has seen."""

import asyncio
import contextlib
import hashlib
import re
import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import msgpack
from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import AuthenticationError, NoScriptError, RedisError, ResponseError

from thieves_protocol.errors import BadInput

from . import redis_keys as keys
from . import redis_scripts as scripts
from .base import NotOurs, StoreFull, Unavailable, WentBack

NODE_BYTES = 8
_TIMEOUT_SECONDS = 3
_COMMON_CONNECTIONS = 12
# For moves, ticks and the feed, which must not queue behind a crowd that is signing in.
_RESERVED_CONNECTIONS = 4


class Link:
    """`went_back` is called when Redis turns out to have lost something, before that call fails."""

    def __init__(self, url: str, went_back: Callable[[], None]) -> None:
        pool = _pool(url)
        given = pool.connection_kwargs
        self.redis = Redis.from_pool(pool)
        self.place = given.get("path") or f"{given.get('host', 'localhost')}:{given.get('port', 6379)}"
        self.channel = keys.feed(given.get("db", 0))
        self.node = secrets.token_bytes(NODE_BYTES)
        self.required: Mapping[str, bytes | None] = {}
        self.foreign = False  # whether the last answer was that the required records are not there
        # Steps of the history. All that this node has written, read or heard came before one of them.
        # It is a new set each time that Redis goes back.
        self.steps: set[bytes] = set()
        self._went_back = went_back
        self._common = asyncio.Semaphore(_COMMON_CONNECTIONS)

    async def run(
        self, script: str, names: Sequence[str] = (), *arguments: str | bytes | int, urgent: bool = False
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
        """Unlike `run`, this checks nothing."""
        with self.failures():
            return await self.redis.execute_command(*command)  # type: ignore[no-untyped-call]

    @contextlib.contextmanager
    def failures(self) -> Iterator[None]:
        """Turns the library's errors into Unavailable."""
        try:
            yield
        except NoScriptError:
            raise
        except AuthenticationError:
            raise Unavailable(f"Redis at {self.place} wants another password") from None
        except ResponseError as error:
            raise self._refusal(str(error).partition(" script: ")[0]) from None
        except (RedisError, OSError) as error:
            raise Unavailable(f"cannot reach Redis at {self.place}: {error or 'no answer'}") from None

    def _refusal(self, words: str) -> Unavailable:
        if words.startswith(scripts.WENT_BACK):
            return WentBack()
        if words.startswith(scripts.NOT_OURS):
            return NotOurs(
                f"Redis at {self.place} was emptied, or holds other data than this server started with:"
                " put its data back, or restart every node"
            )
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


def _pool(url: str) -> BlockingConnectionPool:
    if re.match(r"(rediss?://|(?!.*://))[^/?#]*(?!(/\d*)?\?\w+=)[/?#].*@", url):
        # The start of the password would be taken for the host and port, and be shown as those.
        raise BadInput("in the Redis URL's password, write / as %2F, ? as %3F and # as %23")
    try:
        # No retries here: an error does not mean that a write failed, and only the caller can find out.
        pool = BlockingConnectionPool.from_url(
            url if "://" in url else f"redis://{url}",
            max_connections=_COMMON_CONNECTIONS + _RESERVED_CONNECTIONS,
            timeout=_TIMEOUT_SECONDS,
            socket_timeout=_TIMEOUT_SECONDS,
            socket_connect_timeout=_TIMEOUT_SECONDS,
            retry=Retry(NoBackoff(), 0),
            protocol=2,
        )
        pool.make_connection()  # type: ignore[no-untyped-call]
    except (ValueError, TypeError, RedisError):
        # The URL may hold a password, so it is not repeated.
        raise BadInput(
            "the Redis URL should look like redis://[:password@]host:6379/0, or rediss://"
        ) from None
    return pool


@cache
def _digest(script: str) -> str:
    return hashlib.sha1(script.encode(), usedforsecurity=False).hexdigest()
