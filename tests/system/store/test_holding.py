"""On Redis, a node hears the logs that it holds, all of them, and no others."""

import asyncio

import pytest

from tests.system.faults.snapshots import command
from tests.system.operation.tools import eventually
from tests.system.store.test_contract import Heard, write
from thieves_server.store import redis_keys


class Lane:
    """Writes one entry after another to a log."""

    def __init__(self, store, log="race:a"):
        self.store, self.log, self.length = store, log, 0

    async def grow(self):
        last = b"%d" % self.length if self.length else b""
        self.length += 1
        assert await self.store.append(write(b"%d" % self.length, 0, last, last, log=self.log)) == self.length
        return self.log, self.length, b"entry %d" % self.length


@pytest.fixture
async def listener(open_store):
    heard = Heard()
    store = await open_store(heard)
    store.heard, store.held = heard, {"race:a"}
    store.holds = store.held.__contains__
    store.missed = lambda log: log in store.held and heard.put_nowait(("missed", log))
    return store


@pytest.fixture
async def lane(open_store, listener):
    """A log that another node has begun, and that the listener has read."""
    lane = Lane(await open_store())
    await lane.grow()
    assert await listener.heard.get() == ("missed", "race:a")
    await listener.read("race:a")
    return lane


def holders(redis, log="race:a"):
    return command(redis, "HGET", redis_keys.lanes(log), "holders").split()


async def test_nothing_is_published_for_a_log_that_no_other_node_holds(redis, listener, lane):
    other = Lane(lane.store, "race:b")
    await other.grow()
    await listener.read("race:b")
    command(redis, "CONFIG", "RESETSTAT")
    await other.grow()
    assert "cmdstat_publish" not in command(redis, "INFO", "commandstats")
    assert await lane.grow() == await listener.heard.get()


async def test_reading_an_empty_log_writes_nothing(redis, listener):
    assert await listener.read("race:a") == []
    assert command(redis, "KEYS", "*race:a*") == []


async def test_each_entry_is_read_or_heard_whenever_the_log_is_opened(open_store, listener):
    writer = await open_store()

    async def grow(lane):
        while lane.length < 12:
            await lane.grow()

    for number in range(2, 11):
        lane = Lane(writer, f"race:{number}")
        while lane.length < number:
            await lane.grow()
        await writer.announce(b"begun")
        assert await listener.heard.get() == b"begun"
        listener.held.add(lane.log)
        _, read = await asyncio.gather(grow(lane), listener.read(lane.log))
        for position in range(len(read) + 1, 13):
            assert (await listener.heard.get())[:2] == (lane.log, position)


async def test_a_log_that_is_let_go_is_heard_no_more_until_it_is_read_again(redis, listener, lane):
    listener.held.clear()
    await lane.grow()
    await eventually(lambda: len(holders(redis)) == 1)
    await lane.store.announce(b"released")
    assert await listener.heard.get() == b"released"
    listener.held.add("race:a")
    await listener.read("race:a")
    assert await lane.grow() == await listener.heard.get()


async def test_a_log_that_is_opened_again_just_as_it_is_released_is_read_again(listener, lane):
    answers = iter([False])
    listener.holds = lambda log: next(answers, True)
    await lane.grow()
    assert await listener.heard.get() == ("missed", "race:a")


async def test_a_node_that_has_gone_is_forgotten(redis, listener, lane):
    command(
        redis, "HSET", redis_keys.lanes("race:a"), "holders", b" ".join([b"a-b_gone", *holders(redis), b""])
    )
    assert await lane.grow() == await listener.heard.get()
    assert (len(holders(redis)), b"a-b_gone" in holders(redis)) == (2, False)


async def test_a_log_is_opened_and_then_heard_though_redis_was_full(redis, open_store, lane):
    heard = Heard()
    latecomer = await open_store(heard)
    command(redis, "CONFIG", "SET", "maxmemory", 1)
    assert await latecomer.read("race:a") == [b"entry 1"]
    command(redis, "CONFIG", "SET", "maxmemory", 0)
    assert await lane.grow() == await heard.get()
