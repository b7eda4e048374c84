"""A winnable deal is preferred, and never waited for long unless it was asked for."""

import asyncio

import pytest

from tests.support.cluster import InlinePool, simulated
from tests.unit.server.service.windows.players import begin, challenge
from thieves_protocol.messages.race import Done, OpenRace, Options
from thieves_server.domain.deal import Deal
from thieves_server.service.events.form import request_for
from thieves_server.service.races import deal_pool

PRACTICE = Options(players=1, prefer_winnable=True)


@pytest.fixture(autouse=True)
def solver(monkeypatch):
    """Each search wins, after `solver.seconds`."""

    async def execute(self, work, *arguments):
        if getattr(work, "func", work) is not deal_pool._try_a_deal:
            return work(*arguments)
        await asyncio.sleep(execute.seconds)
        return Deal(seed=arguments[-1], grade="easy")

    execute.seconds = 0.5
    monkeypatch.setattr(InlinePool, "_execute", execute)
    return execute


async def dealt(peer, options=PRACTICE):
    """The race, and the seconds that it took to open."""
    began = asyncio.get_running_loop().time()
    await peer.ask(OpenRace(options))
    return peer.state.race, asyncio.get_running_loop().time() - began


@simulated
async def test_an_empty_pool_is_waited_for_and_then_kept_stocked(cluster):
    ana = await cluster.connect("Ana", await cluster.start(pool=1))
    assert (await dealt(ana))[0].grade == "easy"
    await asyncio.sleep(1)
    race, seconds = await dealt(ana)
    assert (race.grade, seconds < 0.1) == ("easy", True)


@simulated
async def test_within_two_seconds_the_deal_is_random_and_says_so(cluster, solver):
    solver.seconds = 60
    race, seconds = await dealt(await cluster.connect("Ana"))
    assert (race.grade, race.detail, seconds < 2) == ("", "Practice · Random deal", True)


@simulated
async def test_nobody_waits_who_can_have_no_winnable_deal_or_wants_none(cluster):
    ana = await cluster.connect("Ana")
    for more in ({"deal": "7"}, {"game": "lucas"}, {"prefer_winnable": False}):
        race, seconds = await dealt(ana, Options(**{"players": 1, "prefer_winnable": True} | more))
        assert (race.grade, race.options.prefer_winnable, seconds < 0.1) == ("", False, True)


@simulated
async def test_challenges_and_new_events_get_one_too(cluster):
    ana, _ = await challenge(cluster, "Ana", "Bob", prefer_winnable=True)
    await begin(ana)
    assert ana.state.race.grade == "easy"
    assert request_for({"name": "Club"}, "UTC").options.prefer_winnable
    organiser = await cluster.connect("Olga")
    cy, _ = await cluster.event(organiser, "Cy", "Dee", prefer_winnable=True)
    await organiser.organise("start")
    await cy.until(lambda state: state.board)
    assert cy.state.race.grade == "easy"


@simulated
async def test_those_who_only_prefer_one_cannot_starve_a_race_that_must_have_one(cluster, solver):
    solver.seconds = 1
    ana, bob = await cluster.connect("Ana"), await cluster.connect("Bob")
    await dealt(ana, Options(players=1, winnable=True))
    assert (await dealt(bob))[0].grade == ""
    await ana.until(lambda state: state.race.grade, seconds=0.5)


@pytest.mark.ci_only
@simulated
async def test_a_hundred_new_deals_in_a_row_are_allowed_but_not_two_hundred(cluster, solver):
    solver.seconds = 0
    ana = await cluster.connect("Ana", await cluster.start(pool=1, max_rate=100_000))
    with pytest.raises(Exception, match="asked for too much"):
        for count in range(200):  # noqa: B007
            await dealt(ana)
            await ana.until(lambda state: state.board)
            await ana.ask(Done())
    assert count > 100
