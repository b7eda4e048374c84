import asyncio

from tests.support.cluster import simulated
from tests.support.memory_store import MemoryStore
from thieves_protocol import codec
from thieves_protocol.messages import lobby, race
from thieves_server.store.base import Write


async def front_page(cluster, peer=None):
    peer = peer or await cluster.onlooker()
    await peer.ask(lobby.FollowLists(["featured"]))
    return peer


def shown(peer):
    return peer.all(lobby.Lists)[-1].featured


async def shows(viewer, racer, replay=False):
    def is_shown(_):
        it = shown(viewer)
        return it.race and (it.race.race, it.replay) == (racer.state.race.race, replay)

    await viewer.until(is_shown, seconds=10)


async def finish(*peers):
    for peer in peers:
        await peer.ask(race.Done())
    await peers[0].until(lambda state: state.result)


@simulated
async def test_it_stays_with_a_race_to_its_end_and_then_moves_on(cluster):
    await cluster.start()
    viewer = await front_page(cluster, await cluster.onlooker(node=await cluster.start()))
    assert (shown(viewer).race, "No public race" in shown(viewer).words) == (None, True)
    ana, bo = await cluster.racing("Ana", "Bo", public=True, deal="1")
    await shows(viewer, ana)
    cy, _ = await cluster.racing("Cy", "Di", public=True, deal="1")
    await cy.score()
    await cy.score()
    await bo.score()
    await asyncio.sleep(10)
    assert [(it.name, it.home) for it in shown(viewer).players] == [("Bo", 1), ("Ana", 0)]
    assert [it.home for it in shown(viewer).boards] == [1, 0]
    assert not ana.state.progress.watchers
    await finish(ana, bo)
    await viewer.until(lambda _: shown(viewer).race.phase == "over")
    await shows(viewer, cy)


@simulated
async def test_people_who_are_there_come_before_a_bot_or_an_empty_table(cluster):
    solo = await cluster.connect("Eve")
    await solo.ask(race.OpenRace(race.Options(public=True, bots=("easy",), countdown=0)))
    await solo.ask(race.Ready())
    viewer = await front_page(cluster)
    await shows(viewer, solo)
    ana, bo = await cluster.racing("Ana", "Bo", public=True)
    await shows(viewer, ana)
    for peer in (ana, bo):
        peer.cut()
    await shows(viewer, solo)
    await solo.ask(lobby.Hide())
    await shows(viewer, ana)
    await cluster.skip(60_000)
    await viewer.until(lambda _: not shown(viewer).race)


@simulated
async def test_it_leaves_a_race_that_cannot_be_read(cluster):
    viewer = await front_page(cluster)
    ana, _ = await cluster.racing("Ana", "Bo", public=True)
    await shows(viewer, ana)
    log, store = f"race:{ana.state.race.race}", MemoryStore(cluster.memory, cluster.nodes[0].runtime.clock)
    await store.append(Write(log, b"\xc1", b"t", 77, b"", cluster.memory.lanes[log][0], False, True))
    cy, _ = await cluster.racing("Cy", "Di", public=True)
    await shows(viewer, cy)


@simulated
async def test_with_none_live_recent_races_are_played_again_in_turn(cluster):
    pairs = [await cluster.racing(*it, public=True, deal="1", watch="after") for it in ("AB", "CD")]
    for pair in pairs:
        await pair[0].score()
        await finish(*pair)
        await asyncio.sleep(2)
    viewer = await front_page(cluster)
    assert shown(viewer).replay
    assert [(it.moves, len(it.columns)) for it in shown(viewer).boards] == [(0, 10), (0, 10)]
    await shows(viewer, pairs[1][0], replay=True)
    await viewer.until(lambda _: shown(viewer).race.phase == "over")
    assert [(it.name, it.home) for it in shown(viewer).players] == [("C", 1), ("D", 0)]
    await shows(viewer, pairs[0][0], replay=True)
    eve, _ = await cluster.racing("Eve", "Fay", public=True)
    await shows(viewer, eve)


@simulated
async def test_it_shows_no_unlisted_race_practice_or_hidden_player(cluster):
    unlisted = await cluster.racing("Ana", "Bo")
    hidden = await cluster.racing("Cy", "Di", public=True)
    await hidden[1].ask(lobby.Hide())
    await (await cluster.connect("Eve")).ask(race.OpenRace(race.Options(players=1, public=True)))
    viewer = await front_page(cluster)
    await asyncio.sleep(10)
    await finish(*unlisted)
    await finish(*hidden)
    await asyncio.sleep(10)
    assert not any(it.featured.race for it in viewer.all(lobby.Lists))
    await hidden[1].ask(lobby.Hide(False))
    await shows(viewer, hidden[0], replay=True)


@simulated
async def test_it_shows_no_more_than_a_spectator_sees_and_nothing_to_a_racer(cluster):
    ana, _ = await cluster.racing("Ana", "Bo", public=True, watch="fair")
    await ana.play("draw")
    viewer = await front_page(cluster)
    await shows(viewer, ana)
    it = shown(viewer)
    assert (it.boards[0].waste, bool(it.boards[0].held), it.boards[0].offers) == (b"", True, [])
    assert not (it.race.join or it.race.watch)
    assert shown(await front_page(cluster, ana)) == lobby.Featured()


@simulated
async def test_a_crowd_shares_one_frame_a_second(cluster, monkeypatch):
    ana, _ = await cluster.racing("Ana", "Bo", public=True)
    crowd = [await front_page(cluster) for _ in range(20)]
    await shows(crowd[0], ana)
    encoded, encode, before = [], codec.encode, len(crowd[-1].heard)
    monkeypatch.setattr(codec, "encode", lambda it: encoded.append(type(it)) or encode(it))
    for _ in range(50):
        await ana.play("draw")
        await asyncio.sleep(0.1)
    assert 3 <= len(crowd[-1].heard) - before <= encoded.count(lobby.Lists) <= 6
