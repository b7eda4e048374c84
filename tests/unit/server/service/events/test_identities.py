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
from thieves_protocol.messages import club, evenings, events, lobby, race, windows
from thieves_protocol.messages.session import Moderate, Peek
from thieves_protocol.times import DAY, WEEK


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
    assert await attendance(olga, event) == {"Robert": "in"}


@simulated
async def test_an_organiser_finds_an_entrant_by_either_name(cluster):
    olga = await organiser(cluster)
    view = await call(olga, format="swiss")
    await at(cluster, view, "Ana", "Ben")
    await olga.ask(club.RenameMember("Ben", "Robert"))
    await olga.organise("withdraw", "Ben")
    assert await attendance(olga, view.event) == {"Ana": "in", "Robert": "withdrawn"}
    (listed,) = (await olga.ask(events.AddEntrants(view.event, ["Robert"], check_in=True))).passes
    assert listed.name == "Robert"
    assert (await olga.ask(events.MoveSeat(view.event, "Robert"))).passes[0].name == "Robert"
    await olga.ask(evenings.ChangeEntrant(view.event, "keep-apart", "Ana", "Robert"))
    await olga.ask(evenings.PairByHand(view.event, [["Robert", "Ana"]]))
    assert await attendance(olga, view.event) == {"Ana": "in", "Robert": "in"}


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


@pytest.mark.parametrize("moved", ["before he comes", "before the deal", "during the deal", "twice"])
@simulated
async def test_ratings_and_history_are_bens_when_his_seat_moves(cluster, moved):
    olga = await organiser(cluster, private=True)
    ana, ben = await member(cluster, olga, "Ana"), await member(cluster, olga, "Ben")
    event = (await call(olga, format="swiss", rounds=1, rated=True)).event
    await ana.ask(evenings.EnterEvent(event))
    if moved == "before he comes":
        await olga.ask(events.AddEntrants(event, ["Ben"]))
    else:
        await ben.ask(evenings.EnterEvent(event))
    if moved == "during the deal":
        await olga.organise("start")
    laptop = await move_seat(cluster, olga, event, "Ben", "Ben 2")
    if moved == "twice":
        laptop = await move_seat(cluster, olga, event, "Ben", "Ben 3")
    await olga.organise("start")
    await play_round([ana, laptop], losers=["Ana"])

    ranked = await olga.ask(lobby.GetLeaderboard("forty-thieves"))
    assert [row.name for row in ranked.ratings] == ["Ben", "Ana"]
    his, laptops = [await it.ask(lobby.GetProfile()) for it in (await cluster.connect("Ben"), laptop)]
    assert ([it.first for it in his.tallies], [it.rated for it in his.history]) == ([1], [True])
    assert not (laptops.ratings or laptops.tallies or laptops.history)


@simulated
async def test_a_league_round_on_a_moved_seat_is_in_bens_history(cluster):
    olga = await organiser(cluster)
    view = await call(olga, rounds=1, window=DAY)
    ana, _ = await at(cluster, view, "Ana", "Ben")
    await olga.organise("start")
    laptop = await move_seat(cluster, olga, view.event, "Ben", "Ben 2")
    await asyncio.sleep(2)
    for peer in (ana, laptop):
        await peer.ask(windows.Begin(peer.state.event.race))
    await play_round([ana, laptop])
    profiles = [await it.ask(lobby.GetProfile()) for it in (await cluster.connect("Ben"), laptop)]
    assert [len(it.history) for it in profiles] == [1, 0]


@pytest.mark.parametrize("window", [0, DAY])
@pytest.mark.parametrize("how", ["removal", "ban", "ban from the event"])
@simulated
async def test_a_moved_seat_does_not_outlast_bens_removal(cluster, how, window):
    olga = await organiser(cluster, private=True)
    view = await call(olga, rounds=2, window=window)
    for name in ("Ana", "Ben"):
        await (await member(cluster, olga, name)).ask(evenings.EnterEvent(view.event))
    earlier = await move_seat(cluster, olga, view.event, "Ben", "Ben 2")
    laptop = await move_seat(cluster, olga, view.event, "Ben", "Ben 3")
    await olga.organise("start")
    await asyncio.sleep(2)
    if window:
        await laptop.ask(windows.Begin(laptop.state.event.race))
    await laptop.until(lambda state: state.board)
    ban = Moderate("ban", "Ben", view.event if how == "ban from the event" else "")
    await olga.ask(club.RemoveMember("Ben") if how == "removal" else ban)
    await asyncio.sleep(3)

    assert laptop.closed
    assert (await attendance(olga, view.event))["Ben"] == "withdrawn"
    assert (await cluster.nodes[0].races.find(laptop.state.race.race)).state.seats[-1].status == "forfeit"
    assert [it.name for it in (await cluster.nodes[0].sanctions.banned()).values()] == ["Ben"]
    for peer in (earlier, laptop):
        again = await cluster.connect(peer.welcome.name)
        assert await again.refused(events.GetReport(view.event)) == "unknown"
        assert await again.refused(race.Watch(peer.state.event.watch)) == "bad-invite"


@simulated
async def test_a_mute_follows_ben_to_his_moved_seat(cluster):
    olga = await organiser(cluster)
    view = await call(olga)
    await at(cluster, view, "Ana", "Ben")
    laptop = await move_seat(cluster, olga, view.event, "Ben", "Ben 2")
    await olga.ask(Moderate("mute", "Ben"))
    assert await laptop.refused(race.Say("hello", event=True)) == "muted"
    await olga.organise("start")
    await laptop.until(lambda state: state.board)
    assert await laptop.refused(race.Say("hello")) == "muted"


@simulated
async def test_a_member_stays_one_person_under_the_name_that_an_event_gave_them(cluster):
    olga = await organiser(cluster, private=True)
    view = await call(olga)
    await (await member(cluster, olga, "bsmith")).ask(evenings.EnterEvent(view.event))
    await olga.ask(evenings.ChangeEntrant(view.event, "rename", "bsmith", "Ben"))
    (moved,) = (await olga.ask(events.MoveSeat(view.event, "Ben"))).passes
    laptop = await cluster.connect((await olga.ask(Peek(moved.code))).name, code=moved.code)
    await laptop.ask(race.Join(moved.code))
    assert await (await cluster.connect("bsmith")).refused(race.Join(view.join)) == "replaced"
    await olga.ask(club.RemoveMember("bsmith"))
    assert await attendance(olga, view.event) == {"Ben": "withdrawn"}


@pytest.mark.parametrize("laptop", ["Ben", "Ben 2"])
@simulated
async def test_a_seat_that_a_banned_stranger_took_can_be_given_to_ben(cluster, laptop):
    olga = await organiser(cluster)
    await cluster.connect("Ben")
    view = await call(olga)
    await at(cluster, view, "Ana")
    (listed,) = (await olga.ask(events.AddEntrants(view.event, ["Ben"]))).passes
    await (await cluster.connect("Stranger")).ask(race.Join(listed.code))
    await olga.ask(Moderate("ban", "Ben", view.event))
    ben = await move_seat(cluster, olga, view.event, "Ben", laptop)
    await olga.organise("check-in", "Ben")
    await olga.organise("start")
    assert await ben.until(lambda state: state.board)
