"""With `--redis-replicas`, a node learns nothing from Redis that its replicas lack."""

import asyncio
import contextlib

import pytest

from tests.support.races import finish, racing
from tests.system.failover.replicated import Replicated
from tests.system.faults.snapshots import command
from tests.system.operation.tools import complaint, eventually
from tests.system.store.test_contract import Heard, write
from tests.system.store.test_redis import CALLS
from thieves_server.runtime.tasks import Tasks
from thieves_server.store import make_store, redis_keys
from thieves_server.store.base import CLOCK_KEY, Unavailable


@pytest.fixture
def replicated(needs_redis, tmp_path):
    with Replicated(tmp_path, sentinels=0) as replicated:
        yield replicated.start()


@pytest.fixture
async def open_store(replicated):
    async with contextlib.AsyncExitStack() as stack:

        async def open_store(replicas):
            store = make_store(None, replicated.url, replicas=replicas)
            stack.push_async_callback(store.close)
            await store.open()
            return store

        yield open_store


async def test_no_call_is_answered_while_the_replicas_lack_what_another_node_wrote(replicated, open_store):
    stores = [await open_store(2) for _ in CALLS]
    # Redis learns the scripts, so that it runs them below.
    for call in CALLS.values():
        await call(stores[0])
    replicated.replicas[0].stall()
    await (await open_store(1)).append(write(b"1"))
    calls = [call(store) for call, store in zip(CALLS.values(), stores, strict=True)]
    for outcome in await asyncio.gather(*calls, return_exceptions=True):
        assert "1 answered, and --redis-replicas is 2" in str(outcome)
    replicated.replicas[0].flow()
    await asyncio.to_thread(replicated.primary.wait_for_replicas, 2)
    assert await stores[0].read("race:a") == [b"entry 1"]


async def test_a_write_is_not_found_by_sending_it_again_before_the_replicas_have_it(replicated, open_store):
    store = await open_store(2)
    await store.append(write(b"1", log="race:earlier"))
    replicated.replicas[0].stall()
    for _ in range(2):
        with pytest.raises(Unavailable, match="too few replicas"):
            await store.append(write(b"1"))
    replicated.replicas[0].flow()
    await asyncio.to_thread(replicated.primary.wait_for_replicas, 2)
    assert (await store.append(write(b"1")), await store.read("race:a")) == (0, [b"entry 1"])


async def test_a_batch_waits_once(replicated, open_store):
    store = await open_store(1)
    await store.append(write(b"1"))
    command(replicated.primary, "CONFIG", "RESETSTAT")
    await asyncio.gather(*(store.append(write(b"1", log=f"race:{n}")) for n in range(50)))
    assert command(replicated.primary, "INFO", "commandstats")["cmdstat_wait"]["calls"] == 1


async def test_an_entry_is_not_heard_before_the_replicas_have_it(replicated, open_store):
    listener, hasty, heard, tasks = await open_store(2), await open_store(0), Heard(), Tasks()
    await hasty.append(write(b"1"))
    tasks.start(listener.follow(heard))
    try:
        assert await heard.get() == "resync"
        await listener.read("race:a")
        await hasty.append(write(b"2", 0, b"1", b"1"))
        assert await heard.get() == ("race:a", 2, b"entry 2")
        replicated.replicas[0].stall()
        await hasty.append(write(b"3", 0, b"2", b"2"))
        await eventually(lambda: listener.feed_trouble)
        assert heard.empty()
        replicated.replicas[0].flow()
        assert await heard.get() == "resync"
    finally:
        await tasks.stop()


@pytest.mark.ci_only
async def test_with_too_few_replicas_players_wait_and_the_clock_stands_still(
    replicated, start_server, connect
):
    def clock():
        return command(replicated.primary, "HGET", redis_keys.RECORDS, CLOCK_KEY)

    def waits():
        return command(replicated.primary, "INFO", "commandstats")["cmdstat_wait"]["calls"]

    node = start_server("--redis-replicas", 2, redis=replicated)
    ana, bob = await racing(connect, node)
    replicated.replicas[0].kill()
    await bob.until(lambda state: "waiting for its store" in state.link_reason)
    await eventually(lambda: "too few replicas" in node.log)
    stopped, enough = clock(), waits() + 15
    await eventually(lambda: waits() >= enough)
    drawing = ana.play("draw")
    enough = waits() + 5
    await eventually(lambda: waits() >= enough)
    assert (clock(), drawing.done(), node.get("/healthz")[0]) == (stopped, False, 503)
    await asyncio.to_thread(replicated.replicas[0].start)
    assert (await drawing).step == 1
    await bob.until(lambda state: state.link == "ok")
    await finish(ana, bob)


def test_replicas_need_redis(tmp_path):
    assert "needs --redis" in complaint("run", "--port", 0, "--data", tmp_path, "--redis-replicas", 1)
