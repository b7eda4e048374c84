"""The store for any number of nodes."""

import asyncio
import contextlib
import secrets
from collections.abc import AsyncGenerator, AsyncIterator, Mapping, Sequence

import msgpack
from msgspec.structs import astuple
from redis.exceptions import ResponseError

from thieves_protocol.errors import ThievesError

from ..runtime import logging
from ..runtime.clock import Clock
from . import redis_keys as keys
from . import redis_scripts as scripts
from .base import (
    CLOCK_KEY,
    LONGEST_TICK,
    Changes,
    Feed,
    Saved,
    Store,
    Tick,
    Unavailable,
    Write,
    pack_entries,
    unpack_entries,
)
from .redis_feed import Channel
from .redis_link import Link, for_lua, pairs_for_lua

# A backup renews its working copy as it reads, so this is how long the copy outlasts a kill -9.
_COPY_SECONDS = 20
_TRIES_TO_FREEZE = 10
# An idle node ticks the clock every two seconds, and a node that has lost its feed is back in a fifth of one.
_LONGEST_QUIET_SECONDS = 2.5
_SHORTEST_WATCH_SECONDS = 0.5
_DUE_SETS = tuple(map(keys.due, keys.SHARDS))
_OPEN_SETS = tuple(map(keys.open_logs, keys.SHARDS))
_NEEDED_SETTINGS = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}
_PAUSES_SYNCING = "no-appendfsync-on-rewrite"


class RedisStore(Store):
    def __init__(self, url: str, serving: bool, clock: Clock, replicas: int | None = None) -> None:
        super().__init__(clock)
        self._serving = serving
        self._link = Link(url, replicas, self._went_back)
        self._run = self._link.run
        self.address = self._link.primary.address
        self.place = f"Redis at {self.address}"
        self._channel = Channel(self._link, lambda log: self.holds(log), lambda log: self.missed(log))

    @property
    def feed_trouble(self) -> Unavailable | None:
        return self._channel.trouble

    def require(self, records: Changes) -> None:
        self._link.required = records

    async def check_durable(self) -> None:
        found: dict[str | None, str | None] = {}
        async with self._link.client() as redis:
            # Hosted Redis often refuses CONFIG, and a user with few permissions is refused INFO too.
            with contextlib.suppress(ResponseError):
                info = await redis.info()
                found["appendonly"] = {0: "no", 1: "yes"}.get(info.get("aof_enabled", -1))
                found["maxmemory-policy"] = info.get("maxmemory_policy")
            with contextlib.suppress(ResponseError):
                found |= await redis.config_get(*_NEEDED_SETTINGS, _PAUSES_SYNCING)
        needed = _NEEDED_SETTINGS | ({_PAUSES_SYNCING: "no"} if found.get(_PAUSES_SYNCING) == "yes" else {})
        lacking = {name: value for name, value in needed.items() if found.get(name) != value}
        settings = ", ".join(f"`{name} {value}`" for name, value in lacking.items())
        if any(found.get(name) for name in lacking):
            raise ThievesError(
                f"{self.place} can lose accounts and moves: set {settings} there,"
                " or accept that with --redis-may-lose-data"
            )
        if lacking:
            logging.warn(f"{self.place} hides its settings: it can lose data unless it has {settings}")

    async def _connect(self, create: bool) -> None:
        async with self._link.client() as redis:
            await redis.ping()
        if self._serving:
            await self._channel.check_permission()

    async def close(self) -> None:
        await self._link.primary.close()

    async def _append(self, writes: list[Write]) -> list[int]:
        names = keys.of_writes(writes)
        answer = await self._run(scripts.APPEND, names, for_lua(list(map(astuple, writes))), urgent=True)
        positions: list[int] = msgpack.unpackb(answer)
        return positions

    async def _begin(self, write: Write, expect: Changes, put: Changes) -> int | None:
        words = map(for_lua, ([astuple(write)], pairs_for_lua(expect), pairs_for_lua(put)))
        position: int | None = await self._run(
            scripts.BEGIN, [*keys.of_writes([write]), keys.RECORD_ORDER], *words
        )
        return position

    async def _tick(self, lease: int, limit: int) -> Tick:
        now, claimed, soonest = await self._run(
            scripts.TICK, _DUE_SETS, CLOCK_KEY, LONGEST_TICK, lease, limit, urgent=True
        )
        return Tick(now, [log.decode() for log in claimed], now + lease, None if soonest < 0 else soonest)

    async def reschedule(self, log: str, lease: int, due: int | None) -> None:
        when = () if due is None else (due,)
        await self._run(scripts.RESCHEDULE, [keys.due(keys.shard_of(log))], log, lease, *when)

    async def read(self, log: str, after: int = 0) -> list[bytes]:
        names = keys.stream(log), keys.lanes(log), keys.packed(keys.shard_of(log))
        holding = self._channel.following and self.holds(log)
        entries, packed = await self._run(scripts.READ, names, log, after + 1, int(holding))
        return unpack_entries(packed)[after:] if packed else list(msgpack.unpackb(entries, raw=True))

    async def pack_all(self, logs: Mapping[str, list[bytes]]) -> int:
        names = [name for log in logs for name in keys.of_log(log)]
        words: list[str | bytes | int] = []
        for log, entries in logs.items():
            words += log, len(entries), pack_entries(entries)
        return int(await self._run(scripts.PACK, names, *words))

    async def drop(self, log: str) -> None:
        await self._run(scripts.DROP, [keys.packed(keys.shard_of(log))], log)

    async def get(self, names: Sequence[str], /) -> list[bytes | None]:
        return list(await self._run(scripts.GET, (), *names)) if names else []

    async def scan(self, prefix: str, limit: int, skip: int = 0) -> list[tuple[str, bytes]]:
        found = await self._run(scripts.SCAN, [keys.RECORD_ORDER], prefix, skip, limit)
        return [(key.decode(), value) for key, value in found]

    async def count(self, first: str, beyond: str) -> int:
        return int(await self._run(scripts.COUNT, [keys.RECORD_ORDER], first, beyond))

    async def _commit(self, expect: Changes, put: Changes) -> bool:
        sides = [for_lua(pairs_for_lua(side)) for side in (expect, put)]
        return bool(await self._run(scripts.COMMIT, [keys.RECORD_ORDER], *sides))

    async def announce(self, message: bytes) -> None:
        await self._run(scripts.ANNOUNCE, (), message)

    async def _follow(self, feed: Feed) -> None:
        await self._channel.follow(feed)

    async def has_nodes(self) -> bool:
        _, followers = await self._link.call("PUBSUB", "NUMSUB", self._link.channel)
        return bool(followers)

    async def take_over(self) -> bool:
        """A node is off the feed at its start and just after an outage, so the clock is watched too."""
        if await self.has_nodes():
            return False
        (clock,), (seconds, micros) = await self.get([CLOCK_KEY]), await self._link.call("TIME")
        quiet = max(seconds + micros / 1e6 - int((clock or b"0 0").split()[1]) / 1000, 0)
        await asyncio.sleep(max(_LONGEST_QUIET_SECONDS - quiet, _SHORTEST_WATCH_SECONDS))
        return await self.get([CLOCK_KEY]) == [clock] and not await self.has_nodes()

    async def snapshot(self) -> AsyncGenerator[Saved, None]:
        copy = keys.copy_of_records(secrets.token_hex(8))
        try:
            lengths = await self._freeze(copy)
            async for key, value in self._hash(copy, renew=True):
                yield Saved("record", key, [value])
        finally:
            with contextlib.suppress(Unavailable):
                await self._link.call("UNLINK", copy)
        for log, length in lengths.items():
            if entries := await self.read(log):
                yield Saved("log", log, entries[:length])
        for shard in keys.SHARDS:
            async for log, packed in self._hash(keys.packed(shard)):
                if log not in lengths:
                    yield Saved("packed", log, unpack_entries(packed))

    async def _freeze(self, copy: str) -> dict[str, int]:
        """Copy the records, and return how long each open log was at that moment.

        A script must be told its keys beforehand, so this starts again if a log is opened meanwhile. The last
        try leaves such a log out, and whatever lists logs passes over one that is not there.
        """
        tries, lengths = 0, None
        while lengths is None:
            tries += 1
            logs = sorted(log.decode() for log in await self._run(scripts.OPEN_LOGS, _OPEN_SETS))
            names = copy, *_OPEN_SETS, *map(keys.stream, logs)
            strict = int(tries < _TRIES_TO_FREEZE)
            lengths = await self._run(scripts.FREEZE, names, _COPY_SECONDS, len(_OPEN_SETS), strict)
        return {log: length for log, length in zip(logs, lengths, strict=True) if length}

    async def _hash(self, key: str, renew: bool = False) -> AsyncIterator[tuple[str, bytes]]:
        cursor = None
        while cursor != 0:
            cursor, fields = await self._link.call("HSCAN", key, cursor or 0, "COUNT", 500)
            await self._run(scripts.CHECK)
            if renew and not await self._link.call("EXPIRE", key, _COPY_SECONDS):
                raise Unavailable("Redis dropped the backup's working copy before it was read")
            for field, value in fields.items():
                yield field.decode(), value
