import asyncio

import pytest

from tests.support.cluster import simulated
from thieves_protocol.messages import lobby, race


def slow_down(node, seconds):
    append = type(node.store)._append

    async def slowly(writes):
        await asyncio.sleep(seconds)
        return await append(node.store, writes)

    node.store._append = slowly


@pytest.mark.parametrize("recovery", ["quick moves", "no moves"])
@simulated
async def test_seconds_of_slow_moves_turn_new_games_away_until_they_are_over(cluster, recovery):
    ana, _ = await cluster.racing("Ana", "Bob")
    cy = await cluster.connect("Cy")
    slow_down(cluster.nodes[0], 0.5)
    for _ in range(4):
        await ana.play("draw")
    await cy.ask(race.OpenRace())
    for _ in range(6):
        await ana.play("draw")
    assert [await cy.refused(request) for request in (race.OpenRace(), lobby.Queue())] == ["busy"] * 2
    await (await cluster.connect("Dee")).ask(race.Join(cy.state.race.join))
    slow_down(cluster.nodes[0], 0)
    for _ in range(10):
        await asyncio.sleep(0.3 if recovery == "quick moves" else 0.7)
        await (ana.play("draw") if recovery == "quick moves" else asyncio.sleep(0))
    await cy.ask(race.OpenRace())


@simulated
async def test_neither_slow_sign_ins_nor_one_outage_turns_anyone_away(cluster):
    pair = await cluster.racing("Ana", "Bob")
    slow_down(cluster.nodes[0], 20)
    await asyncio.gather(*(peer.play("draw") for peer in pair))
    slow_down(cluster.nodes[0], 0.5)
    for number in range(30):
        await (await cluster.connect(f"Player {number}")).ask(race.OpenRace())
