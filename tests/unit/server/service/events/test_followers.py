import asyncio

import pytest

from tests.support.cluster import simulated
from tests.unit.server.service.live.scenes import CLOGGED, in_a_round, kinds, settle
from thieves_protocol.messages.events import FollowEvent, LiveScores, MoveSeat, Standings
from thieves_protocol.messages.race import Done, Join, Leave, RaceView, Result, Watch
from thieves_protocol.messages.session import Notice


async def following(cluster, organiser, name, node=None, **wishes):
    peer = await cluster.connect(name, node)
    await peer.ask(FollowEvent(code=organiser.state.event.watch, **wishes))
    return peer


@simulated
async def test_a_follower_gets_the_view_and_the_standings_and_then_only_changes(cluster):
    olga = await cluster.connect("Olga")
    await cluster.event(olga, "Ana")
    viv = await following(cluster, olga, "Viv")
    await asyncio.sleep(2)
    assert kinds(viv)[-2:] == ["EventView", "Standings"]
    viv.heard.clear()
    await olga.organise("announce", text="Tea is ready")
    await asyncio.sleep(2)
    assert [notice.text for notice in viv.all(Notice)] == ["Olga: Tea is ready"]
    assert "Standings" not in kinds(viv)


@pytest.mark.parametrize("count", [1, 2])
@simulated
async def test_players_and_watchers_get_each_rounds_result_and_are_taken_to_the_next(cluster, count):
    nodes = [await cluster.start() for _ in range(count)]
    olga = await cluster.connect("Olga")
    (ana,) = await cluster.event(olga, "Ana", rounds=2)
    bob, viv = await cluster.connect("Bob", nodes[-1]), await cluster.connect("Viv", nodes[-1])
    await bob.ask(Join(olga.state.event.join))
    await viv.ask(Watch(olga.state.event.watch))
    races = []
    for _ in range(2):
        await olga.organise("start")
        for peer in (ana, bob, viv):
            await peer.until(lambda state: state.boards and state.race.race not in races)
        races.append(ana.state.race.race)
        await ana.ask(Done())
        await bob.ask(Done())
        await olga.until(lambda state: state.event.phase != "playing")
    await asyncio.sleep(1)
    for peer in (ana, bob, viv):
        news = [(type(it), it.race) for it in peer.heard if isinstance(it, RaceView | Result)]
        assert list(dict.fromkeys(news)) == [(kind, race) for race in races for kind in (RaceView, Result)]
    assert viv.state.race.you is None
    assert not olga.all(RaceView)


@simulated
async def test_a_watcher_who_waits_for_a_tick_gets_the_result_before_the_next_round(cluster):
    olga, *racers = await in_a_round(cluster, *(f"P{number}" for number in range(17)), rounds=2)
    viv = await following(cluster, olga, "Viv", boards=True)
    first = viv.state.race.race
    await settle()
    # This move starts a crowd's long tick, within which the round ends and the next begins.
    await racers[0].play("draw")
    for peer in racers:
        await peer.ask(Done())
    await olga.until(lambda state: state.event.phase == "break")
    await olga.organise("start")
    await viv.until(lambda state: state.race.race != first)
    assert [result.race for result in viv.all(Result)] == [first]


@simulated
async def test_a_player_who_has_left_is_not_taken_to_the_round(cluster):
    olga = await cluster.connect("Olga")
    ana, bob = await cluster.event(olga, "Ana", "Bob")
    await bob.ask(Leave())
    bob.heard.clear()
    await olga.organise("start")
    await ana.until(lambda state: state.race)
    await asyncio.sleep(2)
    assert bob.heard == []


@pytest.mark.parametrize("count", [1, 2])
@simulated
async def test_a_players_new_connection_replaces_the_old_one_even_between_rounds(cluster, count):
    nodes = [await cluster.start() for _ in range(count)]
    olga = await cluster.connect("Olga")
    old, _ = await cluster.event(olga, "Ana", "Bob")
    onlooker = await following(cluster, olga, "Ana", nodes[-1])
    await asyncio.sleep(1)
    assert not old.closed
    new = await following(cluster, olga, "Ana", nodes[-1], seat=True)
    await asyncio.sleep(1)
    assert old.dismissal.code == "replaced"
    await olga.organise("start")
    await new.until(lambda state: state.board)
    assert not onlooker.closed
    assert not onlooker.all(RaceView)


@simulated
async def test_a_moved_seat_takes_its_board_to_the_new_identity(cluster):
    olga, old, _ = await in_a_round(cluster, "Ana", "Bob")
    board = await old.play("draw")
    (handed,) = (await olga.ask(MoveSeat(olga.state.event.event, "Ana"))).passes
    new = await cluster.connect("Spare")
    await new.ask(Join(handed.code))
    assert (await new.until(lambda state: state.board)).waste == board.waste
    assert old.dismissal.code == "replaced"


@simulated
async def test_live_scores_come_at_most_once_a_second_and_only_when_they_change(cluster):
    olga, ana, _ = await in_a_round(cluster, "Ana", "Bob", deal="1")
    await settle(olga)
    await asyncio.sleep(3)
    assert olga.heard == []
    for _ in range(3):
        await ana.score()
    await asyncio.sleep(1.1)
    (scores,) = olga.all(LiveScores)
    assert [(racer.name, racer.home) for racer in scores.players] == [("Ana", 3), ("Bob", 0)]


@simulated
async def test_a_slow_follower_skips_live_scores_but_not_the_events_news(cluster):
    olga, ana, _ = await in_a_round(cluster, "Ana", "Bob", deal="1")
    viv = await following(cluster, olga, "Viv")
    await settle(viv)
    viv.backlog = CLOGGED
    for _ in range(2):
        await ana.score()
        await asyncio.sleep(1.1)
    await olga.organise("pause")
    await viv.until(lambda state: state.event.paused)
    assert not viv.all(LiveScores)
    viv.backlog = 0
    await asyncio.sleep(1.1)
    assert [scores.players[0].home for scores in viv.all(LiveScores)] == [2]


@simulated
async def test_in_a_crowd_only_the_entrant_and_the_organiser_hear_of_each_withdrawal_at_once(cluster):
    olga = await cluster.connect("Olga")
    *leaving, last = await cluster.event(olga, *(f"P{number}" for number in range(40)))
    await asyncio.sleep(5)
    last.heard.clear()
    for count, peer in enumerate(leaving[:10], 1):
        await olga.organise("withdraw", name=f"P{count - 1}")
        await asyncio.sleep(0.1)
        assert peer.state.event.attendance == "withdrawn"
        assert sum(row.attendance == "withdrawn" for row in olga.all(Standings)[-1].rows) == count
    await asyncio.sleep(3)
    assert len(last.all(Standings)) <= 2
    assert last.all(Standings)[-1] == olga.all(Standings)[-1]
