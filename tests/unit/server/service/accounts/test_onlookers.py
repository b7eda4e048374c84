import asyncio

import pytest

from tests.support.cluster import simulated
from thieves_protocol.errors import Refusal
from thieves_protocol.messages import events, lobby, race
from thieves_protocol.messages.session import LookIn, Moderate
from thieves_protocol.messages.tables import WALL, GetWallCode, ShowTable, Wall
from thieves_protocol.records import spell_record


def stored(cluster):
    return cluster.memory.records | {"clock": b""}


@simulated
async def test_watching_a_race_and_its_replay_stores_nothing(cluster):
    ana, bo = await cluster.racing("Ana", "Bo", deal="1")
    await ana.score()
    await asyncio.sleep(5)
    before = stored(cluster)
    viewer = await cluster.onlooker()
    assert viewer.welcome.name == ""
    assert await viewer.refused(race.Watch(race=ana.state.race.race)) == "private"
    await viewer.ask(race.Watch(ana.state.race.watch))
    assert len(viewer.state.boards) == 2
    await asyncio.sleep(30)
    assert not viewer.closed
    assert stored(cluster) == before

    for peer in (ana, bo):
        await peer.ask(race.Done())
    await viewer.until(lambda state: state.result)
    await asyncio.sleep(5)
    before = stored(cluster)
    record = (await viewer.ask(lobby.GetReplay(ana.state.race.race))).records[0]
    assert (await viewer.ask(lobby.Trace(spell_record(record)))).boards[-1].home == 1
    assert stored(cluster) == before


@pytest.mark.parametrize("private", [False, True])
@pytest.mark.parametrize("invite", ["watch", "join"])
@simulated
async def test_each_further_onlooker_adds_nothing_to_an_events_log(cluster, private, invite):
    node = await cluster.start(private=private)
    codes = (await node.invites.server_codes())[0] if private else {"player": b""}
    olga = await cluster.connect("Olga", code=codes["player"])
    await cluster.event(olga, "Ana", "Bo")
    await asyncio.sleep(5)
    log, code = await node.events.find(olga.state.event.event), getattr(olga.state.event, invite)
    await (await cluster.onlooker(code)).ask(events.FollowEvent(code=code))
    assert "nameless" not in str(log.state)
    before = log.state, stored(cluster)
    wall = await cluster.onlooker(code)
    await wall.ask(events.FollowEvent(code=code))
    assert (log.state, stored(cluster)) == before
    assert not wall.state.event.organise
    await (await cluster.onlooker(wall.state.event.watch)).ask(race.Watch(wall.state.event.watch))


@simulated
async def test_whatever_would_need_an_account_asks_for_a_name(cluster):
    ana, _ = await cluster.racing("Ana", "Bo")
    viewer = await cluster.onlooker()
    await viewer.ask(race.Watch(ana.state.race.watch))
    for request in (race.Say("hi"), race.OpenRace(), race.Join(ana.state.race.join), lobby.Hide()):
        assert await viewer.refused(request) == "sign-in"
    await viewer.ask(lobby.FollowLists(["people"]))
    assert not any(it.people for it in viewer.all(lobby.Lists))


@simulated
async def test_a_private_server_opens_only_what_the_invite_does(cluster):
    node = await cluster.start(private=True)
    codes, _ = await node.invites.server_codes()
    olga = await cluster.connect("Olga", code=codes["player"])
    await olga.ask(race.OpenRace(race.Options(public=True)))
    for code in (b"", olga.state.race.watch):
        assert await (await cluster.greeted()).refused(LookIn(code)) == "private"
    public = olga.state.race.race
    await cluster.event(olga)
    guest = await cluster.onlooker(olga.state.event.watch)
    for request in (lobby.FollowLists(["featured"]), lobby.ListRaces(), race.Watch(race=public)):
        assert await guest.refused(request) == "not-allowed"
    assert (await cluster.onlooker(codes["organiser"])).welcome.role == "watcher"


@simulated
async def test_an_onlooker_is_cut_off_when_the_server_closes_or_the_invite_is_replaced(cluster):
    viewer = await cluster.onlooker()
    node = await cluster.start(private=True)
    await viewer.until(lambda _: viewer.closed)
    codes, _ = await node.invites.server_codes()
    viewer = await cluster.onlooker(codes["watcher"])
    await cluster.connect("Ana", code=codes["player"])
    await asyncio.sleep(3)
    assert not viewer.closed
    await node.invites.server_codes(rotate=("watcher",))
    await viewer.until(lambda _: viewer.closed)
    assert await (await cluster.greeted()).refused(LookIn(codes["watcher"])) == "bad-invite"


async def private_event(cluster):
    node = await cluster.start(private=True)
    codes, _ = await node.invites.server_codes()
    olga = await cluster.connect("Olga", code=codes["organiser"])
    await cluster.event(olga, "Ana", "Bo")
    return olga, codes


@simulated
async def test_looking_in_gets_nobody_a_code_that_outlasts_the_one_that_they_came_with(cluster):
    olga, codes = await private_event(cluster)
    by_server = await cluster.onlooker(codes["watcher"])
    await by_server.ask(events.FollowEvent(olga.state.event.event))
    assert not by_server.state.event.watch
    ana = await cluster.onlooker(olga.state.event.join)
    await ana.ask(events.FollowEvent(code=olga.state.event.join))
    await olga.ask(Moderate("mute", "Ana"))
    await asyncio.sleep(3)
    assert not ana.closed
    await olga.ask(Moderate("ban", "Ana"))
    await asyncio.sleep(10)
    assert await (await cluster.greeted()).refused(LookIn(ana.state.event.watch)) == "private"


async def wall_of(cluster, code):
    wall = await cluster.onlooker(code)
    await wall.ask(events.FollowEvent(code=code))
    await wall.ask(ShowTable(WALL))
    return wall.state.latest(Wall)


@simulated
async def test_the_walls_link_outlasts_a_ban_and_does_not_show_the_players_new_code(cluster):
    olga, _ = await private_event(cluster)
    before = olga.state.event
    watcher = await cluster.connect("Viv", code=before.watch)
    await watcher.ask(events.FollowEvent(code=before.watch))
    assert await watcher.refused(GetWallCode(before.event)) == "not-allowed"
    way = await olga.ask(GetWallCode(before.event))
    assert way.enters and (await wall_of(cluster, way.code)).code == before.join

    for name in ("Ana", "Viv"):
        await olga.ask(Moderate("ban", name))
    await asyncio.sleep(10)
    after, shown = olga.state.event, await wall_of(cluster, way.code)
    assert before.join != after.join and before.watch != after.watch
    assert (shown.call, shown.code) == ("Scan to follow", after.watch)
    anew = await olga.ask(GetWallCode(before.event))
    assert (await wall_of(cluster, anew.code)).code == after.join


@pytest.mark.parametrize("way", ["rotation", "its holder's ban", "an organiser's ban"])
@simulated
async def test_the_walls_link_ends_with_all_that_it_showed(cluster, way):
    olga, _ = await private_event(cluster)
    event = olga.state.event
    code = (await olga.ask(GetWallCode(event.event))).code
    if way == "rotation":
        await olga.ask(events.RotateInvites(event.event))
    elif way == "its holder's ban":
        await (await cluster.connect("Viv", code=code)).ask(events.FollowEvent(code=code))
        await olga.ask(Moderate("ban", "Viv"))
    else:
        await (await cluster.connect("Viv", code=event.organise)).ask(race.Join(event.organise))
        await olga.ask(Moderate("ban", "Viv"))
    await asyncio.sleep(10)
    for ended in (code, event.join, event.watch):
        assert await (await cluster.greeted()).refused(LookIn(ended)) == "private"


@simulated
async def test_a_wall_that_is_opened_after_the_start_enters_nobody(cluster):
    olga, _ = await private_event(cluster)
    await olga.organise("start")
    way = await olga.ask(GetWallCode(olga.state.event.event))
    assert not way.enters and (await wall_of(cluster, way.code)).code == olga.state.event.watch


@simulated
async def test_an_onlooker_cannot_read_an_event_once_its_invites_are_replaced(cluster):
    olga, _ = await private_event(cluster)
    viewer, id = await cluster.onlooker(olga.state.event.watch), olga.state.event.event
    await viewer.ask(events.GetReport(id))
    await olga.ask(events.RotateInvites(id))
    assert await viewer.refused(events.GetReport(id)) == "unknown"


@simulated
async def test_a_private_events_wall_can_return_to_the_podium_that_evening(cluster):
    codes, _ = await (await cluster.start(private=True)).invites.server_codes()
    olga = await cluster.connect("Olga", code=codes["player"])
    await cluster.event(olga, "Ana", "Bo")
    await olga.organise("finish")
    await cluster.onlooker(olga.state.event.watch)
    await cluster.onlooker(olga.state.event.join)
    await cluster.skip(13 * 3_600_000)
    assert await (await cluster.greeted()).refused(LookIn(olga.state.event.watch)) == "private"


@simulated
async def test_onlookers_are_limited_by_address_and_leave_room_for_its_players(cluster):
    crowd = [await cluster.onlooker(address="10.0.0.1") for _ in range(200)]
    with pytest.raises(Refusal, match="watch from your address"):
        await cluster.onlooker(address="10.0.0.1")
    await cluster.onlooker(address="10.0.0.2")
    await cluster.connect("Ana", address="10.0.0.1")
    crowd[0].cut()
    await asyncio.sleep(1)
    await cluster.onlooker(address="10.0.0.1")


@simulated
async def test_a_new_connection_brings_no_new_allowance_for_reviews(cluster):
    node = await cluster.start()
    await cluster.onlooker(address="10.0.0.1")
    node.limits.spend(next(iter(node.sessions)).player, 12_000)
    review = lobby.Review('{"game": "forty-thieves", "number": "1", "moves": []}')
    assert await (await cluster.onlooker(address="10.0.0.1")).refused(review) == "too-many"
    await (await cluster.connect("Ana", address="10.0.0.1")).ask(race.OpenRace())
