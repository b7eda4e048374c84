import asyncio

import pytest

from tests.support.cluster import simulated, start_racing
from thieves_protocol.messages.lobby import Queue, Queued
from thieves_protocol.messages.race import Done, Leave, RaceView, Ready
from thieves_server.service.matchmaking.matchmaker import READY_WITHIN
from thieves_server.store import key_of
from thieves_server.store.base import Unavailable


async def queued(cluster, name, node=None, game="forty-thieves"):
    peer = await cluster.connect(name, node)
    await peer.ask(Queue(game))
    return peer


async def rivals(peer):
    await peer.until(lambda state: state.race and state.progress)
    return {racer.name for racer in peer.state.progress.players}


@simulated
async def test_two_who_want_the_same_game_get_a_rated_duel_and_a_third_waits(cluster):
    cat = await queued(cluster, "Cat", game="forty-and-eight")
    ana, bob = await queued(cluster, "Ana"), await queued(cluster, "Bob")
    assert await rivals(ana) == await rivals(bob) == {"Ana", "Bob"}
    assert (ana.state.race.rated, ana.state.race.options.watch) == (True, "fair")
    await asyncio.sleep(2)
    assert (cat.state.race, cat.state.queued.waiting, len(cluster.nodes[0].matchmaker)) == (None, 1, 1)


@simulated
async def test_a_rated_duel_that_changed_no_rating_says_why(cluster):
    peers = await queued(cluster, "Ana"), await queued(cluster, "Bob")
    await rivals(peers[0])
    await start_racing(*peers)
    for peer in peers:
        await peer.ask(Done())
    await peers[0].until(lambda state: state.result)
    assert peers[0].state.result.remark == "No rating changes, because a player made no move."


@simulated
async def test_players_on_two_nodes_are_each_paired_once(cluster):
    nodes = [await cluster.start(), await cluster.start()]
    peers = [await cluster.connect(f"P{number}", nodes[number % 3 == 0]) for number in range(6)]
    await asyncio.gather(*(peer.ask(Queue()) for peer in peers))
    await asyncio.sleep(3)
    seats = [seat for peer in peers for seat in {(view.race, view.you) for view in peer.all(RaceView)}]
    assert len(seats) == len(set(seats)) == 6
    assert len({race for race, _ in seats}) == 3


@pytest.mark.parametrize("how", ["leave", "drop"])
@simulated
async def test_nobody_is_paired_with_a_player_who_has_gone(cluster, how):
    ana = await queued(cluster, "Ana")
    await asyncio.sleep(1)
    if how == "leave":
        await ana.ask(Leave())
    else:
        ana.cut()
    bob = await queued(cluster, "Bob")
    await asyncio.sleep(2)
    assert not ana.all(RaceView) + bob.all(RaceView)


@simulated
async def test_after_a_no_show_only_the_player_who_was_ready_returns_to_the_queue(cluster):
    ana, bob = await queued(cluster, "Ana"), await queued(cluster, "Bob")
    await rivals(ana)
    await ana.ask(Ready())
    await cluster.skip(READY_WITHIN)
    assert ana.state.queued.since == ana.all(Queued)[0].since
    assert (bob.state.race.phase, bob.state.queued) == ("cancelled", None)
    await queued(cluster, "Cat")
    assert await rivals(ana) == {"Ana", "Cat"}


@simulated
async def test_a_player_who_leaves_just_as_they_are_paired_frees_their_rival_at_once(cluster):
    first, second = await cluster.start(), await cluster.start()
    ana = await queued(cluster, "Ana", first)
    await asyncio.sleep(1)
    bob = await cluster.connect("Bob", second)
    await bob.ask(Queue())
    # Bob's node books them both, and Ana leaves before her node has read that.
    while b"pair" not in cluster.memory.records[key_of.LOBBY]:
        await asyncio.sleep(0.001)
    await ana.ask(Leave())
    await asyncio.sleep(2)
    assert not ana.all(RaceView)
    assert bob.state.queued
    await queued(cluster, "Cat")
    assert await rivals(bob) == {"Bob", "Cat"}


@simulated
async def test_queueing_from_a_second_terminal_replaces_the_first_and_pairs_nobody_with_themselves(cluster):
    old, new = await queued(cluster, "Ana"), await queued(cluster, "Ana")
    await asyncio.sleep(2)
    assert (old.dismissal.code, new.state.race) == ("replaced", None)
    await queued(cluster, "Bob")
    assert await rivals(new) == {"Ana", "Bob"}


@simulated
async def test_queueing_again_returns_a_player_to_the_duel_that_they_are_in(cluster):
    ana, bob = await queued(cluster, "Ana"), await queued(cluster, "Bob")
    await rivals(ana), await rivals(bob)
    await start_racing(ana, bob)
    await ana.play("draw")
    ana.cut()
    again = await queued(cluster, "Ana", await cluster.start())
    assert (again.state.race.race, again.state.board.step) == (bob.state.race.race, 1)


@simulated
async def test_the_queue_outlasts_a_failure_of_the_store_and_remembers_who_left_during_it(cluster):
    ana, cat = await queued(cluster, "Ana"), await queued(cluster, "Cat", game="forty-and-eight")
    await asyncio.sleep(1)
    cluster.memory.failure = Unavailable("down")
    cat.cut()
    await asyncio.sleep(1)
    cluster.memory.failure = None
    dan = await queued(cluster, "Dan", game="forty-and-eight")
    await queued(cluster, "Bob")
    assert await rivals(ana) == {"Ana", "Bob"}
    await asyncio.sleep(1)
    assert not dan.all(RaceView)
