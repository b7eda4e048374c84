import asyncio

import pytest

from tests.support.cluster import simulated, start_racing
from tests.unit.server.service.events import club
from thieves_protocol.messages import devices, lobby, race, windows

ALL = ["live", "mine", "events", "turns", "devices"]


def latest(peer, name):
    return next(found for it in reversed(peer.all(lobby.Lists)) if (found := getattr(it, name)))


def until(peer, name, condition):
    """Well before a list would be read again for its age."""
    return peer.until(lambda _: condition(latest(peer, name)), seconds=5)


async def following(cluster):
    """Ana follows every list, on another node than the one that the changes are made on."""
    await cluster.start()
    peer = await cluster.connect("Ana", await cluster.start())
    await peer.ask(lobby.FollowLists(ALL))
    return peer


def scans_of(node, monkeypatch):
    prefixes, scan = [], node.store.scan
    monkeypatch.setattr(
        node.store, "scan", lambda prefix, *rest: prefixes.append(prefix) or scan(prefix, *rest)
    )
    return prefixes


@simulated
async def test_a_public_race_is_listed_with_its_scores_until_it_ends(cluster):
    ana = await following(cluster)
    assert latest(ana, "live").races == []
    bo, cy = await cluster.racing("Bo", "Cy", public=True, deal="1")
    await bo.score()
    await until(ana, "live", lambda it: it.races and it.races[0].players[0].home)
    assert latest(ana, "live").races[0].words == "Bo 1, Cy 0 · deal 1"
    for peer in (bo, cy):
        await peer.ask(race.Done())
    await until(ana, "live", lambda it: not it.races)


@simulated
async def test_my_race_on_another_device_is_listed(cluster):
    ana = await following(cluster)
    there, bo = await cluster.seated("Ana", "Bo")
    await until(ana, "mine", lambda it: [it.phase for it in it.races] == ["waiting"])
    await start_racing(there, bo)
    await until(ana, "mine", lambda it: it.races[0].phase == "racing")
    assert latest(ana, "live").races == []


@simulated
async def test_my_devices_are_listed_as_they_come_and_go_and_each_knows_itself(cluster):
    ana = await following(cluster)
    phone = await cluster.connect("Ana", code=(await ana.ask(devices.LinkDevice())).code, device="phone")
    await phone.ask(lobby.FollowLists(["devices"]))
    await until(ana, "devices", lambda it: [each.this for each in it.devices] == [True, False])
    listed = latest(phone, "devices").devices
    assert [each.this for each in listed] == [False, True]
    await ana.ask(devices.SignOutDevice(listed[1].device))
    await until(ana, "devices", lambda it: len(it.devices) == 1)


@simulated
async def test_an_event_is_listed_with_its_entrants(cluster):
    ana = await following(cluster)
    view = await club.call(await club.organiser(cluster), options={"public": True})
    await until(ana, "events", lambda it: it.events)
    await club.at(cluster, view, "Bo", "Ana")
    await until(ana, "events", lambda it: it.events[0].entrants == 2 and it.events[0].checked_in)


@simulated
async def test_a_challenge_is_listed_as_my_turn(cluster):
    ana = await following(cluster)
    there = await cluster.connect("Ana")
    await there.ask(windows.OpenChallenge(race.Options(players=2)))
    (turn,) = await until(ana, "turns", lambda it: it.turns)
    await there.ask(windows.Begin(turn.window))
    await until(ana, "turns", lambda it: it.turns[0].turn == "playing")
    await there.until(lambda state: state.board)
    await there.ask(race.Done())
    await until(ana, "turns", lambda it: it.turns[0].turn == "played")
    said = {
        (it.words.text, it.wants_me)
        for lists in ana.all(lobby.Lists)
        if lists.turns
        for it in lists.turns.turns
    }
    assert said == {
        ("closes {date}", True),
        ("your clock is running", True),
        ("waiting for the others", False),
    }


@simulated
async def test_a_listed_race_counts_all_who_are_seated_though_it_names_only_some(cluster):
    ana = await following(cluster)
    opener = await cluster.connect("Bo")
    await opener.ask(race.OpenRace(race.Options(players=10, public=True)))
    for number in range(8):
        guest = await cluster.connect(f"Guest {number}", address=f"10.0.0.{number}")
        await guest.ask(race.Join(opener.state.race.join))
    await until(
        ana, "live", lambda it: it.races and it.races[0].words.startswith("9 of 10 seated · Bo, Guest 0")
    )


@simulated
async def test_lists_that_do_not_change_are_neither_read_nor_sent(cluster, monkeypatch):
    ana = await following(cluster)
    await asyncio.sleep(5)
    scans = scans_of(cluster.nodes[1], monkeypatch)
    await cluster.racing("Bo", "Cy")
    await asyncio.sleep(30)
    assert not [it for it in scans if it.startswith(("public", "seat", "event", "membership", "turn"))]
    await asyncio.sleep(120)
    assert len(ana.all(lobby.Lists)) == len(ALL)


@simulated
async def test_a_crowd_shares_the_readings(cluster, monkeypatch):
    await following(cluster)
    crowd = [await cluster.connect(f"Viewer {n}", cluster.nodes[1], address=f"10.0.0.{n}") for n in range(20)]
    for peer in crowd:
        await peer.ask(lobby.FollowLists(ALL))
    await asyncio.sleep(5)
    scans = scans_of(cluster.nodes[1], monkeypatch)
    await cluster.seated("Bo", "Cy", public=True)
    await club.call(await club.organiser(cluster), options={"public": True})
    for peer in crowd:
        await until(peer, "live", lambda it: it.races)
        await until(peer, "events", lambda it: it.events)
    assert 0 < scans.count("public/") < 5
    assert 0 < scans.count("live-event/") < 5


@pytest.mark.parametrize("hangs_up", [False, True])
@simulated
async def test_whoever_stops_following_costs_nothing_more(cluster, monkeypatch, hangs_up):
    ana = await following(cluster)
    await cluster.seated("Ana", "Bo", public=True)
    await until(ana, "mine", lambda it: it.races)
    if hangs_up:
        ana.cut()
    else:
        await ana.ask(lobby.FollowLists())
    await asyncio.sleep(1)
    scans = scans_of(cluster.nodes[1], monkeypatch)
    await asyncio.sleep(120)
    assert "public/" not in scans
    assert len(cluster.nodes[1].runner) == 0


@simulated
async def test_a_guest_follows_only_their_own_lists(cluster):
    olga = await club.organiser(cluster, private=True)
    (guest,) = await club.at(cluster, await club.call(olga), "Gus")
    assert await guest.refused(lobby.FollowLists(ALL)) == await guest.refused(lobby.ListRaces())
    assert not guest.all(lobby.Lists)
    await guest.ask(lobby.FollowLists(["events"]))
    assert len(latest(guest, "events").events) == 1
