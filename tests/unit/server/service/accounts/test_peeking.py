"""An invite with no seat to give says so before anyone is asked for a name."""

from tests.support.cluster import simulated
from tests.unit.server.service.windows.players import challenge, view
from thieves_protocol.messages.race import Done, Join, Leave
from thieves_protocol.messages.session import Peek
from thieves_protocol.times import HOUR


async def newcomer_hears(cluster, code):
    return (await (await cluster.greeted()).ask(Peek(code))).refusal


@simulated
async def test_a_race_that_is_full_over_or_called_off(cluster):
    ana, bob = await cluster.racing("Ana", "Bob")
    code = ana.state.race.join
    assert await newcomer_hears(cluster, code) == "full"
    assert (await bob.ask(Peek(code))).refusal == await newcomer_hears(cluster, ana.state.race.watch) == ""
    for peer in (ana, bob):
        await peer.ask(Done())
    assert await newcomer_hears(cluster, code) == "over"
    (cy,) = await cluster.seated("Cy", players=3, bots=("easy",))
    code = cy.state.race.join
    assert await newcomer_hears(cluster, code) == ""
    await cy.ask(Leave())
    assert await newcomer_hears(cluster, code) == "cancelled"


@simulated
async def test_a_challenge_that_is_full_or_closed(cluster):
    (ana,) = await challenge(cluster, "Ana", within=HOUR)
    code = view(ana).join
    assert await newcomer_hears(cluster, code) == ""
    await (bob := await cluster.connect("Bob")).ask(Join(code))
    assert (await newcomer_hears(cluster, code), (await bob.ask(Peek(code))).refusal) == ("full", "")
    await cluster.skip(HOUR)
    assert await newcomer_hears(cluster, code) == "over"
