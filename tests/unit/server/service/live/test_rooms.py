import asyncio
import gc

import pytest

from tests.support.cluster import simulated
from tests.unit.server.service.live.scenes import in_a_round, watching
from thieves_protocol.messages.race import Chart, Done, Forfeit, Leave, Rematch, Result, Resume, Watch


@pytest.fixture
def no_collection():
    """A node collects garbage rarely, so what it has finished with must go without that."""
    gc.disable()
    yield
    gc.enable()


@simulated
async def test_a_room_and_its_log_leave_memory_when_the_last_connection_has_gone(cluster, no_collection):
    ana, bob = await cluster.racing("Ana", "Bob")
    viv, (node,) = await watching(cluster, ana), cluster.nodes
    await ana.play("draw")
    await ana.ask(Done())
    ana.cut()
    await bob.ask(Leave())
    await asyncio.sleep(10)
    assert (len(node.rooms), len(node.runner)) == (1, 1)
    viv.cut()
    await asyncio.sleep(10)
    assert (len(node.rooms), len(node.runner)) == (0, 0)


@simulated
async def test_an_event_leaves_memory_when_its_last_follower_has_gone(cluster, no_collection):
    peers, (node,) = await in_a_round(cluster, "Ana", "Bob"), cluster.nodes
    assert len(node.runner) == 2
    for peer in peers:
        peer.cut()
    await asyncio.sleep(10)
    assert (len(node.rooms), len(node.runner)) == (0, 0)


@simulated
async def test_the_only_connection_in_a_room_may_arrive_again_and_still_gets_news(cluster):
    ana, bob = await cluster.racing("Ana", "Bob", nodes=[await cluster.start(), await cluster.start()])
    await ana.ask(Resume(ana.state.race.race))
    await ana.ask(Done())
    await bob.ask(Done())
    assert len((await ana.until(lambda state: state.result)).places) == 2


@simulated
async def test_everyone_gets_a_games_result_and_is_then_taken_to_the_next_game(cluster):
    ana, bob = await cluster.racing("Ana", "Bob", best_of=3)
    viv, first = await watching(cluster, ana), ana.state.race.race
    await ana.score()
    await ana.ask(Done())
    await bob.ask(Done())
    for peer in (ana, bob, viv):
        await peer.until(lambda state: state.race.game_number == 2)
        assert {(result.race, result.more) for result in peer.all(Result)} == {(first, True)}
    assert [peer.state.race.you for peer in (ana, bob, viv)] == [0, 1, None]
    assert len(cluster.nodes[0].rooms) == 1


@simulated
async def test_spectators_and_the_old_invite_go_to_a_rematch_once_all_have_agreed(cluster):
    ana, bob = await cluster.racing("Ana", "Bob")
    viv, first = await watching(cluster, ana), ana.state.race
    await ana.ask(Done())
    await bob.ask(Done())
    await ana.ask(Rematch())
    await asyncio.sleep(2)
    assert viv.state.race.race == bob.state.race.race == first.race != ana.state.race.race
    await bob.ask(Rematch())
    await asyncio.sleep(2)
    late = await cluster.connect("Lee")
    await late.ask(Watch(first.watch))
    assert viv.state.race.race == late.state.race.race == ana.state.race.race


@simulated
async def test_between_games_there_is_a_deadline_and_nobody_may_cancel_or_free_a_seat(cluster):
    ana, bob = await cluster.racing("Ana", "Bob", best_of=3)
    assert ana.state.race.opener
    for peer in (ana, bob):
        await peer.ask(Done())
    between = await ana.until(lambda state: state.race.game_number == 2 and state.race)
    assert not between.opener
    await ana.until(lambda state: state.board)
    assert between.waiting.text == "The next game starts in {left}, or when both are ready."
    assert 0 <= ana.state.race.starts_at - between.ready_by < 1000


@simulated
async def test_a_forfeit_wins_the_duel_for_the_rival_who_may_play_on(cluster):
    ana, bob = await cluster.racing("Ana", "Bob")
    await bob.ask(Forfeit())
    assert ana.state.race.note.startswith("you have won: Bob forfeited")
    assert "Ana has won" in bob.state.race.note
    assert (ana.state.race.detail, bob.state.race.detail) == ("You have won", "")
    await ana.play("draw")
    await ana.ask(Forfeit())
    assert (await ana.until(lambda state: state.result)).headline.text == "You win!"


@pytest.mark.parametrize("ended", [False, True])
@simulated
async def test_a_racer_who_comes_back_gets_the_chart(cluster, ended):
    ana, bob = await cluster.racing("Ana", "Bob", deal="1")
    await ana.score()
    for peer in (ana, bob) * ended:
        await peer.ask(Done())
    back = await cluster.connect("Ana")
    await back.ask(Resume(ana.state.race.race))
    assert [len(times) for times in back.state.chart.seats.values()] == [1, 0]


@simulated
async def test_a_racers_chart_has_the_times_that_the_server_has(cluster):
    ana, bob = await cluster.racing("Ana", "Bob", deal="1")
    for peer in (ana, bob, ana):
        await asyncio.sleep(3)
        await peer.score()
    await asyncio.sleep(1)
    viv = await cluster.connect("Viv")
    await viv.ask(Watch(ana.state.race.watch))
    assert bob.state.chart == viv.state.latest(Chart)
    assert len(set(bob.state.chart.seats[0])) == 2
