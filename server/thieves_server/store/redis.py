"""The store for any number of nodes."""

import asyncio
import contextlib
import hashlib
import re
import secrets
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import msgpack
from msgspec.structs import astuple
from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import AuthenticationError, NoScriptError, RedisError, ResponseError

from thieves_protocol.errors import BadInput

from ..runtime.clock import Clock
from . import redis_keys as keys
from . import redis_scripts as scripts
from .base import (
    CLOCK_KEY,
    LONGEST_TICK,
    Feed,
    Saved,
    Store,
    StoreFull,
    Tick,
    Unavailable,
    Write,
    pack_entries,
    unpack_entries,
)

_TIMEOUT_SECONDS = 3
_COPY_SECONDS = 3600
_COMMON_CONNECTIONS = 12
# For moves, ticks and the feed, which must not queue behind a crowd that is signing in.
_RESERVED_CONNECTIONS = 4
_RECORD_KEYS = (keys.RECORDS, keys.RECORD_ORDER)
_TICK_KEYS = (keys.RECORDS, *map(keys.due, keys.SHARDS))
_NEEDED_SETTINGS = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}


class RedisStore(Store):
    def __init__(self, url: str, clock: Clock) -> None:
        super().__init__(clock)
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
        self._redis = Redis.from_pool(pool)
        given = pool.connection_kwargs
        self._place = given.get("path") or f"{given.get('host', 'localhost')}:{given.get('port', 6379)}"
        self._channel = keys.feed(given.get("db", 0))
        self._common = asyncio.Semaphore(_COMMON_CONNECTIONS)
        self._node = secrets.token_bytes(8)

    async def _connect(self) -> None:
        with self._failures():
            await self._redis.ping()
            # Hosted Redis often hides its settings; then there is nothing to warn of.
            with contextlib.suppress(ResponseError):
                for name, needed in _NEEDED_SETTINGS.items():
                    found = (await self._redis.config_get(name)).get(name, needed)
                    if found != needed:
                        self.warnings.append(
                            f"Redis has {name} {found!s}; without {needed}, moves can be lost"
                        )

    async def close(self) -> None:
        with contextlib.suppress(RedisError, OSError):
            await self._redis.aclose()

    async def _append(self, writes: list[Write]) -> list[int]:
        batch = _for_lua([(keys.of_log(write.log), astuple(write)) for write in writes])
        positions: list[int] = msgpack.unpackb(
            await self._run(scripts.APPEND, (), self._channel, self._node, batch, urgent=True)
        )
        return positions

    async def _tick(self, lease: int, limit: int) -> Tick:
        now, claimed, soonest = await self._run(
            scripts.TICK, _TICK_KEYS, CLOCK_KEY, LONGEST_TICK, lease, limit, urgent=True
        )
        return Tick(now, [log.decode() for log in claimed], now + lease, None if soonest < 0 else soonest)

    async def reschedule(self, log: str, lease: int, due: int | None) -> None:
        when = () if due is None else (due,)
        await self._run(scripts.RESCHEDULE, [keys.due(keys.shard_of(log))], log, lease, *when)

    async def read(self, log: str, after: int = 0) -> list[bytes]:
        # The stream first: packing stores the packed log in the step that deletes the stream.
        if entries := await self._stream(keys.stream(log), after):
            return entries
        packed = await self._call("HGET", keys.packed(keys.shard_of(log)), log)
        return unpack_entries(packed)[after:] if packed else []

    async def pack(self, log: str, entries: list[bytes]) -> bool:
        return bool(await self._run(scripts.PACK, keys.of_log(log), log, len(entries), pack_entries(entries)))

    async def drop(self, log: str) -> None:
        await self._call("HDEL", keys.packed(keys.shard_of(log)), log)

    async def get(self, names: Sequence[str], /) -> list[bytes | None]:
        return list(await self._call("HMGET", keys.RECORDS, *names)) if names else []

    async def scan(self, prefix: str, limit: int, skip: int = 0) -> list[tuple[str, bytes]]:
        found = await self._run(scripts.SCAN, _RECORD_KEYS, prefix, skip, limit)
        return [(key.decode(), value) for key, value in found]

    async def commit(self, expect: Mapping[str, bytes | None], put: Mapping[str, bytes | None]) -> bool:
        sides = [
            [(key, False if value is None else value) for key, value in side.items()]
            for side in (expect, put)
        ]
        return bool(await self._run(scripts.COMMIT, _RECORD_KEYS, *map(_for_lua, sides)))

    async def announce(self, message: bytes) -> None:
        await self._call("PUBLISH", self._channel, self._node + b"N" + message)

    async def has_nodes(self) -> bool:
        _, followers = await self._call("PUBSUB", "NUMSUB", self._channel)
        return bool(followers)

    async def snapshot(self) -> AsyncIterator[Saved]:
        suffix = keys.copy_suffix(secrets.token_hex(8))
        sets, prefixes = map(keys.open_logs, keys.SHARDS), map(keys.stream_prefix, keys.SHARDS)
        frozen = await self._run(scripts.FREEZE, [keys.RECORDS, *sets], suffix, _COPY_SECONDS, *prefixes)
        logs = {log.decode() for log in frozen}
        async for key, value in self._hash(keys.RECORDS + suffix):
            yield Saved("record", key, [value])
        for log in sorted(logs):
            yield Saved("log", log, await self._stream(keys.stream(log) + suffix, 0))
        copies = [keys.RECORDS + suffix, *(keys.stream(log) + suffix for log in logs)]
        if await self._call("UNLINK", *copies) != len(copies):
            raise Unavailable("Redis dropped the backup's working copy before it was read")
        for shard in keys.SHARDS:
            async for log, packed in self._hash(keys.packed(shard)):
                if log not in logs:
                    yield Saved("packed", log, unpack_entries(packed))

    async def _hash(self, key: str) -> AsyncIterator[tuple[str, bytes]]:
        cursor = None
        while cursor != 0:
            cursor, fields = await self._call("HSCAN", key, cursor or 0, "COUNT", 500)
            for field, value in fields.items():
                yield field.decode(), value

    async def _stream(self, key: str, after: int) -> list[bytes]:
        return [fields[b"e"] for _, fields in await self._call("XRANGE", key, f"0-{after + 1}", "+")]

    async def follow(self, feed: Feed) -> None:
        while True:
            subscriber = self._redis.pubsub()
            with contextlib.suppress(RedisError, OSError):
                try:
                    await subscriber.subscribe(self._channel)
                    silences = 0
                    # Two silences with a ping between them: the link is dead, though not closed.
                    while silences < 2:
                        if message := await subscriber.get_message(timeout=2):
                            silences = 0
                            self._deliver(feed, message)
                        else:
                            silences += 1
                            await subscriber.ping()
                finally:
                    await subscriber.aclose()
            await asyncio.sleep(0.2)

    def _deliver(self, feed: Feed, message: dict[str, Any]) -> None:
        if message["type"] == "subscribe":
            feed.resync()
        elif message["type"] == "message" and not message["data"].startswith(self._node):
            kind, body = message["data"][8:9], message["data"][9:]
            if kind == b"N":
                feed.news(body)
            elif kind == b"E":
                for log, position, entry in msgpack.unpackb(body, raw=True):
                    feed.entry(log.decode(), position, entry)

    async def _run(
        self, script: str, names: Sequence[str], *arguments: str | bytes | int, urgent: bool = False
    ) -> Any:
        try:
            return await self._call("EVALSHA", _digest(script), len(names), *names, *arguments, urgent=urgent)
        except NoScriptError:
            return await self._call("EVAL", script, len(names), *names, *arguments, urgent=urgent)

    async def _call(self, *command: str | bytes | int, urgent: bool = False) -> Any:
        async with contextlib.nullcontext() if urgent else self._common:
            with self._failures():
                return await self._redis.execute_command(*command)  # type: ignore[no-untyped-call]

    @contextlib.contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except NoScriptError:
            raise
        except AuthenticationError:
            raise Unavailable(f"Redis at {self._place} wants another password") from None
        except ResponseError as error:
            kind = StoreFull if re.search("maxmemory|MISCONF", str(error)) else Unavailable
            raise kind(f"Redis at {self._place} refuses: {str(error).partition(' script: ')[0]}") from None
        except (RedisError, OSError) as error:
            raise Unavailable(f"cannot reach Redis at {self._place}: {error or 'no answer'}") from None


def _for_lua(value: object) -> bytes:
    # Redis's msgpack is older than the `bin` type.
    return msgpack.packb(value, use_bin_type=False)


@cache
def _digest(script: str) -> str:
    return hashlib.sha1(script.encode(), usedforsecurity=False).hexdigest()
