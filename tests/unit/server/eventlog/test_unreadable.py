"""What a node cannot understand spoils one log at most."""

import asyncio

import pytest
from msgspec.msgpack import encode

from tests.support.cluster import simulated
from tests.support.memory_store import MemoryStore
from thieves_protocol.messages.lobby import ListRaces
from thieves_protocol.messages.race import Resume
from thieves_server.domain.race import facts as f
from thieves_server.store.base import Write

ENTRIES = {
    "an unknown fact": encode((b"t", 0, ["novelty"])),
    "no msgpack": b"\xc1",
    "a fact that cannot apply": encode((b"t", 0, f.Arrived(99, b"c"))),
}


async def two_races(cluster):
    nodes = [await cluster.start(), await cluster.start()]
    spoilt = await cluster.racing("Ana", "Bob", nodes=nodes, public=True)
    sound = await cluster.racing("Cy", "Dee", nodes=nodes, public=True)
    return nodes, spoilt, sound, MemoryStore(cluster.memory, nodes[0].runtime.clock)


async def hears_the_other_node(cy, dee):
    await cy.play("draw")
    await dee.until(
        lambda state: min(racer.stock for racer in state.progress.players) == cy.state.board.stock
    )


@pytest.mark.parametrize("entry", ENTRIES.values(), ids=ENTRIES)
@simulated
async def test_only_that_log_is_refused_and_it_is_logged_once(cluster, entry, caplog):
    nodes, (ana, bob), (cy, dee), stranger = await two_races(cluster)
    race = ana.state.race.race
    log = f"race:{race}"
    await stranger.append(Write(log, entry, b"t", 77, b"", cluster.memory.lanes[log][0], False, True))
    await asyncio.sleep(60)
    assert ana.closed
    assert bob.closed
    for node in nodes:
        ana = await cluster.connect("Ana", node)
        assert await ana.refused(Resume(race)) == "lost"
        assert [listing.race for listing in (await ana.ask(ListRaces())).races] == [cy.state.race.race]
        assert await node.backend.health.problem() == ""
    await hears_the_other_node(cy, dee)
    assert [record.fields["log"] for record in caplog.records if record.levelname == "WARNING"] == [log] * 2
    assert cluster.memory.due[log] > nodes[0].store.now()


@simulated
async def test_a_bad_entry_that_is_only_on_the_feed_refuses_nothing(cluster):
    nodes, (ana, _), _, _ = await two_races(cluster)
    log = f"race:{ana.state.race.race}"
    nodes[0].runner.entry(log, len(cluster.memory.logs[log]) + 1, b"\xc1")
    assert (await ana.play("draw")).step == 1


@simulated
async def test_announcements_and_logs_of_unknown_kinds_are_passed_over(cluster, caplog):
    nodes, _, (cy, dee), stranger = await two_races(cluster)
    for message in (b"\xc1", encode({"novelty": 1}), b""):
        await stranger.announce(message)
    await stranger.append(Write("novelty:1", b"entry", b"t", 0, b"", b"", False, True))
    await asyncio.sleep(200)
    await hears_the_other_node(cy, dee)
    assert caplog.messages.count("an announcement cannot be read") == 2
    assert 1 <= caplog.messages.count("a log of an unknown kind is due") <= 2
    assert cluster.memory.due["novelty:1"] > nodes[0].store.now() + 3000
