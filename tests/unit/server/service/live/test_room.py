import asyncio

import pytest

from tests.support.cluster import simulated
from tests.support.races import a_win
from tests.unit.server.service.live.scenes import answer_late, in_a_round, kinds, seats_shown, settle
from thieves_protocol.messages.events import FollowEvent
from thieves_protocol.messages.race import Board, Chat, Done, Play, Progress, RaceView, Result, Resume, Say
from thieves_server.store.base import Unavailable


@pytest.mark.parametrize("count", [1, 2])
@simulated
async def test_each_move_gets_one_board_and_a_rival_gets_none(cluster, count):
    nodes = [await cluster.start() for _ in range(count)]
    ana, bob = await cluster.racing("Ana", "Bob", nodes=[nodes[0], nodes[-1]])
    await settle(ana, bob)
    answers = [await asyncio.gather(ana.play("draw"), bob.play("draw")) for _ in range(3)]
    await bob.ask(Say("news brings no board"))
    await asyncio.sleep(2)
    for seat, peer in enumerate((ana, bob)):
        assert peer.all(Board) == [pair[seat] for pair in answers]
        assert [(board.seat, board.step) for board in peer.all(Board)] == [(seat, 1), (seat, 2), (seat, 3)]


@simulated
async def test_a_move_that_is_sent_twice_is_played_once_and_holds_up_no_news(cluster):
    ana, bob = await cluster.racing("Ana", "Bob")
    await settle(ana)
    await ana.ask(Play("draw", 0))
    assert await ana.refused(Play("draw", 0)) == "stale"
    await bob.ask(Say("hello"))
    assert [board.step for board in ana.all(Board)] == [1]
    assert [line.text for line in ana.all(Chat)] == ["hello"]


@simulated
async def test_a_winning_move_gets_one_board_after_the_view_and_before_the_result(cluster):
    number, moves = a_win()
    ana, _ = await cluster.racing("Ana", "Bob", game="forty-and-eight", deal=number)
    for move in moves[:-1]:
        await ana.play(move)
    await settle(ana)
    answer = await ana.play(moves[-1])
    await asyncio.sleep(2)
    assert ana.all(Board) == [answer]
    assert answer.home == 104
    assert kinds(ana)[:4] == ["RaceView", "Board", "Progress", "Result"]


@simulated
async def test_a_move_waits_out_a_failure_of_the_store_and_gets_one_board(cluster):
    ana, _ = await cluster.racing("Ana", "Bob")
    await settle(ana)
    cluster.memory.failure = Unavailable("down")
    move = asyncio.create_task(ana.play("draw"))
    await asyncio.sleep(2)
    assert not ana.all(Board)
    cluster.memory.failure = None
    answer = await move
    await asyncio.sleep(2)
    assert ana.all(Board) == [answer]


@simulated
async def test_news_during_a_move_follows_its_answer_and_brings_no_second_board(cluster):
    ana, bob = await cluster.racing("Ana", "Bob")
    await settle(ana)
    answer_late(cluster.nodes[0])
    answer, _ = await asyncio.gather(ana.play("draw"), bob.ask(Say("hello")))
    await asyncio.sleep(2)
    assert ana.all(Board) == [answer]
    assert [kind for kind in kinds(ana) if kind != "Progress"] == ["Board", "Chat"]


@simulated
async def test_a_pause_refuses_moves_and_its_end_brings_the_board_again(cluster):
    olga, ana, _ = await in_a_round(cluster, "Ana", "Bob")
    await ana.play("draw")
    await settle(ana)
    await olga.organise("pause")
    assert await ana.refused(Play("draw", 1)) == "paused"
    assert not ana.all(Board)
    await olga.organise("resume")
    await asyncio.sleep(2)
    assert [view.phase for view in ana.all(RaceView)] == ["paused", "racing"]
    assert [(board.step, board.id) for board in ana.all(Board)] == [(1, 0)]


@simulated
async def test_a_move_that_lands_just_before_a_pause_is_answered_once(cluster):
    olga, ana, _ = await in_a_round(cluster, "Ana", "Bob")
    await settle(ana)
    answer_late(cluster.nodes[0])
    move = asyncio.create_task(ana.play("draw"))
    await asyncio.sleep(0.1)
    await olga.organise("pause")
    answer = await move
    await asyncio.sleep(2)
    assert ana.all(Board) == [answer]
    assert (answer.step, ana.state.race.phase) == (1, "paused")


@pytest.mark.parametrize("count", [1, 2])
@simulated
async def test_a_move_that_lands_just_before_a_takeover_is_answered_before_the_dismissal(cluster, count):
    nodes = [await cluster.start() for _ in range(count)]
    old, _ = await cluster.racing("Ana", "Bob")
    new = await cluster.connect("Ana", nodes[-1])
    await settle(old)
    answer_late(nodes[0])
    move = asyncio.create_task(old.play("draw"))
    await asyncio.sleep(0.1)
    await new.ask(Resume(old.state.race.race))
    assert [await move] == old.all(Board)
    assert old.dismissal.code == "replaced"
    await new.play("draw")
    assert [board.step for board in new.all(Board)] == [1, 2]


@simulated
async def test_a_returning_racer_gets_the_view_the_board_the_scores_and_the_chat_in_that_order(cluster):
    old, bob = await cluster.racing("Ana", "Bob")
    old.cut()
    await bob.ask(Say("are you there?"))
    ana = await cluster.connect("Ana")
    await settle(ana)
    await ana.ask(Resume(bob.state.race.race))
    await asyncio.sleep(2)
    assert kinds(ana) == ["RaceView", "Board", "Progress", "Chat"]


@simulated
async def test_the_first_score_goes_out_at_once_and_those_close_behind_it_together(cluster):
    ana, bob = await cluster.racing("Ana", "Bob", deal="1")
    await settle(bob)
    for _ in range(3):
        await ana.score()
        await asyncio.sleep(0.01)
    assert len(bob.all(Progress)) == 1
    await asyncio.sleep(0.4)
    assert len(bob.all(Progress)) == 2
    assert bob.state.progress.players[0].home == 3


@simulated
async def test_a_racer_who_drops_is_shown_as_away_on_another_node_until_they_return(cluster):
    ana, bob = await cluster.racing("Ana", "Bob", nodes=[await cluster.start(), await cluster.start()])

    async def away():
        await asyncio.sleep(1)
        return [racer.name for racer in bob.state.progress.players if racer.away]

    assert await away() == []
    ana.cut()
    assert await away() == ["Ana"]
    await (await cluster.connect("Ana")).ask(Resume(bob.state.race.race))
    assert await away() == []


@simulated
async def test_in_a_crowd_a_racer_gets_some_scores_and_a_follower_gets_all(cluster):
    olga, *racers = await in_a_round(cluster, *(f"P{number}" for number in range(20)), deal="1")
    await olga.ask(FollowEvent(olga.state.event.event, boards=True))
    await racers[-1].score()
    await asyncio.sleep(2)
    assert len(olga.state.progress.players) == len(olga.state.boards) == 20
    for peer in racers:
        progress = peer.state.progress
        assert len(progress.players) <= 16 < progress.seats
        assert (progress.players[0].name, progress.players[0].home) == ("P19", 1)
        assert peer.state.me

    await settle(racers[0])
    await racers[0].ask(Done())
    assert racers[0].state.me.status == "done"
    await asyncio.sleep(2)
    assert 0 < len(set(seats_shown(racers[0]))) <= 4

    for peer in racers[1:]:
        await peer.ask(Done())
    await asyncio.sleep(3)
    for peer in racers:
        assert {racer.status for racer in peer.state.progress.players} == {"done"}
        assert len(peer.all(Result)[-1].places) == 20
