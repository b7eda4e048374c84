"""A follower who names the wall is kept up to date with it, also where only time has passed."""

import asyncio

import pytest

from tests.support.cluster import simulated
from tests.unit.server.service.events.club import at, call, organiser, play_round, to_start
from tests.unit.server.service.windows.players import play
from thieves_protocol.messages.events import FollowEvent, GetReport, RotateInvites
from thieves_protocol.messages.race import Board
from thieves_protocol.messages.tables import WALL, ShowTable, Wall
from thieves_protocol.times import DAY, HOUR, WEEK


async def on_the_wall(cluster, code):
    peer = await cluster.connect("Wall", code=code)
    await peer.ask(FollowEvent(code=code))
    await peer.ask(ShowTable(WALL))
    return peer


def pages(peer):
    return peer.state.latest(Wall).pages


@pytest.mark.parametrize("format", ["swiss", "round-robin", "knockout"])
@simulated
async def test_a_break_shows_the_tables_that_the_next_round_then_has(cluster, format):
    olga = await cluster.connect("Olga")
    peers = await cluster.event(olga, *"ABCDE", format=format, deal="1")
    wall = await on_the_wall(cluster, olga.state.event.watch)
    await olga.organise("start")
    await play_round(peers)
    await wall.until(lambda state: state.event.phase == "break" and pages(wall)[-1].kind == "matches")
    foreseen = {frozenset(it.text for it in row.cells[1::2]) - {"bye"} for row in pages(wall)[-1].table.rows}
    await olga.organise("start")
    tables = (await olga.ask(GetReport(olga.state.event.event))).rounds[1].tables
    assert foreseen == {frozenset("ABCDE"[it] for it in table) for table in tables}
    assert not wall.all(Board)


@simulated
async def test_it_says_who_leads_during_a_deal(cluster):
    olga = await cluster.connect("Olga")
    ana, _ = await cluster.event(olga, "Ana", "Bo", format="knockout")
    wall = await on_the_wall(cluster, olga.state.event.watch)
    await olga.organise("start")
    await ana.until(lambda state: state.race and state.race.phase == "racing")
    await ana.score()
    await wall.until(lambda state: state.latest(Wall).comment.startswith("Ana leads by 1"))


@simulated
async def test_an_announcement_goes_by_itself(cluster):
    olga = await cluster.connect("Olga")
    await cluster.event(olga, "Ana")
    await olga.organise("announce", text="Tea")
    wall = await on_the_wall(cluster, olga.state.event.watch)
    assert [it.table.empty for it in pages(wall)] == ["Tea"]
    await asyncio.sleep(305)
    assert [it.kind for it in pages(wall)] == ["names"]


@pytest.mark.parametrize("code", ["join", "watch"])
@simulated
async def test_a_rotation_leaves_no_dead_code(cluster, code):
    olga = await cluster.connect("Olga")
    await cluster.event(olga, "Ana", public=True)
    old = getattr(olga.state.event, code)
    wall = await on_the_wall(cluster, old)
    assert wall.state.latest(Wall).code == old
    await olga.ask(RotateInvites(olga.state.event.event))
    await wall.until(lambda state: state.latest(Wall).code != old)
    assert wall.state.latest(Wall).call == "Scan to follow"
    await (await cluster.connect("Viv")).ask(FollowEvent(code=wall.state.latest(Wall).code))


@simulated
async def test_a_league_s_scores_stay_off_the_wall_of_someone_who_may_see_them(cluster):
    olga = await cluster.connect("Olga")
    ana, _ = await cluster.event(olga, "Ana", "Bob", format="swiss", window=DAY, deal="1")
    await olga.organise("start")
    await play(ana, 1)
    await ana.ask(ShowTable(WALL))
    await asyncio.sleep(5)
    cells = [(it.text, it.note) for it in pages(ana)[0].table.rows[0].cells[1:]]
    assert cells == [("Ana", "played"), ("v", ""), ("Bob", "yet to play")]


@simulated
async def test_the_podium_stands_for_an_hour_before_the_next_of_a_series(cluster):
    olga = await organiser(cluster)
    view = await call(olga, start="19:30", every=WEEK, rounds=1, options={"deal": "1"})
    peers = await at(cluster, view, "Ana", "Bob")
    wall = await on_the_wall(cluster, view.watch)
    await to_start(cluster, view.starts_at)
    await peers[0].until(lambda state: state.board)
    await play_round(peers)
    await wall.until(lambda state: state.event.next_event and pages(wall)[0].kind == "podium")
    await cluster.skip(HOUR)
    assert not wall.state.latest(Wall).next_event
    await cluster.skip(HOUR)
    await wall.until(lambda state: state.latest(Wall).next_event == state.event.next_event)
