import asyncio

import pytest
from msgspec.structs import replace

from tests.support.cluster import simulated, start_racing
from thieves_protocol.messages.lobby import Queue
from thieves_protocol.messages.race import Done, Leave, Rematch, Resume, Say
from thieves_protocol.times import MINUTE
from thieves_server.domain.race import facts as f
from thieves_server.domain.race import views


async def finish(*peers):
    for peer in peers:
        await peer.play("draw")
        await peer.ask(Done())
    for peer in peers:
        await peer.until(lambda state: state.result)
    await asyncio.sleep(1)
    return peers


async def rated_duel(cluster):
    pair = [await cluster.connect(name) for name in ("Ana", "Bob")]
    for peer in pair:
        await peer.ask(Queue())
    for peer in pair:
        await peer.until(lambda state: state.race)
    await start_racing(*pair)
    await pair[0].score()
    return await finish(*pair)


async def steps(*peers):
    await asyncio.sleep(2)
    return [peer.state.race.rematch.code for peer in peers]


async def race_again(*peers):
    for peer in peers:
        await peer.until(lambda state: state.race.phase == "racing" and state.board)
    assert len({peer.state.race.race for peer in peers}) == 1


@pytest.mark.parametrize("apart", [False, True], ids=["one node", "two nodes"])
@simulated
async def test_an_offer_waits_at_the_result_with_its_chat_until_it_is_accepted(cluster, apart):
    nodes = [await cluster.start(), await cluster.start()]
    ana, bob = await finish(*await cluster.racing("Ana", "Bob", nodes=[nodes[0], nodes[apart]]))
    await ana.ask(Rematch("yes"))
    await bob.ask(Say("one moment"))
    assert await steps(ana, bob) == ["withdraw", "accept"]
    assert ana.state.result
    assert ana.state.chat[-1].text == "one moment"
    await bob.ask(Rematch("yes"))
    await race_again(ana, bob)


@simulated
async def test_two_offers_at_once_on_two_nodes_start_the_rematch(cluster):
    pair = await finish(
        *await cluster.racing("Ana", "Bob", nodes=[await cluster.start(), await cluster.start()])
    )
    await asyncio.gather(*(peer.ask(Rematch("yes")) for peer in pair))
    await race_again(*pair)


@pytest.mark.parametrize("how", ["withdraws", "leaves", "is cut off", "leaves its waiting room"])
@simulated
async def test_an_offer_goes_when_its_maker_does_and_another_can_be_made(cluster, how):
    ana, bob = await finish(*await cluster.racing("Ana", "Bob"))
    first = ana.state.race
    await ana.ask(Rematch("now" if "room" in how else "yes"))
    assert await steps(bob) == ["accept"]
    if how == "is cut off":
        ana.cut()
    else:
        await ana.ask(Rematch("no") if how == "withdraws" else Leave())
    assert await steps(bob) == ["offer"]
    await bob.ask(Rematch("yes"))
    assert await steps(bob) == ["withdraw"]
    ana = await cluster.connect("Ana")
    await ana.ask(Resume(first.race))
    assert await steps(ana) == ["accept"]
    await ana.ask(Rematch("yes"))
    await race_again(ana, bob)


@simulated
async def test_after_a_decline_only_whoever_declined_can_offer(cluster):
    ana, bob = await finish(*await cluster.racing("Ana", "Bob"))
    await ana.ask(Rematch("yes"))
    await bob.ask(Rematch("no"))
    assert await steps(ana, bob) == ["", "offer"]
    assert ana.state.race.rematch.text == "Bob declined the rematch."
    await bob.ask(Rematch("yes"))
    assert await steps(ana, bob) == ["accept", "withdraw"]


@simulated
async def test_a_program_that_asks_the_released_way_accepts_an_offer(cluster):
    ana, bob = await finish(*await cluster.racing("Ana", "Bob"))
    await ana.ask(Rematch("yes"))
    await bob.until(lambda state: any(racer.rematch for racer in state.progress.players))
    await bob.ask(Rematch())
    await race_again(ana, bob)


@simulated
async def test_in_a_larger_race_two_go_ahead_and_the_rest_may_follow(cluster):
    ana, bob, cy = await finish(*await cluster.racing("Ana", "Bob", "Cy"))
    for peer in (ana, bob):
        await peer.ask(Rematch("yes"))
    assert await steps(cy) == ["accept"]
    assert ana.state.race.phase == bob.state.race.phase == "waiting"
    await cy.ask(Rematch("yes"))
    await race_again(ana, bob, cy)


@simulated
async def test_no_rematch_is_offered_once_it_is_too_late(cluster):
    ana, _ = await finish(*await cluster.racing("Ana", "Bob"))
    await cluster.skip(11 * MINUTE)
    assert await steps(ana) == [""]


@simulated
async def test_a_rated_duels_rematch_has_its_terms_and_moves_the_ratings_on(cluster):
    ana, bob = await rated_duel(cluster)
    first, ratings = ana.state.race, {it.name: it.rating for it in ana.state.result.places}
    for peer in (ana, bob):
        await peer.ask(Rematch("yes"))
    await race_again(ana, bob)
    assert (ana.state.race.rated, ana.state.race.options, ana.state.race.join) == (True, first.options, b"")
    assert {it.name: it.rating for it in ana.state.progress.players} == ratings
    await ana.score()
    await finish(ana, bob)
    assert ana.state.result.places[0].rating > ratings["Ana"] > 1500


@simulated
async def test_a_duel_in_which_both_moved_and_no_rating_did_says_why(cluster):
    ana, _ = await rated_duel(cluster)
    race = replace((await cluster.nodes[0].races.find(ana.state.race.race)).state, settled=f.Settled({}))
    remark = views.result(race, None).remark
    assert remark == "No rating changes: these two have been rated enough today."
