"""What one name asks for again and again neither fills a log nor keeps others waiting."""

import pytest

from tests.support.cluster import simulated
from thieves_protocol.errors import Refusal
from thieves_protocol.messages import race


@simulated
async def test_two_connections_cannot_take_a_seat_from_each_other_without_end(cluster):
    pair = [await cluster.connect("Ana") for _ in range(2)]
    await pair[0].ask(race.OpenRace(race.Options(players=1)))
    id = pair[0].state.race.race
    with pytest.raises(Refusal, match="too often"):
        for turn in range(50):
            await pair[turn % 2].ask(race.Resume(id))
            await pair[turn % 2].ask(race.Leave())
    assert turn > 30
    await (await cluster.connect("Ana")).ask(race.Resume(id))


@simulated
async def test_a_match_pays_for_all_of_its_games_when_it_is_opened(cluster):
    await cluster.start(max_open_races=100)
    ana, match = await cluster.connect("Ana"), race.OpenRace(race.Options(best_of=15, bots=("easy",)))
    for _ in range(13):
        await ana.ask(match)
    assert await ana.refused(match) == "too-many"
