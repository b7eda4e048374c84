"""The queue, and ratings."""

import asyncio
from collections import Counter

import pytest

from tests.support.races import finish, result_of, score, start
from thieves_protocol.messages.lobby import GetLeaderboard, GetProfile, ListRaces, Queue
from thieves_protocol.messages.race import Done, Forfeit, Leave, Ready, Rematch


async def paired(*clients, game="forty-thieves"):
    await asyncio.gather(*(client.send(Queue(game)) for client in clients))
    return [await client.until(lambda state: state.race) for client in clients]


async def test_a_quick_match_is_rated_fair_and_public(start_server, either_store, connect):
    server = start_server(redis=either_store)
    ana, bob = [await connect(server, name) for name in ("Ana", "Bob")]
    race, _ = await paired(ana, bob)
    assert (race.rated, race.options.watch) == (True, "fair")
    await start(ana, bob)
    assert [listing.race for listing in (await ana.send(ListRaces())).races] == [race.race]
    assert {racer.stock for racer in ana.state.progress.players} == {None}
    await score(ana)
    await bob.play("draw")
    winner, loser = (await finish(ana, bob)).places
    assert (winner.name, winner.rating > 1500 > loser.rating) == ("Ana", True)
    assert winner.rating_change == winner.rating - 1500
    board = (await bob.send(GetLeaderboard("Forty Thieves"))).ratings
    assert [(row.name, row.rating, row.provisional) for row in board] == [
        ("Ana", winner.rating, True),
        ("Bob", loser.rating, True),
    ]
    assert len((await bob.send(GetProfile("Ana"))).history) == 1
    await ana.send(Rematch())
    assert ana.state.race.rated


async def test_the_queue_is_by_game_and_can_be_left(server, connect):
    ana, bob, cy, dee = [await connect(server, name) for name in ("Ana", "Bob", "Cy", "Dee")]
    await ana.send(Queue("josephine"))
    await bob.send(Queue())
    await bob.send(Leave())
    first, second = await paired(cy, dee)
    assert first.race == second.race
    assert (ana.state.queued.game, ana.state.race, bob.state.race) == ("josephine", None, None)


async def test_leaving_just_as_i_am_paired_strands_nobody(server, connect):
    ana, cy = [await connect(server, name) for name in ("Ana", "Cy")]
    await ana.send(Queue())
    for number in range(12):
        bob = await connect(server, f"Bob {number}")
        await bob.send(Queue())
        await asyncio.sleep(number / 200)
        await bob.send(Leave())
    await cy.send(Queue())
    # Less than the time that a no-show is given to get ready.
    async with asyncio.timeout(25):
        await ana.until(
            lambda state: state.progress and "Cy" in {each.name for each in state.progress.players}
        )


async def test_a_no_show_sends_the_other_back_to_the_queue(server, connect):
    ana, bob, cy = [await connect(server, name) for name in ("Ana", "Bob", "Cy")]
    await paired(ana, bob)
    await ana.send(Ready())
    await bob.send(Leave())
    await ana.until(lambda state: state.queued)
    await paired(cy)
    assert {racer.name for racer in (await cy.until(lambda state: state.progress)).players} == {"Ana", "Cy"}


async def test_queueing_again_returns_me_to_my_match_until_i_have_ended(server, connect):
    ana, bob, cy = [await connect(server, name) for name in ("Ana", "Bob", "Cy")]
    race, _ = await paired(ana, bob)
    await ana.close()
    ana = await connect(server, "Ana")
    assert (await paired(ana))[0].race == race.race
    await start(ana, bob)
    await ana.send(Done())
    assert len({race.race, *(view.race for view in await paired(ana, cy))}) == 2


@pytest.mark.ci_only
async def test_200_on_two_nodes_make_100_races_rated_once_though_a_node_dies(start_server, redis, connect):
    nodes = [start_server(redis=redis), start_server(redis=redis)]
    clients = [await connect(nodes[n % 2], f"Player {n}") for n in range(200)]
    races = Counter(view.race for view in await paired(*clients))
    assert list(races.values()) == [2] * 100
    await asyncio.gather(*map(start, clients))
    await asyncio.gather(*(client.play("draw") for client in clients))

    def end(client):
        return client.send(Forfeit() if client.state.race.you else Done())

    endings = [end(client) for client in clients]
    first_result = [asyncio.ensure_future(result_of(client)) for client in clients]
    await asyncio.wait(first_result, return_when=asyncio.FIRST_COMPLETED)
    nodes[0].kill()
    await asyncio.to_thread(nodes[0].start)
    await asyncio.gather(*endings, *first_result)
    profiles = await asyncio.gather(*(client.send(GetProfile()) for client in clients))
    assert {(profile.ratings[0].races, len(profile.history)) for profile in profiles} == {(1, 1)}
    assert list(Counter(profile.ratings[0].rating for profile in profiles).values()) == [100, 100]
