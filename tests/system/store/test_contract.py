"""One contract, kept by both stores and by the one in memory that unit tests use."""

import asyncio
import contextlib

import pytest

from tests.support.memory_store import Memory, MemoryStore
from thieves_protocol.errors import ThievesError
from thieves_server.runtime.clock import SYSTEM_CLOCK
from thieves_server.runtime.tasks import Tasks
from thieves_server.store import make_store
from thieves_server.store.base import CLOCK_KEY, FORMAT, FORMAT_KEY, LONGEST_TICK, Saved, Write
from thieves_server.store.sqlite import FolderInUse
from thieves_server.store.transaction import update


@pytest.fixture(params=["sqlite", "redis", "memory"])
def either_store(request):
    if request.param == "redis":
        return request.getfixturevalue("redis")
    return Memory() if request.param == "memory" else None


@pytest.fixture
async def open_store(tmp_path, either_store):
    async with contextlib.AsyncExitStack() as stack:

        async def open_store(feed=None, serving=False):
            if isinstance(either_store, Memory):
                store = MemoryStore(either_store, SYSTEM_CLOCK)
            else:
                store = make_store(tmp_path / "data", either_store and either_store.url, serving)
            stack.push_async_callback(store.close)
            await store.open()
            if feed:
                tasks.start(store.follow(feed))
            return store

        tasks = Tasks()
        yield open_store
        await tasks.stop()


@pytest.fixture
async def store(open_store):
    return await open_store()


def write(token, lane=0, lane_ends=b"", control_ends=b"", fence=False, wake=False, log="race:a"):
    return Write(log, b"entry " + token, token, lane, lane_ends, control_ends, fence, wake)


async def test_entries_are_read_back_in_order(store):
    assert await store.append(write(b"1")) == 1
    assert await store.append(write(b"\xff\x00", 0, b"1", b"1")) == 2
    assert await store.read("race:a") == [b"entry 1", b"entry \xff\x00"]
    assert await store.read("race:a", 1) == [b"entry \xff\x00"]
    assert await store.read("race:a", 2) == await store.read("race:other") == []


async def test_a_log_begins_together_with_its_records_or_not_at_all(store):
    await store.commit({}, {"guard": b"1", "old": b""})
    put = {"guard": b"2", "old": None, "live/a": b""}
    assert await store.begin(write(b"1", wake=True), {"guard": None}, put) is None
    assert (await store.read("race:a"), await store.get(list(put))) == ([], [b"1", b"", None])
    assert await store.begin(write(b"1", wake=True), {"guard": b"1"}, put) == 1
    assert (await store.read("race:a"), await store.get(list(put))) == ([b"entry 1"], [b"2", None, b""])
    assert (await store.scan("live/", 9), (await store.tick(1, 9)).claimed) == ([("live/a", b"")], ["race:a"])
    assert await store.begin(write(b"2"), {}, {"live/b": b""}) == 0
    assert (await store.read("race:a"), await store.get(["live/b"])) == ([b"entry 1"], [None])


async def test_updates_that_collide_all_count(open_store):
    async def add_one(records):
        records.put("count", count := (await records.get("count", int) or 0) + 1)
        return count

    stores = [await open_store(), await open_store()]
    counts = await asyncio.gather(*(update(store, add_one) for store in stores * 5))
    assert sorted(counts) == list(range(1, 11))


async def test_seats_do_not_conflict_with_each_other(store):
    await store.append(write(b"open"))
    moves = [write(b"move %d" % lane, lane, b"", b"open") for lane in (1, 2, 3, -1)]
    assert await asyncio.gather(*map(store.append, moves)) == [2, 3, 4, 5]


async def test_of_two_writes_to_one_lane_only_the_first_lands(store):
    await store.append(write(b"open"))
    rivals = [write(token, 1, b"", b"open") for token in (b"one", b"two")]
    assert await asyncio.gather(*map(store.append, rivals)) == [2, 0]


async def test_a_write_that_is_sent_again_lands_once(store):
    assert [await store.append(write(b"1")) for _ in range(2)] == [1, 0]


@pytest.mark.parametrize("ending", [write(b"end", 0, b"open", b"open"), write(b"end", 2, b"", b"open", True)])
async def test_a_control_fact_or_a_fence_turns_away_what_was_decided_before_it(store, ending):
    await store.append(write(b"open"))
    await store.append(ending)
    assert await store.append(write(b"late", 1, b"", b"open")) == 0
    assert await store.append(write(b"aware", 1, b"", b"end")) == 3


async def test_a_due_log_is_claimed_once_until_its_lease_runs_out(store):
    await store.append(write(b"1", wake=True))
    await store.append(write(b"2", log="race:asleep"))
    assert (await store.tick(0, 10)).claimed == ["race:a"]
    tick = await store.tick(60_000, 10)
    assert (tick.claimed, tick.next_due) == (["race:a"], tick.lease)
    assert (await store.tick(60_000, 10)).claimed == []
    await store.reschedule("race:a", tick.lease, tick.now + 500_000)
    assert (await store.tick(60_000, 10)).next_due == tick.now + 500_000


async def test_a_wake_during_a_lease_is_not_undone_by_rescheduling(store):
    await store.append(write(b"1", wake=True))
    tick = await store.tick(60_000, 10)
    await store.append(write(b"2", 0, b"1", b"1", wake=True))
    await store.reschedule("race:a", tick.lease, None)
    tick = await store.tick(60_000, 10)
    assert tick.claimed == ["race:a"]
    await store.reschedule("race:a", tick.lease, None)
    assert (await store.tick(60_000, 10)).next_due is None


async def test_no_more_are_claimed_than_asked_for(store):
    await asyncio.gather(*(store.append(write(b"1", wake=True, log=f"race:{n}")) for n in range(40)))
    assert [len((await store.tick(60_000, limit)).claimed) for limit in (0, 25, 25)] == [0, 25, 15]


async def test_the_clock_does_not_count_a_time_in_which_nobody_ticked(store):
    await store.commit({}, {CLOCK_KEY: b"5000 1000"})
    assert (await store.tick(0, 0)).now == 5000 + LONGEST_TICK


async def test_a_packed_log_reads_the_same_and_takes_no_more(store):
    await store.append(write(b"1", wake=True))
    await store.append(write(b"2", 0, b"1", b"1"))
    entries = await store.read("race:a")
    assert not await store.pack("race:a", entries[:1])
    assert await store.pack("race:a", entries)
    assert (await store.read("race:a"), await store.read("race:a", 1)) == (entries, entries[1:])
    assert await store.append(write(b"3", 0, b"2", b"2")) == await store.append(write(b"anew")) == 0
    assert (await store.tick(0, 10)).claimed == []
    await store.drop("race:a")
    assert await store.read("race:a") == []


async def test_many_logs_are_packed_at_once(store):
    await store.append(write(b"1"))
    assert await store.pack_all({}) == 0
    assert await store.pack_all({"race:b": [b"b"], "race:a": [], "race:c": [b"c", b"d"]}) == 2
    assert [await store.read(f"race:{id}") for id in "abc"] == [[b"entry 1"], [b"b"], [b"c", b"d"]]


async def test_a_commit_is_all_or_nothing(store):
    assert await store.commit({"a": None}, {"a": b"1", "b": b"\x00\xff"})
    assert not await store.commit({"a": b"1", "b": None}, {"a": b"2", "c": b"3"})
    assert await store.get(["a", "b", "c"]) == [b"1", b"\x00\xff", None]
    assert await store.commit({"a": b"1"}, {"a": None})
    assert await store.get(["a"]) == [None]


async def test_scans_go_in_key_order(store):
    await store.commit({}, {key: key.encode() for key in ("x/b", "x/a", "x/~", "x0", "w/z")})
    await store.commit({}, {"x/b": None})
    assert await store.scan("x/", 10) == [("x/a", b"x/a"), ("x/~", b"x/~")]
    assert await store.scan("x/", 1, skip=1) == [("x/~", b"x/~")]


async def test_records_are_counted_from_one_key_up_to_another(store):
    await store.commit({}, dict.fromkeys(("x/a", "x/b", "x/c", "x/d", "y"), b"1"))
    await store.commit({}, {"x/b": None})
    ranges = ("x/a", "x/d"), ("x/", "x0"), ("x/c", "x/c"), ("y", "x"), ("z", "zz")
    assert [await store.count(*keys) for keys in ranges] == [2, 3, 0, 0, 0]


async def test_a_snapshot_is_of_one_moment(store):
    await store.commit({}, {"key": b"before"})
    await store.append(write(b"1"))
    await store.pack("race:old", [b"x", b"y"])
    items = []
    async for item in store.snapshot():
        if not items:
            await store.commit({}, {"key": b"after"})
            await store.append(write(b"2", 0, b"1", b"1"))
        items.append(item)
    assert [item for item in items if item.key != FORMAT_KEY] == [
        Saved("record", "key", [b"before"]),
        Saved("log", "race:a", [b"entry 1"]),
        Saved("packed", "race:old", [b"x", b"y"]),
    ]


async def test_data_of_a_newer_format_is_refused_untouched(store, open_store):
    newer = b"%d" % (FORMAT + 1)
    await store.commit({}, {FORMAT_KEY: newer})
    with pytest.raises(ThievesError, match="upgrade"):
        await open_store()
    assert await store.get([FORMAT_KEY]) == [newer]


@pytest.mark.parametrize("either_store", ["sqlite"], indirect=True)
async def test_two_servers_cannot_share_a_folder(open_store):
    await open_store(serving=True)
    with pytest.raises(FolderInUse):
        await open_store(serving=True)


@pytest.mark.parametrize("either_store", ["redis"], indirect=True)
async def test_a_move_does_not_queue_behind_a_crowd(store):
    await store.append(write(b"1"))
    crowd = [asyncio.ensure_future(store.commit({}, {f"key {n}": b"x"})) for n in range(2000)]
    await asyncio.sleep(0)
    await store.append(write(b"2", 0, b"1", b"1"))
    assert sum(commit.done() for commit in crowd) < 1000
    assert all(await asyncio.gather(*crowd))


class Heard(asyncio.Queue):
    def entry(self, *entry):
        self.put_nowait(entry)

    def news(self, message):
        self.put_nowait(message)

    def resync(self):
        self.put_nowait("resync")


@pytest.mark.parametrize("either_store", ["redis"], indirect=True)
async def test_nodes_hear_each_other_and_are_told_to_resync_after_a_restart(open_store, either_store):
    feeds = Heard(), Heard()
    one, other = [await open_store(feed) for feed in feeds]
    assert [await feed.get() for feed in feeds] == ["resync"] * 2
    await one.append(write(b"1"))
    await other.read("race:a")
    await one.append(write(b"\xff", 0, b"1", b"1"))
    await other.announce(b"hello")
    assert [await feed.get() for feed in feeds] == [b"hello", ("race:a", 2, b"entry \xff")]
    either_store.kill()
    either_store.start()
    assert await feeds[0].get() == "resync"
