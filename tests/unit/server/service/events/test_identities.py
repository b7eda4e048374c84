"""An entrant stays one person through moved seats, renames and bans."""

import asyncio

import pytest

from tests.support.cluster import simulated
from tests.unit.server.service.events.club import (
    at,
    attendance,
    call,
    member,
    organiser,
    play_round,
    to_start,
)
from thieves_protocol.messages import club, evenings, events, race
from thieves_protocol.messages.session import Moderate
from thieves_protocol.times import WEEK


async def move_seat(cluster, olga, event, name, to):
    (moved,) = (await olga.ask(events.MoveSeat(event, name))).passes
    laptop = await cluster.connect(to, code=moved.code)
    await laptop.ask(race.Join(moved.code))
    return laptop


@pytest.mark.parametrize(("first", "second"), [("Ben", "Ben 2"), ("Stranger", "Ben")])
@simulated
async def test_season_points_and_next_weeks_place_are_bens_when_his_seat_moves(cluster, first, second):
    olga = await organiser(cluster)
    view = await call(olga, rounds=1, season="Winter", start="tomorrow 19:30", every=WEEK)
    (ana,) = await at(cluster, view, "Ana")
    (listed,) = (await olga.ask(events.AddEntrants(view.event, ["Ben"]))).passes
    await (await cluster.connect(first)).ask(race.Join(listed.code))
    laptop = await move_seat(cluster, olga, view.event, "Ben", second)
    await to_start(cluster, view.starts_at)
    await play_round([ana, laptop], losers=["Ana"])
    season = await olga.ask(evenings.GetSeason("Winter"))
    assert [(row.name, row.points) for row in season.rows] == [("Ben", 1), ("Ana", 0)]
    await (await cluster.connect("Ben")).ask(evenings.EnterEvent(ana.state.event.next_event))
    assert await attendance(olga, ana.state.event.next_event) == {"Ana": "expected", "Ben": "in"}


@simulated
async def test_a_listed_member_who_is_renamed_checks_in_to_their_own_entry(cluster):
    olga = await organiser(cluster, private=True)
    ben, event = await member(cluster, olga, "Ben"), (await call(olga, members=True)).event
    await olga.ask(events.AddEntrants(event, ["Ben"]))
    await olga.ask(club.RenameMember("Ben", "Robert"))
    await asyncio.sleep(2)
    await ben.ask(evenings.EnterEvent(event))
    assert await attendance(olga, event) == {"Ben": "in"}


@simulated
async def test_an_organiser_finds_an_entrant_by_their_new_name(cluster):
    olga = await organiser(cluster)
    view = await call(olga, format="swiss")
    await at(cluster, view, "Ana", "Ben")
    await olga.ask(club.RenameMember("Ben", "Robert"))
    await olga.organise("withdraw", "Robert")
    assert await attendance(olga, view.event) == {"Ana": "in", "Ben": "withdrawn"}
    (listed,) = (await olga.ask(events.AddEntrants(view.event, ["Robert"], check_in=True))).passes
    assert listed.name == "Robert"
    assert (await olga.ask(events.MoveSeat(view.event, "Robert"))).passes[0].name == "Ben"
    await olga.ask(evenings.ChangeEntrant(view.event, "keep-apart", "Ana", "Robert"))
    await olga.ask(evenings.PairByHand(view.event, [["Robert", "Ana"]]))
    assert await attendance(olga, view.event) == {"Ana": "in", "Ben": "in"}


@simulated
async def test_a_series_goes_on_with_a_new_name_and_keeps_one_that_the_organiser_gave(cluster):
    olga = await organiser(cluster)
    view = await call(olga, rounds=1, start="tomorrow 19:30", every=WEEK)
    peers = await at(cluster, view, "asmith", "Ben")
    await olga.ask(evenings.ChangeEntrant(view.event, "rename", "asmith", "Ana"))
    await olga.ask(club.RenameMember("Ben", "Robert"))
    await to_start(cluster, view.starts_at)
    await play_round(peers)
    assert set(await attendance(olga, peers[0].state.event.next_event)) == {"Ana", "Robert"}


@simulated
async def test_a_ban_from_an_event_falls_on_whoever_has_the_seat(cluster):
    olga = await organiser(cluster)
    namesake, seated = await cluster.connect("Ben"), await cluster.connect("bsmith")
    event = (await call(olga)).event
    (listed,) = (await olga.ask(events.AddEntrants(event, ["Ben"]))).passes
    await seated.ask(race.Join(listed.code))
    assert await olga.refused(Moderate("ban", "Olga", event)) == "unknown"
    assert await olga.refused(Moderate("ban", "Ben", "no such event")) == "unknown"
    await olga.ask(Moderate("ban", "Ben", event))
    await asyncio.sleep(3)
    assert seated.closed
    assert not namesake.closed


@simulated
async def test_a_removed_member_is_withdrawn_where_only_their_name_is_listed(cluster):
    olga = await organiser(cluster, private=True)
    await member(cluster, olga, "Ben")
    event = (await call(olga, members=True)).event
    await olga.ask(events.AddEntrants(event, ["Ana", "Ben"], check_in=True))
    await olga.ask(club.RemoveMember("Ben"))
    assert await attendance(olga, event) == {"Ana": "in", "Ben": "withdrawn"}
    assert await olga.refused(events.Organise(event, "check-in", "Ben")) == "not-allowed"


@simulated
async def test_someone_banned_after_the_end_is_not_paired_when_the_event_reopens(cluster):
    olga = await organiser(cluster)
    view = await call(olga, rounds=1)
    peers = await at(cluster, view, "Ana", "Ben", "Cy")
    await olga.organise("start")
    await play_round(peers)
    await olga.ask(Moderate("ban", "Ben"))
    await olga.ask(evenings.EditEvent(view.event, rounds=2))
    await olga.organise("start")
    (table,) = (await olga.ask(events.GetReport(view.event))).rounds[1].tables
    assert sorted(table) == [0, 2]
