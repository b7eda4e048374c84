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
from thieves_protocol.messages import evenings, events, race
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
