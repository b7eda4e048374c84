"""Bots play like people who mean to use the time that they have."""

import asyncio
from itertools import pairwise
from statistics import mean, median

import pytest

from tests.support.cluster import simulated
from thieves_protocol.messages.lobby import GetReplay
from thieves_protocol.messages.race import Done, Hurry
from thieves_protocol.times import MINUTE, SECOND

ORDINARY = 4 * SECOND  # a person's average move, in a race of 15 minutes


async def bots_game(ana):
    await ana.until(lambda state: state.result, seconds=1000)
    records = (await ana.ask(GetReplay(ana.state.race.race))).records
    return next(record for record in records if record.moves)


async def skipped(cluster, deal, level="easy", **options):
    (ana,) = await cluster.racing(f"Ana {deal}", players=2, bots=(level,), deal=str(deal), **options)
    await ana.ask(Done())
    await ana.ask(Hurry())
    return await bots_game(ana)


def last_card_home(record):
    """After how many moves, and when."""
    count = max(count for count, move in enumerate(record.moves, 1) if move.endswith(">f"))
    return count, record.times[count - 1]


@pytest.mark.ci_only
@simulated
async def test_a_person_who_makes_the_same_moves_wins_about_half_of_the_ties(cluster):
    ends = [last_card_home(await skipped(cluster, deal)) for deal in range(1, 61)]
    assert 0.3 < mean(count * ORDINARY < time for count, time in ends) < 0.75
    assert 5 * MINUTE < median(time for _, time in ends) < 12 * MINUTE


@simulated
async def test_the_same_game_is_spread_over_the_limit_with_pauses_to_think(cluster):
    short, long = [await skipped(cluster, 1, limit=minutes * MINUTE) for minutes in (5, 30)]
    assert short.moves == long.moves
    assert 2 * short.times[-1] < long.times[-1] < 30 * MINUTE
    gaps = [after - before for before, after in pairwise(long.times)]
    assert max(gaps) > 2 * median(gaps)


@simulated
async def test_a_bot_that_is_deep_in_thought_is_hurried_at_once(cluster):
    (ana,) = await cluster.racing("Ana", players=2, bots=("easy",), deal="1", limit=60 * MINUTE)
    await ana.ask(Done())
    await ana.ask(Hurry())
    await ana.until(lambda state: state.result, seconds=1.5)


@simulated
async def test_with_no_pace_a_bot_does_not_wait(cluster):
    await cluster.start(bot_pace=0)
    (ana,) = await cluster.racing("Ana", players=2, bots=("easy",), deal="1")
    await ana.ask(Done())
    await ana.until(lambda state: state.result, seconds=5)


@simulated
async def test_another_node_carries_on_for_one_that_has_died(cluster):
    first = await cluster.start()
    (ana,) = await cluster.racing("Ana", players=2, bots=("easy",), deal="1")
    await asyncio.sleep(20)
    log = await (await cluster.start()).races.find(ana.state.race.race)
    await cluster.stop(first)
    await cluster.connect("Bob")
    made = log.state.seats[1].step
    await asyncio.sleep(45)
    assert (await cluster.nodes[0].races.find(log.id)).state.seats[1].step > made > 0
