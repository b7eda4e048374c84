import asyncio

import pytest

from tests.support.cluster import simulated
from thieves_protocol.messages import lobby, race
from thieves_protocol.records import Record, spell_record


async def score_and_end(peer):
    await peer.until(lambda state: state.board)
    await peer.score()
    await peer.ask(race.Done())
    await asyncio.sleep(1)


@pytest.mark.parametrize("ghost", [False, True])
@pytest.mark.parametrize("deal", [{"number": "1"}, {"seed": "ab" * 32}], ids=["number", "seed"])
@simulated
async def test_a_game_from_a_replay_counts_in_no_record_and_the_next_deal_does(cluster, deal, ghost):
    ana = await cluster.connect("Ana")
    record = spell_record(Record(game="forty-thieves", moves=["draw"], **deal))
    await ana.ask(lobby.Retry(record, ghost=ghost))
    await score_and_end(ana)
    profile = await ana.ask(lobby.GetProfile())
    assert (profile.tallies, profile.history) == ([], [])
    assert (await ana.ask(lobby.GetReplay(ana.state.race.race))).records

    await ana.ask(race.Rematch())
    await score_and_end(ana)
    profile = await ana.ask(lobby.GetProfile())
    assert ([it.played for it in profile.tallies], len(profile.history)) == ([1], 1)
