"""Who is here, taking a waiting player on, and waiting while doing something else."""

import asyncio

from tests.support.cluster import simulated, start_racing
from thieves_protocol.messages import lobby, news, race
from thieves_server.domain.careers import Career, Skill
from thieves_server.store import key_of, stored


async def at_home(cluster, name, node=None):
    peer = await cluster.connect(name, node)
    await peer.ask(lobby.FollowLists(["people"]))
    return peer


def sees(peer, condition):
    def people(_):
        latest = next(it.people for it in reversed(peer.all(lobby.Lists)) if it.people)
        return condition(latest) and latest

    return peer.until(people)


@simulated
async def test_people_on_any_node_are_listed_until_they_hide_or_go(cluster):
    nodes = [await cluster.start(), await cluster.start()]
    ana, bob, cy = [await at_home(cluster, *it) for it in zip(("Ana", "bob", "Cy"), nodes * 2, strict=False)]
    await cluster.connect("A script")
    await sees(ana, lambda it: it.online == ["Ana", "bob", "Cy"])
    await bob.ask(lobby.Hide())
    await bob.ask(lobby.Queue())
    cy.cut()
    people = await sees(ana, lambda it: it.online == ["Ana"] and it.waiting)
    assert (people.waiting[0].name, people.waiting[0].rating, people.more) == ("", 0, 0)
    # A player's ID follows from their name, so a ticket made from it would give a hidden name away.
    await bob.ask(race.Leave())
    await sees(ana, lambda it: not it.waiting)
    await bob.ask(lobby.Queue())
    assert (await sees(ana, lambda it: it.waiting)).waiting[0].ticket != people.waiting[0].ticket


@simulated
async def test_one_who_waits_is_taken_on_at_any_rating_unless_they_have_blocked_me(cluster):
    node = await cluster.start()
    await node.store.commit(
        {}, {key_of.career(stored.player_id("Ana")): stored.encode(Career({"forty-thieves": Skill(90)}))}
    )
    ana, bob, eve = [await at_home(cluster, it) for it in ("Ana", "Bob", "Eve")]
    await ana.ask(lobby.Block("Eve"))
    await ana.ask(lobby.Queue())
    (waiter,) = (await sees(bob, lambda it: it.waiting)).waiting
    await eve.ask(lobby.Queue(waiter.game, waiter.ticket))
    # By now her reach takes in any rating.
    await asyncio.sleep(120)
    await eve.ask(race.Leave())
    assert ana.state.race is None
    await bob.ask(lobby.Queue(waiter.game, waiter.ticket))
    await ana.until(lambda state: state.progress, seconds=2)
    assert {it.name for it in ana.state.progress.players} == {"Ana", "Bob"}


@simulated
async def test_i_practise_while_i_wait_and_am_called(cluster):
    ana, bob = await cluster.connect("Ana"), await cluster.connect("Bob")
    for request in (news.FollowNews(), lobby.Queue(), lobby.Wait("forty-thieves")):
        await ana.ask(request)
    await ana.ask(race.OpenRace(race.Options(players=1)))
    await ana.until(lambda state: state.board)
    await asyncio.sleep(20)
    await ana.play("draw")
    await bob.ask(lobby.Queue())
    (call,) = await ana.until(lambda state: state.latest(news.News).items)
    assert (call.text, ana.state.latest(lobby.Waiting).game) == (
        "Bob is here for your quick match: get ready.",
        "",
    )
    await ana.ask(race.Resume(call.about))
    await start_racing(ana, bob)
    assert ana.state.race.rated


@simulated
async def test_a_game_on_the_clock_ends_the_wait(cluster):
    ana, bob = await cluster.connect("Ana"), await cluster.connect("Bob")
    await ana.ask(lobby.Wait("forty-thieves"))
    await ana.ask(race.OpenRace())
    await ana.until(lambda state: state.latest(lobby.Waiting).game == "")
    await bob.ask(lobby.Queue())
    await asyncio.sleep(5)
    assert bob.state.queued


@simulated
async def test_whoever_answers_a_call_goes_back_to_the_queue_after_a_no_show(cluster):
    ana, bob = await cluster.connect("Ana"), await cluster.connect("Bob")
    await ana.ask(lobby.Wait("forty-thieves"))
    await bob.ask(lobby.Queue())
    await ana.ask(race.Resume((await bob.until(lambda state: state.race)).race))
    await ana.ask(race.Ready())
    await ana.until(lambda state: state.queued, seconds=60)


@simulated
async def test_an_offer_of_a_rematch_reaches_a_rival_who_has_gone_home(cluster):
    ana, bob = await cluster.racing("Ana", "Bob")
    for peer in (ana, bob):
        await peer.ask(race.Done())
    await ana.until(lambda state: state.result)
    for request in (race.Leave(), news.FollowNews()):
        await bob.ask(request)
    await ana.ask(race.Rematch("yes"))
    await bob.until(lambda state: (it := state.latest(news.News)) and "Ana offers a rematch" in str(it.items))
