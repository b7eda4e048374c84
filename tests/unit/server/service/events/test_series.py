import asyncio
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tests.support.cluster import simulated
from tests.unit.server.service.events.club import (
    at,
    attendance,
    call,
    listed,
    organiser,
    play_round,
    to_start,
)
from thieves_protocol.errors import Refusal
from thieves_protocol.messages import evenings, events, race
from thieves_protocol.messages.session import Notice
from thieves_protocol.times import DAY, HOUR, MINUTE, SECOND, WEEK
from thieves_server.store import key_of, stored


def local(at):
    return f"{datetime.fromtimestamp(at, ZoneInfo('Europe/Berlin')):%a %d %b %H:%M}"


@simulated
async def test_a_weekly_evening_starts_by_itself_at_the_same_local_time_across_a_clock_change(cluster):
    olga = await organiser(cluster)
    view = await call(olga, rounds=1, start="2031-03-25 19:30", zone="europe/berlin", every=WEEK)
    peers, starts = await at(cluster, view, "Ana", "Bob"), []
    for _ in range(3):
        starts.append(peers[0].state.event.starts_at)
        await to_start(cluster, starts[-1])
        await play_round(peers)
        assert peers[0].state.event.phase == "over"
        for peer in peers:
            coming = (await listed(peer))[0]
            assert (coming.event, coming.may_enter) == (peer.state.event.next_event, True)
            await peer.ask(evenings.EnterEvent(coming.event))
    assert list(map(local, starts)) == ["Tue 25 Mar 19:30", "Tue 01 Apr 19:30", "Tue 08 Apr 19:30"]
    assert starts[1] - starts[0] == 7 * 24 * 3600 - 3600


@simulated
async def test_too_few_players_put_the_start_off_until_enough_have_come_or_it_is_called_off(cluster):
    olga = await organiser(cluster)
    for latecomer in (True, False):
        view = await call(olga, start="tomorrow 19:30")
        (ana,) = await at(cluster, view, "Ana")
        await to_start(cluster, view.starts_at)
        assert ana.state.latest(Notice).text == "put off: fewer than two players had checked in"
        await at(cluster, view, *["Bob"] * latecomer)
        for _ in range(1 if latecomer else 3):
            await to_start(cluster, ana.state.event.starts_at)
        expected = ("playing", "") if latecomer else ("over", "called off")
        assert (ana.state.event.phase, ana.state.event.notice[:10]) == expected


@pytest.mark.parametrize(
    ("late", "outcome"), [(2 * SECOND, "put off"), (20 * MINUTE, "put off"), (20 * DAY, "called off")]
)
@simulated
async def test_a_start_that_the_server_missed_is_put_off_or_called_off_once(cluster, late, outcome):
    view = await call(await organiser(cluster), start="13:00", every=WEEK)
    await at(cluster, view, "Ana", "Bob")
    await cluster.stop(cluster.nodes[0])
    await cluster.skip(HOUR + late, outage=True)
    nodes = [await cluster.start(), await cluster.start()]
    await asyncio.sleep(2)
    *later, first = await listed(await cluster.connect("Ana"))
    assert first.notice.startswith(f"{outcome}: its start was missed while the server was down")
    assert [it.starts_at - view.starts_at for it in later] == [3 * 7 * 24 * 3600] * (outcome == "called off")
    assert min(it.starts_at for it in later or [first]) > nodes[0].runtime.clock.date()


@simulated
async def test_a_series_skips_dates_and_is_ended_by_any_of_its_ids(cluster):
    olga = await organiser(cluster)
    first = await call(olga, start="tue 19:30", zone="Berlin", every=WEEK)
    await olga.ask(evenings.ChangeSeries(first.event, "skip", "2031-01-14"))
    assert await olga.refused(evenings.ChangeSeries(first.event, "skip", "2031-01-15")) == "bad-input"
    await olga.ask(evenings.ChangeSeries(first.event, "skip"))
    assert [local(it.starts_at) for it in await listed(olga) if it.phase == "check-in"] == [
        "Tue 21 Jan 19:30"
    ]
    assert (
        await (await cluster.connect("Ana")).refused(evenings.ChangeSeries(first.event, "end"))
        == "not-allowed"
    )
    await olga.ask(evenings.ChangeSeries(first.event, "end"))
    await cluster.skip(30 * DAY)
    assert [it.phase for it in await listed(olga)] == ["over", "over"]


@pytest.mark.parametrize(("every", "held"), [(WEEK, 6), (10 * SECOND, 41)])
@simulated
async def test_a_series_that_nobody_comes_to_stops_by_itself(cluster, every, held):
    olga = await organiser(cluster)
    await call(olga, start="12:01", every=every)
    while "series" not in (coming := (await listed(olga))[0]).notice:
        await to_start(cluster, max(coming.starts_at, cluster.nodes[0].runtime.clock.date() + 4))
    everything = await listed(olga)
    assert (len(everything), everything[0].notice) == (
        held,
        "the series has ended: nobody has come to it for too long",
    )


@pytest.mark.parametrize("gap", ["the server is off", "dates are skipped"])
@simulated
async def test_a_series_outlasts_evenings_that_nobody_was_offered(cluster, gap):
    olga = await organiser(cluster)
    first = await call(olga, start="19:30", every=WEEK)
    for _ in range(7):
        if gap == "dates are skipped":
            await olga.ask(evenings.ChangeSeries(first.event, "skip"))
            await cluster.skip(WEEK)
        else:
            await cluster.stop(cluster.nodes[0])
            await cluster.skip(5 * WEEK, outage=True)
            olga = await organiser(cluster)
            await asyncio.sleep(2)
    coming = (await listed(olga))[0]
    for _ in range(4):
        await to_start(cluster, (await listed(olga))[0].starts_at)
    following = (await listed(olga))[0]
    assert (following.phase, following.starts_at) == ("check-in", coming.starts_at + WEEK // SECOND)


@simulated
async def test_a_series_finishes_a_forgotten_evening_rather_than_end(cluster):
    olga = await organiser(cluster, max_open_races=2)
    view = await call(olga, rounds=2, start="tomorrow 19:30", every=WEEK)
    peers = await at(cluster, view, "Ana", "Ben")
    for _ in range(3):
        await to_start(cluster, peers[0].state.event.starts_at)
        await play_round(peers)
        for peer in peers:
            await peer.ask(evenings.EnterEvent(peer.state.event.next_event))
    assert [it.phase for it in await listed(olga)] == ["break", "check-in", "over", "over"]


@pytest.mark.parametrize(
    "fields",
    [
        {"start": "soon"},
        {"start": "2020-01-01 10:00"},
        {"start": "19:30", "zone": "Mars/Olympus"},
        {"every": WEEK},
        {"start": "19:30", "every": SECOND},
        {"rated": True},
        {"rated": True, "format": "swiss", "window": DAY},
        {"rated": True, "format": "swiss", "options": {"deal": "1"}},
        {"third_place": True, "format": "swiss"},
    ],
    ids=str,
)
@simulated
async def test_settings_that_cannot_be_kept_are_refused(cluster, fields):
    with pytest.raises(Refusal) as refusal:
        await call(await organiser(cluster), **fields)
    assert refusal.value.code == "bad-input"


@simulated
async def test_an_event_planned_far_ahead_is_not_closed_as_abandoned(cluster):
    olga = await organiser(cluster)
    view = await call(olga, start="2031-12-24 18:00")
    await cluster.skip(200 * DAY)
    await at(cluster, view, "Ana", "Bob")
    await to_start(cluster, view.starts_at)
    assert olga.state.event.phase == "playing"


@simulated
async def test_an_evening_starts_although_a_node_with_a_fast_clock_woke_it_too_soon(cluster):
    view = await call(await organiser(cluster), start="13:00")
    ana, _ = await at(cluster, view, "Ana", "Bob")
    await cluster.skip(HOUR - MINUTE)
    store = cluster.nodes[0].runner.store
    ((key, _),) = await store.scan(key_of.CALENDAR, 2)
    await cluster.nodes[0].events.wake(view.event)
    await asyncio.sleep(1)
    await store.commit({}, {key: None})
    await asyncio.sleep(62)
    assert ana.state.event.phase == "playing"


@pytest.mark.parametrize("rotated", ["this week", "next week"])
@simulated
async def test_an_organiser_who_is_shut_out_no_longer_runs_the_series(cluster, rotated):
    olga, mal = await organiser(cluster), await cluster.connect("Mal")
    view = await call(olga, rounds=2, start="tomorrow 19:30", every=WEEK)
    peers = await at(cluster, view, "Ana", "Ben")
    await mal.ask(race.Join(view.organise))
    await to_start(cluster, view.starts_at)
    await play_round(peers)
    following = olga.state.event.next_event
    await olga.ask(events.RotateInvites(view.event if rotated == "this week" else following))
    mal = await cluster.connect("Mal")
    if rotated == "next week":
        # Mal still organises this week's, which must give no power over the next.
        before = (await olga.ask(events.GetReport(following))).view.join
        assert before
        await mal.ask(events.RotateInvites(view.event))
        assert (await olga.ask(events.GetReport(following))).view.join == before
    assert await mal.refused(evenings.ChangeSeries(following, "end")) == "not-allowed"


@simulated
async def test_last_weeks_players_take_a_place_only_by_checking_in(cluster):
    olga = await organiser(cluster)
    view = await call(olga, rounds=1, start="tomorrow 19:30", every=WEEK, options={"players": 2})
    ana, ben = await at(cluster, view, "Ana", "Ben")
    await to_start(cluster, view.starts_at)
    await play_round([ana, ben])
    following = ana.state.event.next_event
    await olga.ask(events.FollowEvent(following))
    await at(cluster, olga.state.event, "Cy")
    await ana.ask(evenings.EnterEvent(following))
    await olga.ask(evenings.EditEvent(following, name="Renamed"))
    assert await ben.refused(evenings.EnterEvent(following)) == "full"
    assert await olga.refused(events.Organise(following, "check-in", "Ben")) == "full"
    assert await attendance(olga, following) == {"Ana": "in", "Ben": "expected", "Cy": "in"}


@simulated
async def test_a_series_says_so_when_it_ends_for_too_many_unfinished_events(cluster):
    olga = await organiser(cluster, max_open_races=1)
    view = await call(olga, rounds=2, start="tomorrow 19:30", every=WEEK)
    peers = await at(cluster, view, "Ana", "Ben")
    await to_start(cluster, view.starts_at)
    await play_round(peers)
    assert not peers[0].state.event.next_event
    assert "ended: its organiser has too many unfinished events" in peers[0].state.event.notice


@simulated
async def test_a_series_outlasts_its_makers_spent_allowance(cluster):
    olga = await organiser(cluster)
    view = await call(olga, rounds=1, start="2031-03-25 19:30", every=WEEK)
    await at(cluster, view, "Ana", "Bob")
    while cluster.nodes[0].limits.spend_for(stored.player_id("Olga"), 10):
        pass
    # Enough comes back for the skip, but not for the next event.
    await asyncio.sleep(1)
    await olga.ask(evenings.ChangeSeries(view.event, "skip"))
    await asyncio.sleep(30)
    assert (await listed(olga))[0].starts_at == view.starts_at + WEEK // SECOND
