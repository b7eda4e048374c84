"""What a real server does after minutes, with its store's clock put forward."""

import asyncio

import pytest

from tests.support.races import finish, racing, refusal, result_of, start
from thieves_protocol.messages.lobby import GetProfile, GetReplay, Queue
from thieves_protocol.messages.race import Join, Ready, Rematch, Say
from thieves_protocol.messages.session import Notice
from thieves_protocol.times import MINUTE, SECOND
from thieves_server.store import key_of, stored


@pytest.fixture
async def store(server):
    async with server.store() as store:
        yield store


async def matched(server, connect):
    pair = [await connect(server, name) for name in ("Ana", "Bob")]
    for client in pair:
        await client.send(Queue())
    for client in pair:
        await client.until(lambda state: state.race)
    return pair


async def test_five_idle_minutes_count_as_done_after_a_warning(server, connect):
    ana, bob = await matched(server, connect)
    await start(ana, bob)
    await server.put_forward(4 * MINUTE)
    for client in (ana, bob):
        assert "within a minute" in (await client.until(lambda state: state.latest(Notice))).text
    await bob.play("draw")
    await server.put_forward(MINUTE)
    await ana.until(lambda state: state.me.status == "done")
    assert (await bob.play("draw")).moves == 2


async def test_someone_who_never_gets_ready_sends_only_the_other_back_to_the_queue(server, connect):
    ana, bob = await matched(server, connect)
    await ana.send(Ready())
    await server.put_forward(30 * SECOND)
    await ana.until(lambda state: state.queued)
    assert await bob.until(lambda state: state.race.note) == "Bob did not get ready in time"


async def test_a_replay_outlasts_packing_and_a_result_outlasts_its_replay(server, store, connect):
    ana, bob = await racing(connect, server)
    await ana.play("draw")
    race = ana.state.race
    await finish(ana, bob)
    replay = await ana.send(GetReplay(race.race))
    await server.put_forward(10 * MINUTE)
    while not [item async for item in store.snapshot() if item.kind == "packed"]:
        await asyncio.sleep(0.05)
    assert (await refusal(ana.send(Rematch()))).code == "too-late"
    assert (await refusal(ana.send(Say("hello")))).code == "chat-closed"
    assert (await ana.send(GetReplay(race.race))).records == replay.records
    places = (await result_of(ana)).places
    for client in (ana, bob):
        await client.close()

    ((key, value),) = await store.scan(key_of.ARCHIVE, 10)
    await store.commit({}, {key: None, key_of.archive(1_000_000, race.race): value})
    server.kill()
    server.flags = ["--keep-replays", "90d"]
    await asyncio.to_thread(server.start)
    while await store.scan(key_of.ARCHIVE, 1):
        await asyncio.sleep(0.05)
    ana = await connect(server, "Ana")
    assert (await refusal(ana.send(Join(race.join)))).code == "bad-invite"
    assert (await refusal(ana.send(GetReplay(race.race)))).code == "expired"
    assert (await ana.send(GetProfile())).history[0].places == places


async def test_seats_that_a_crash_left_without_a_race_do_not_use_up_my_allowance(server, store, connect):
    ana, player = await connect(server, "Ana"), stored.player_id("Ana")
    for number in range(20):
        await store.commit({}, {key_of.seat(player, f"{number:012}"): stored.encode("race")})
    await ana.open_race()
    assert [key for key, _ in await store.scan(key_of.seat(player), 50)] == [
        key_of.seat(player, ana.state.race.race)
    ]
