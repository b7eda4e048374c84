"""A store in memory, which any number of nodes in one process can share."""

import asyncio
import copy
from dataclasses import dataclass, field

from thieves_server.store.base import CLOCK_KEY, CONTROL, LONGEST_TICK, NotOurs, Saved, Store, Tick, WentBack


@dataclass
class Memory:
    """The data. While `failure` is set, every call raises it."""

    records: dict = field(default_factory=dict)
    logs: dict = field(default_factory=dict)
    lanes: dict = field(default_factory=dict)
    packed: dict = field(default_factory=dict)
    due: dict = field(default_factory=dict)
    feeds: dict = field(default_factory=dict)  # by store
    failure: Exception | None = None
    setbacks: int = 0

    def saved(self):
        tables = self.records, self.logs, self.lanes, self.packed, self.due
        return copy.deepcopy(tables)

    def go_back(self, saved):
        """Hold what `saved` gave, and nothing else. `Memory().saved()` empties it."""
        self.records, self.logs, self.lanes, self.packed, self.due = copy.deepcopy(saved)
        self.setbacks += 1

    def put_clock_forward(self, milliseconds):
        now, wall = map(int, self.records[CLOCK_KEY].split())
        self.records[CLOCK_KEY] = b"%d %d" % (now + milliseconds, wall)

    @property
    def size(self):
        entries = [entry for logs in (self.logs, self.packed) for log in logs.values() for entry in log]
        return sum(map(len, [*self.records, *self.records.values(), *entries]))


class MemoryStore(Store):
    def __init__(self, memory, clock):
        super().__init__(clock)
        self.memory = memory
        self._unix = clock.unix
        self._required = {}
        self._known_setbacks = memory.setbacks

    def require(self, records):
        self._required = records

    async def _reach(self):
        """Like a real store, it lets other work run before it answers."""
        setbacks = self.setbacks
        await asyncio.sleep(0)
        if self.memory.failure:
            raise self.memory.failure
        self._check()
        if setbacks != self.setbacks:
            raise WentBack
        return self.memory

    def _check(self):
        if any(self.memory.records.get(key) != value for key, value in self._required.items()):
            raise NotOurs("the memory holds other data")
        if self._known_setbacks != self.memory.setbacks:
            self._known_setbacks = self.memory.setbacks
            self._went_back()
            raise WentBack

    def _tell_others(self, what, *details):
        for store, feed in self.memory.feeds.items():
            if store is not self:
                store._send_news(getattr(feed, what), details)

    def _send_news(self, hear, details):
        asyncio.get_running_loop().call_soon(self._hear, self.memory.setbacks, hear, details)

    def _hear(self, setbacks, hear, details):
        try:
            self._check()
        except (NotOurs, WentBack):
            return
        if setbacks == self.memory.setbacks:
            hear(*details)

    async def _connect(self, create):
        await self._reach()

    async def close(self):
        pass

    async def _follow(self, feed):
        self.memory.feeds[self] = feed
        try:
            feed.resync()
            await asyncio.Future()
        finally:
            del self.memory.feeds[self]

    async def has_nodes(self):
        return bool(self.memory.feeds)

    async def announce(self, message):
        await self._reach()
        self._tell_others("news", message)

    async def _append(self, writes):
        await self._reach()
        return [self._append_one(write) for write in writes]

    async def _begin(self, write, expect, put):
        records = (await self._reach()).records
        if any(records.get(key) != value for key, value in expect.items()):
            return None
        if position := self._append_one(write):
            self._put(put)
        return position

    def _put(self, records):
        for key, value in records.items():
            if value is None:
                self.memory.records.pop(key, None)
            else:
                self.memory.records[key] = value

    def _append_one(self, write):
        memory = self.memory
        lanes = memory.lanes.get(write.log, {})
        ends = lanes.get(write.lane, b""), lanes.get(CONTROL, b"")
        if write.log in memory.packed or ends != (write.lane_ends, write.control_ends):
            return 0
        memory.lanes[write.log] = lanes | dict.fromkeys({write.lane, *[CONTROL] * write.fence}, write.token)
        entries = memory.logs.setdefault(write.log, [])
        entries.append(write.entry)
        if write.wake:
            memory.due[write.log] = 0
        self._tell_others("entry", write.log, len(entries), write.entry)
        return len(entries)

    async def _tick(self, lease, limit):
        memory, wall = await self._reach(), int(self._unix() * 1000)
        now, then = map(int, memory.records.get(CLOCK_KEY, b"%d %d" % (wall, wall)).split())
        now += max(0, min(wall - then, LONGEST_TICK))
        memory.records[CLOCK_KEY] = b"%d %d" % (now, wall)
        claimed = sorted((log for log, at in memory.due.items() if at <= now), key=memory.due.get)[:limit]
        memory.due |= dict.fromkeys(claimed, now + lease)
        return Tick(now, claimed, now + lease, min(memory.due.values(), default=None))

    async def reschedule(self, log, lease, due):
        memory = await self._reach()
        if memory.due.get(log) == lease:
            del memory.due[log]
            if due is not None:
                memory.due[log] = due

    async def read(self, log, after=0):
        memory = await self._reach()
        return (memory.logs.get(log) or memory.packed.get(log, []))[after:]

    async def pack_all(self, logs):
        return sum([await self.pack(log, entries) for log, entries in logs.items()])

    async def pack(self, log, entries):
        memory = await self._reach()
        if len(memory.logs.get(log, ())) > len(entries):
            return False
        memory.packed[log] = list(entries)
        for table in (memory.logs, memory.lanes, memory.due):
            table.pop(log, None)
        return True

    async def drop(self, log):
        (await self._reach()).packed.pop(log, None)

    async def get(self, keys, /):
        memory = await self._reach()
        return [memory.records.get(key) for key in keys]

    async def scan(self, prefix, limit, skip=0):
        memory = await self._reach()
        return sorted(item for item in memory.records.items() if item[0].startswith(prefix))[
            skip : skip + limit
        ]

    async def count(self, first, beyond):
        return sum(first <= key < beyond for key in (await self._reach()).records)

    async def _commit(self, expect, put):
        records = (await self._reach()).records
        if any(records.get(key) != value for key, value in expect.items()):
            return False
        self._put(put)
        return True

    async def snapshot(self):
        memory = await self._reach()
        items = [Saved("record", key, [value]) for key, value in memory.records.items()]
        for kind, logs in (("log", memory.logs), ("packed", memory.packed)):
            items += [Saved(kind, log, list(entries)) for log, entries in logs.items()]
        for item in items:
            yield item
