"""The store goes back, or is emptied, under running nodes."""

import asyncio
import gc

import pytest

from tests.support.cluster import simulated
from tests.support.memory_store import Memory
from thieves_protocol.messages.events import Standings
from thieves_protocol.messages.lobby import GetProfile
from thieves_protocol.messages.race import Done, Play, Result, Resume, Say, Watch
from thieves_protocol.messages.session import Ping
from thieves_server.eventlog.kinds import RACE
from thieves_server.service.races import lifecycle
from thieves_server.store import key_of, stored
from thieves_server.store.base import Unavailable


async def duel(cluster):
    nodes = [await cluster.start(), await cluster.start()]
    return nodes, await cluster.racing("Ana", "Bob", nodes=nodes, deal="1")


async def back_at(cluster, race, nodes):
    peers = [await cluster.connect(name, node) for name, node in zip(("Ana", "Bob"), nodes, strict=True)]
    for peer in peers:
        await peer.ask(Resume(race))
    return peers


def stored_race(cluster, id):
    race = None
    for entry in cluster.memory.logs[RACE.log_name(id)]:
        _, at, fact = RACE.decode(entry)
        race = RACE.apply(race, fact, at)
    return race


@simulated
async def test_the_result_is_that_of_the_stored_moves_on_every_node(cluster):
    nodes, (ana, bob) = await duel(cluster)
    race, earlier = ana.state.race.race, cluster.memory.saved()
    await ana.score()
    cluster.memory.go_back(earlier)
    await asyncio.sleep(2)
    assert (ana.closed, bob.closed) == ("store lost facts",) * 2
    ana, bob = await back_at(cluster, race, nodes)
    assert ana.state.board.step == 0
    await bob.score()
    for peer in (ana, bob):
        await peer.ask(Done())
    await asyncio.sleep(2)
    settled = await stored.fetch(nodes[0].store, key_of.settlement(race), stored.Settlement)
    for places in (ana.state.result.places, bob.state.result.places, settled.places):
        assert [(place.name, place.home) for place in places] == [("Bob", 1), ("Ana", 0)]


@pytest.mark.parametrize("moves", [2, 3, 4], ids=["shorter", "as long", "longer"])
@pytest.mark.parametrize("told", [True, False], ids=["the store tells", "only the log differs"])
@simulated
async def test_a_node_that_only_reads_notices_a_log_that_went_another_way(cluster, moves, told):
    nodes, (ana, bob) = await duel(cluster)
    race, earlier = ana.state.race.race, cluster.memory.saved()
    for _ in range(moves):
        await bob.play("draw")
    other_way = cluster.memory.saved()
    cluster.memory.go_back(earlier)
    await asyncio.sleep(2)
    await (await cluster.connect("Ana", nodes[0])).ask(Resume(race))
    ana = (await back_at(cluster, race, nodes))[0]
    # Three facts of arrival now stand where the other way has Bob's moves.
    held = await nodes[0].races.find(race)
    cluster.memory.go_back(other_way)
    cluster.memory.setbacks -= not told
    await (asyncio.sleep(2) if told else held.refresh())
    assert held.state == stored_race(cluster, race)
    assert (held.state.seats[1].step, ana.closed) == (moves, "store lost facts")


@simulated
async def test_a_race_that_lost_nothing_goes_on_undisturbed(cluster):
    _, (ana, bob) = await duel(cluster)
    await ana.play("draw")
    cluster.memory.go_back(cluster.memory.saved())
    assert [(await peer.play("draw")).step for peer in (ana, bob)] == [2, 1]


@simulated
async def test_a_finished_race_is_played_again_and_a_vanished_one_is_gone(cluster):
    nodes = [await cluster.start(), await cluster.start()]
    for name in ("Ana", "Bob", "Viv"):
        await cluster.connect(name)
    before = cluster.memory.saved()
    ana, bob = await cluster.racing("Ana", "Bob", nodes=nodes)
    race, racing = ana.state.race.race, cluster.memory.saved()
    viv = await cluster.connect("Viv", nodes[1])
    await viv.ask(Watch(ana.state.race.watch))
    for peer in (ana, bob):
        await peer.ask(Done())
    await viv.until(lambda state: state.result)
    cluster.memory.go_back(racing)
    await asyncio.sleep(2)
    assert [peer.closed for peer in (ana, bob, viv)] == ["store lost facts"] * 3
    ana, bob = await back_at(cluster, race, nodes)
    assert (ana.state.race.phase, (await bob.play("draw")).step) == ("racing", 1)
    cluster.memory.go_back(before)
    await asyncio.sleep(2)
    assert ana.closed
    assert await (await cluster.connect("Bob", nodes[1])).refused(Resume(race)) == "unknown"


@simulated
async def test_an_ending_that_waited_through_the_outage_announces_no_lost_result(cluster):
    _, (ana, bob) = await duel(cluster)
    race, earlier = ana.state.race.race, cluster.memory.saved()
    await ana.score()
    await ana.ask(Done())
    await asyncio.sleep(1)
    cluster.memory.failure = Unavailable("down")
    ending = asyncio.ensure_future(bob.refused(Done()))
    await asyncio.sleep(1)
    cluster.memory.go_back(earlier)
    cluster.memory.failure = None
    await ending
    await asyncio.sleep(5)
    assert ana.all(Result) == bob.all(Result) == []
    assert [seat.status for seat in stored_race(cluster, race).seats] == ["racing"] * 2


@simulated
async def test_a_race_is_not_settled_from_what_the_store_lost_meanwhile(cluster, monkeypatch):
    _, (ana, bob) = await duel(cluster)
    race, earlier, settle = ana.state.race.race, cluster.memory.saved(), lifecycle.settle

    async def late(*arguments):
        cluster.memory.go_back(earlier)
        await asyncio.sleep(2)
        return await settle(*arguments)

    monkeypatch.setattr(lifecycle, "settle", late)
    for peer in (ana, bob):
        await peer.ask(Done())
    await asyncio.sleep(10)
    assert stored_race(cluster, race).phase == "racing"
    assert key_of.settlement(race) not in cluster.memory.records


@simulated
async def test_an_event_goes_back_and_vanishes_under_its_followers(cluster):
    olga = await cluster.connect("Olga")
    before = cluster.memory.saved()
    players = await cluster.event(olga, "Ana", "Bob", rounds=1)
    await olga.organise("start")
    for peer in players:
        await peer.until(lambda state: state.board)
    playing = cluster.memory.saved()
    for peer in players:
        await peer.ask(Done())
    await olga.until(lambda state: state.latest(Standings).final)
    for earlier in (playing, before):
        cluster.memory.go_back(earlier)
        await asyncio.sleep(5)
        assert await cluster.nodes[0].backend.health.problem() == ""
    assert [peer.closed for peer in (olga, *players)] == ["store lost facts"] * 3


@pytest.mark.parametrize(
    "records", [{}, {"format": b"2", key_of.SERVER_KEY: b"another's"}], ids=["empty", "other"]
)
@simulated
async def test_a_node_keeps_out_of_data_that_is_not_its_own_until_that_is_back(cluster, records, caplog):
    nodes, (ana, bob) = await duel(cluster)
    own, found = cluster.memory.saved(), Memory(records=records).saved()
    cluster.memory.go_back(found)
    drawing = asyncio.ensure_future(ana.play("draw"))
    await asyncio.sleep(90)
    assert "lost its data" in (await bob.ask(Ping())).reason
    assert await bob.refused(GetProfile()) == "unavailable"
    assert ["emptied" in await node.backend.health.problem() for node in nodes] == [True, True]
    assert (cluster.memory.saved(), drawing.done()) == (found, False)
    assert caplog.messages.count("store down") == 2
    cluster.memory.go_back(own)
    assert (await drawing).step == 1
    await asyncio.sleep(2)
    assert [await node.backend.health.problem() for node in nodes] == ["", ""]


@pytest.mark.parametrize("action", [Play("draw", 0), Say("hello")], ids=["move", "chat"])
@simulated
async def test_a_log_leaves_memory_although_a_write_to_it_met_an_error(cluster, action):
    ana, bob = await cluster.racing("Ana", "Bob")
    (node,) = cluster.nodes

    async def fail_once(writes):
        del node.store._append
        raise Unavailable("down")

    node.store._append = fail_once
    await ana.ask(action)
    for peer in (ana, bob):
        await peer.ask(Done())
        peer.cut()
    await asyncio.sleep(30)
    gc.collect()
    assert len(node.runner) == 0
