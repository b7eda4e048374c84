"""The store is down or full, or a node is told to stop."""

import asyncio
import resource
import sqlite3

import pytest
from redis import Redis

from tests.support.races import finish, racing, refusal
from tests.support.servers import Proxy
from tests.system.operation.tools import eventually, piles, signed_in
from thieves_protocol.messages.lobby import GetProfile
from thieves_protocol.messages.session import Pong

needs_prlimit = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")


def waiting(state):
    return state.link == "waiting"


def limit_files(process, size):
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


async def clock_stands_still(client):
    def readings():
        return [heard.now for heard in client.heard if isinstance(heard, Pong) and heard.waiting]

    await client.until(lambda _: len(set(readings())) < len(readings()))


async def health(server, status):
    await eventually(lambda: server.get("/healthz")[0] == status)


@pytest.mark.parametrize(
    ("fault", "cure"), [("kill", "start"), pytest.param("stall", "flow", marks=pytest.mark.ci_only)]
)
async def test_while_redis_is_down_players_wait_and_no_move_is_acknowledged(
    start_server, redis, connect, fault, cure
):
    server = start_server(redis=redis)
    ana, bob = await racing(connect, server)
    assert server.get("/healthz") == (200, "ok\n")
    getattr(redis, fault)()
    drawing = [ana.play("draw"), ana.play("draw")]
    for client in (ana, bob):
        await client.until(waiting)
        assert "waiting for its store" in client.state.link_reason
        assert str(redis.port) not in client.state.link_reason
    assert (server.get("/healthz")[0], server.metric("store_up")) == (503, 0)
    await eventually(lambda: "store down" in server.log)
    await clock_stands_still(bob)
    assert not any(answer.done() for answer in drawing)
    getattr(redis, cure)()
    assert [(await answer).stock for answer in drawing] == [63, 62]
    await bob.until(lambda state: state.link == "ok" and min(r.stock for r in state.progress.players) == 62)
    await health(server, 200)


async def test_an_outage_is_not_charged_to_the_clock(start_server, either_store, connect):
    """The clock's record holds the time of its last tick, which is put an hour back."""
    server = start_server(redis=either_store)
    ana, bob = await racing(connect, server)
    server.kill()

    def an_hour_ago(clock):
        now, wall = map(int, clock.split())
        return b"%d %d" % (now, wall - 3_600_000)

    if either_store:
        with Redis.from_url(either_store.url) as store:
            records = "thieves:{records}:values"
            store.hset(records, "clock", an_hour_ago(store.hget(records, "clock")))
    else:
        with sqlite3.connect(server.folder / "data/thieves.sqlite") as store:
            (clock,) = store.execute("SELECT value FROM records WHERE key = 'clock'").fetchone()
            store.execute("UPDATE records SET value = ? WHERE key = 'clock'", (an_hour_ago(clock),))
        store.close()
    await asyncio.to_thread(server.start)
    assert (await ana.play("draw")).moves == (await bob.play("draw")).moves == 1
    assert ana.now() < ana.state.race.ends_at == ana.state.race.starts_at + 15 * 60_000


@needs_prlimit
async def test_a_full_disk_is_named_and_damages_nothing(server, connect):
    ana, bob = await racing(connect, server)
    await ana.play("draw")
    # As much as the log of warnings needs, and less than the store has written already.
    limit_files(server.process, 16 * 1024)
    drawing = ana.play("draw")
    await bob.until(lambda state: "disk or memory is full" in state.link_reason)
    await eventually(lambda: "disk full" in server.log)
    assert (server.get("/healthz")[0], drawing.done()) == (503, False)
    assert (await bob.send(GetProfile())).name == "Bob"
    limit_files(server.process, resource.RLIM_INFINITY)
    assert (await drawing).stock == 62

    limit_files(server.process, 16 * 1024)
    drawing = ana.play("draw")
    await ana.until(waiting)
    assert await asyncio.to_thread(server.terminate) == 0
    with sqlite3.connect(server.folder / "data/thieves.sqlite") as store:
        assert store.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    store.close()
    await asyncio.to_thread(server.start)
    assert (await drawing).stock == 61
    assert len((await finish(ana, bob)).places) == 2


async def test_a_full_redis_is_named_and_damages_nothing(start_server, redis, connect):
    server = start_server(redis=redis)
    ana, bob = await racing(connect, server)
    with Redis.from_url(redis.url) as store:
        store.config_set("maxmemory", 1)
        drawing = ana.play("draw")
        await bob.until(lambda state: "disk or memory is full" in state.link_reason)
        await eventually(lambda: "maxmemory" in server.log)
        assert (await refusal(bob.open_race())).code == "unavailable"
        assert (server.get("/healthz")[0], drawing.done()) == (503, False)
        store.config_set("maxmemory", 0)
    assert (await drawing).stock == 63
    assert len((await finish(ana, bob)).places) == 2


@needs_prlimit
async def test_a_redis_whose_disk_is_full_stops_and_has_every_acknowledged_move(start_server, redis, connect):
    server = start_server(redis=redis)
    ana, bob = await racing(connect, server)
    (journal,) = redis.folder.glob("appendonlydir/*.incr.aof")
    limit_files(redis.process, journal.stat().st_size + 3000)
    drawing = [ana.play("draw") for _ in range(40)]
    await bob.until(waiting)
    await eventually(lambda: redis.process.poll() is not None)
    assert not drawing[-1].done()
    redis.start()
    assert [(await answer).stock for answer in drawing] == list(range(63, 23, -1))


async def test_sigterm_tells_clients_to_come_back_and_they_resume(server, connect):
    ana, _ = await racing(connect, server)
    async with signed_in(server, "Cy") as socket:
        drawing = [ana.play("draw") for _ in range(30)]
        await drawing[0]
        assert await asyncio.to_thread(server.terminate) == 0
        await socket.wait_closed()
        assert socket.close_code == 1012
    await asyncio.to_thread(server.start)
    assert [(await answer).stock for answer in drawing] == list(range(63, 33, -1))


@pytest.mark.ci_only
async def test_a_rolling_restart_costs_no_move(start_server, redis, connect):
    nodes = [start_server(redis=redis), start_server(redis=redis)]
    with Proxy(nodes[0].port) as balancer:
        ana, bob = await racing(connect, balancer)
        for node, other in (nodes, reversed(nodes)):
            balancer.target = other.port
            drawing = [client.play("draw") for _ in range(15) for client in (ana, bob)]
            assert await asyncio.to_thread(node.terminate) == 0
            await asyncio.gather(*drawing)
            await asyncio.to_thread(node.start)
        assert piles(ana.state.board) == piles(bob.state.board)
        assert ana.state.board.moves == 30
        await finish(ana, bob)
        assert ana.state.verified


@pytest.mark.ci_only
async def test_sigterm_ends_a_node_whose_store_is_stalled(start_server, redis, connect):
    server = start_server(redis=redis)
    ana, _ = await racing(connect, server)
    redis.stall()
    drawing = ana.play("draw")
    await ana.until(waiting)
    assert await asyncio.to_thread(server.terminate) == 0
    redis.flow()
    await asyncio.to_thread(server.start)
    assert ((await drawing).stock, (await ana.play("draw")).stock) == (63, 62)
