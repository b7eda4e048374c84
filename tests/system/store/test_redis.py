"""What only Redis can do to a node: go back, be emptied, deny a permission, or carry rubbish."""

import asyncio
import itertools

import pytest
from redis import Redis

from tests.support.races import finish, racing, score
from tests.system.faults.snapshots import come_back_from, command, take_snapshot
from tests.system.operation.tools import complaint, eventually
from tests.system.store.test_contract import Heard, write
from thieves_protocol.messages.lobby import GetProfile
from thieves_server.store import make_store, redis_keys
from thieves_server.store.base import NotOurs, WentBack

CALLS = {
    "append": lambda store: store.append(write(b"new", log="race:new")),
    "commit": lambda store: store.commit({}, {"new": b"1"}),
    "tick": lambda store: store.tick(0, 1),
    "reschedule": lambda store: store.reschedule("race:a", 0, 5),
    "pack": lambda store: store.pack("race:new", [b"x"]),
    "drop": lambda store: store.drop("race:new"),
    "read": lambda store: store.read("race:a"),
    "get": lambda store: store.get(["a"]),
    "scan": lambda store: store.scan("", 5),
    "count": lambda store: store.count("a", "b"),
    "announce": lambda store: store.announce(b"hello"),
}


def freeze(redis):
    """Returns the function that puts every key back as it is now, with no connection broken."""
    keys = {key: command(redis, "DUMP", key) for key in command(redis, "KEYS", "*")}

    def put_back():
        with Redis.from_url(redis.url) as link, link.pipeline() as together:
            together.flushall()
            for key, value in keys.items():
                together.restore(key, 0, value)
            together.execute()

    return put_back


async def test_any_call_notices_a_loss_once_though_others_have_since_written_more(open_store, redis):
    stores = {name: await open_store() for name in CALLS}
    put_back = freeze(redis)
    await (await open_store()).append(write(b"lost"))
    for store in stores.values():
        assert await store.read("race:a") == [b"entry lost"]
    put_back()
    newcomer = await open_store()
    await newcomer.append(write(b"1"))
    await newcomer.append(write(b"2", 0, b"1", b"1"))
    for name, store in stores.items():
        with pytest.raises(WentBack):
            await CALLS[name](store)
        assert await store.read("race:a") == [b"entry 1", b"entry 2"]
        assert store.setbacks == 1
    assert (await newcomer.read("race:new"), await newcomer.get(["new"])) == ([], [None])


async def test_a_node_that_only_listens_notices_a_loss_before_it_takes_another_entry(open_store, redis):
    heard = Heard()
    listener = await open_store(heard)
    listener.on_setback.append(lambda: heard.put_nowait("setback"))
    await (await open_store()).append(write(b"0"))
    await listener.read("race:a")
    put_back = freeze(redis)
    await (await open_store()).append(write(b"lost", 0, b"0", b"0"))
    assert await heard.get() == ("race:a", 2, b"entry lost")
    put_back()
    newcomer = await open_store()
    await newcomer.append(write(b"1", 0, b"0", b"0"))
    assert await heard.get() == "setback"
    await newcomer.append(write(b"2", 0, b"1", b"1"))
    assert await heard.get() == ("race:a", 3, b"entry 2")


async def test_a_restart_that_loses_nothing_is_no_setback(open_store, redis):
    heard = Heard()
    store = await open_store(heard)
    await store.append(write(b"1"))
    come_back_from(redis, take_snapshot(redis))
    assert (await heard.get(), store.setbacks) == ("resync", 0)


async def test_no_call_gets_through_without_the_required_records(open_store, redis):
    store = await open_store()
    store.require({"format": b"2"})
    command(redis, "FLUSHALL")
    for call in CALLS.values():
        with pytest.raises(NotOurs, match="emptied"):
            await call(store)
    assert command(redis, "KEYS", "*") == []


async def test_rubbish_on_the_feed_is_logged_once_and_passed_over(open_store, redis, caplog):
    heard = Heard()
    listener, other = await open_store(heard), await open_store()
    await other.append(write(b"1"))
    await listener.read("race:a")
    ((step, _),) = command(redis, "XREVRANGE", redis_keys.HISTORY, "+", "-", "COUNT", 1)
    bodies = (
        b"E\x91\x93",
        b"S",
        b"S1 x;",
        b"Z",
        b"B\xc1",
        b"R\x01",
        b"S %s;\xc1" % step,
        b"S %s;\x91\x01" % step,
    )
    for message in (b"", *(b"stranger" + body for body in bodies)):
        command(redis, "PUBLISH", redis_keys.feed(0), message)
        assert await heard.get() == "resync"
    await other.append(write(b"2", 0, b"1", b"1"))
    assert await heard.get() == ("race:a", 2, b"entry 2")
    assert caplog.messages == ["a message on the feed cannot be read"]


async def test_a_damaged_log_fails_no_other_in_its_batch(open_store, redis):
    store = await open_store()
    command(redis, "XADD", redis_keys.stream("race:a"), "0-1", "e", "stray")
    command(redis, "HSET", redis_keys.packed(redis_keys.shard_of("race:c")), "race:c", "no zlib")
    assert await asyncio.gather(store.append(write(b"1")), store.append(write(b"1", log="race:b"))) == [0, 1]
    assert await store.read("race:c") == [b"no zlib"]


async def test_scripts_touch_only_the_keys_that_they_declare(open_store, redis):
    store = await open_store()
    with Redis.from_url(redis.url) as link, link.monitor() as monitor:
        await store.append(write(b"1", wake=True))
        moves = write(b"2", 1, b"", b"1"), write(b"1", log="race:b"), write(b"3", 0, b"1", b"1", wake=True)
        assert await asyncio.gather(*map(store.append, moves)) == [2, 1, 3]
        for call in CALLS.values():
            await call(store)
        assert len([item async for item in store.snapshot() if item.kind == "log"]) == 2
        command(redis, "ECHO", "the end")
        # The library's parser cannot read binary arguments.
        lines = iter(monitor.connection.read_response, None)
        lines = list(itertools.takewhile(lambda line: b"the end" not in line, lines))
    touched = 0
    for line in lines:
        words = line.partition(b"] ")[2][1:-1].split(b'" "')
        if b" lua] " not in line:
            declared = words[3 : 3 + int(words[2])] if words[0].startswith(b"EVAL") else []
        elif words[0] != b"PUBLISH":
            keys = {word for word in words if word.startswith(b"thieves:")}
            assert keys <= set(declared), line
            touched += len(keys)
    assert touched > 50


async def test_a_snapshot_has_a_log_that_is_opened_as_it_begins(open_store, monkeypatch):
    store, other = await open_store(), await open_store()
    run, opening = store._run, [write(b"1")]

    async def overtaken(*arguments):
        answer = await run(*arguments)
        if opening:
            await other.append(opening.pop())
        return answer

    monkeypatch.setattr(store, "_run", overtaken)
    assert [item.key async for item in store.snapshot()] == ["format", "race:a"]


@pytest.mark.ci_only
async def test_a_user_needs_the_channel_and_no_dangerous_command(redis, start_server, connect, tmp_path):
    def user(name, rules):
        command(redis, "ACL", "SETUSER", name, "on", ">secret", *rules.split())
        return redis.url.replace("//", f"//{name}:secret@")

    for rules in ("~* resetchannels +@all", "~* &* +@all -subscribe"):
        assert "channel permission" in complaint("run", "--port", 0, "--redis", user("deaf", rules))
    assert command(redis, "KEYS", "*") == []
    url = user("narrow", "~thieves:* &thieves:* +@all -@dangerous")
    nodes = [start_server("--redis", url, redis=redis) for _ in range(2)]
    ana, bob = await racing(connect, nodes)
    await finish(ana, bob)
    assert (
        nodes[0].command("backup", "--redis", url, tmp_path / "backup").stdout.startswith("Saved 2 players")
    )
    user("narrow", "resetchannels")
    await eventually(lambda: nodes[0].get("/healthz") == (503, "other nodes cannot be heard\n"))


@pytest.mark.parametrize("used", [False, True], ids=["new", "used before"])
@pytest.mark.ci_only
async def test_a_start_on_a_full_redis_ends_with_one_line(redis, start_server, used):
    if used:
        start_server(redis=redis).kill()
    command(redis, "CONFIG", "SET", "maxmemory", 1)
    for _ in range(3):
        assert "maxmemory" in complaint("run", "--port", 0, "--redis", redis.url)


async def test_two_nodes_agree_on_the_winner_after_a_snapshot_and_wait_out_an_emptied_redis(
    redis, start_server, connect, tmp_path
):
    nodes = [start_server(redis=redis) for _ in range(2)]
    ana, bob = await racing(connect, nodes, deal="1")
    snapshot = take_snapshot(redis)
    await score(ana)
    await bob.until(lambda state: max(racer.home for racer in state.progress.players))
    await asyncio.to_thread(come_back_from, redis, snapshot)
    await ana.until(lambda state: state.board.step == 0)
    await score(bob)

    nodes[0].command("backup", tmp_path / "backup")
    command(redis, "FLUSHALL")
    drawing = ana.play("draw")
    for node, client in zip(nodes, (ana, bob), strict=True):
        await client.until(lambda state: "lost its data" in state.link_reason)
        assert node.get("/healthz")[0] == 503
        await eventually(lambda node=node: "was emptied" in node.log)
    await eventually(lambda: command(redis, "PUBSUB", "NUMSUB", redis_keys.feed(0))[1] == 0)
    assert command(redis, "KEYS", "*") == []
    await asyncio.to_thread(nodes[0].command, "restore", tmp_path / "backup")
    assert (await drawing).step == 1
    await bob.until(lambda state: state.link == "ok")

    result = await finish(ana, bob)
    assert [(place.name, place.home) for place in result.places] == [("Bob", 1), ("Ana", 0)]
    await bob.until(lambda state: state.result and state.result.places == result.places)
    while not (history := (await ana.send(GetProfile())).history):
        await asyncio.sleep(0.05)
    assert history[0].places == result.places


async def test_a_cancellation_is_never_lost_whenever_it_comes(redis):
    store = make_store(None, redis.url)
    await store.open()

    async def read_on():
        for _ in range(200):
            await store.get(["key"])

    for steps in range(60):
        reading = asyncio.create_task(read_on())
        for _ in range(steps):
            await asyncio.sleep(0)
        reading.cancel()
        await asyncio.wait([reading])
        assert reading.cancelled(), steps
    await store.close()
