"""A guest who has taken a name gains nothing when the club gives that name to a member."""

import asyncio

import pytest

from tests.support.cluster import simulated
from tests.unit.server.service.club.test_members import add, member, organiser, refusal
from tests.unit.server.service.events.club import attendance, play_round
from thieves_protocol.messages import club as m
from thieves_protocol.messages import events, lobby, race
from thieves_protocol.messages.devices import LinkDevice, ListDevices
from thieves_protocol.messages.session import Moderate


async def guest_at_an_event(cluster, name):
    olga = await organiser(cluster)
    return olga, *await cluster.event(olga, name, "Gus", rounds=3)


@simulated
async def test_the_member_gets_the_name_and_none_of_the_guests_devices_seats_or_history(cluster):
    olga, guest, gus = await guest_at_an_event(cluster, "Eli")
    link = (await guest.ask(LinkDevice(keep=True))).code
    await olga.organise("start", round=1)
    await play_round([guest, gus])
    invite = await add(olga, "Eli")
    assert (invite.spent, invite.was, invite.displaced) == (False, "", ("Eli 2",))
    assert await guest.refused(race.OpenRace()) == "not-allowed"

    eli = await cluster.connect("Eli", code=invite.code, device="own")
    assert (len((await eli.ask(ListDevices())).devices), (await eli.ask(lobby.GetProfile())).history) == (
        1,
        [],
    )
    for again in (await cluster.connect("Eli"), await cluster.connect("Eli", code=link, device="phone")):
        assert (again.welcome.name, again.welcome.role) == ("Eli 2", "guest")
        assert len((await again.ask(lobby.GetProfile())).history) == 1


@pytest.mark.parametrize("name", ["eli", "Elí", "E.L.I.", "Еli"])
@pytest.mark.parametrize("renaming", [False, True])
@simulated
async def test_a_watcher_gives_up_a_name_like_a_new_or_renamed_members(cluster, name, renaming):
    olga = await organiser(cluster)
    await cluster.connect(name, code=cluster.codes["watcher"], device="watcher's")
    if renaming:
        await member(cluster, olga, "Ben")
    await olga.ask(m.RenameMember("Ben", "Eli") if renaming else m.AddMembers(["Eli"]))
    welcome = (await cluster.connect(name, device="watcher's")).welcome
    assert (welcome.name, welcome.role) == (f"{name} 2", "watcher")
    assert [(it.name, it.devices) for it in (await olga.ask(m.ListMembers())).members] == [("Eli", renaming)]


@simulated
async def test_a_guest_who_is_the_member_claims_the_name_on_the_same_device(cluster):
    olga, *_ = await guest_at_an_event(cluster, "Eli")
    await member(cluster, olga, "Eli")
    welcome = (await cluster.connect("Eli")).welcome
    assert (welcome.name, welcome.role) == ("Eli", "player")


@simulated
async def test_a_guests_ban_stays_with_the_guest_who_gets_no_name_from_the_same_list(cluster):
    olga, *_ = await guest_at_an_event(cluster, "Eli")
    await olga.ask(Moderate("ban", "Eli"))
    first, second = (await olga.ask(m.AddMembers(["Eli", "Eli 2"]))).invites
    assert (first.displaced, first.banned, second.spent) == (("Eli 3",), False, False)
    await cluster.connect("Eli", code=first.code, device="own")
    assert await refusal(cluster.connect("Eli")) == "banned"


@simulated
async def test_a_rosters_place_is_the_members_and_not_the_guests(cluster):
    olga, guest, _ = await guest_at_an_event(cluster, "Eli")
    eli = await cluster.connect("Eli", code=(await add(olga, "Eli")).code, device="own")
    await cluster.event(olga)
    event = olga.state.event
    await olga.ask(events.AddEntrants(event.event, ["Eli"]))
    await guest.ask(race.Join(event.join, me=True))
    assert await attendance(olga, event.event) == {"Eli": "expected", "Eli 2": "in"}
    await eli.ask(race.Join(event.join))
    assert (await attendance(olga, event.event))["Eli"] == "in"


@pytest.mark.parametrize("mid_deal", [False, True])
@simulated
async def test_the_member_can_enter_an_event_that_the_guest_is_in(cluster, mid_deal):
    olga, guest, gus = await guest_at_an_event(cluster, "Eli")
    event = olga.state.event
    if mid_deal:
        await olga.organise("start", round=1)
    eli = await cluster.connect("Eli", code=(await add(olga, "Eli")).code, device="own")
    await play_round([guest, gus])
    await asyncio.sleep(3)
    await eli.ask(race.Join(event.join))
    assert await attendance(olga, event.event) == {"Eli": "in", "Eli 2": "in", "Gus": "in"}
