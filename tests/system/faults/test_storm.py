"""Nothing acknowledged is lost or doubled, whatever dies, and all agree after Redis itself loses data.

FAULT_SEED picks another storm.
"""

import copy
import os
import shutil
from random import Random

import pytest

from tests.system.faults.checker import check, figures, gather_evidence
from tests.system.faults.links import Link
from tests.system.faults.planted_faults import PLANTS
from tests.system.faults.players import Player, friendly_races
from tests.system.faults.storm import FAULTS, LOSSES, Storm

SEED = int(os.environ.get("FAULT_SEED", "1"))


@pytest.mark.ci_only
@pytest.mark.timeout(300)
async def test_a_short_storm_breaks_no_promise_and_the_checker_sees_each_planted_fault(
    needs_redis, tmp_path, home
):
    storm = Storm(tmp_path, home, SEED)
    evidence = await storm.run(rounds=1)
    assert check(evidence) == []
    assert [check(aftermath) for aftermath in storm.aftermaths] == [[], []]
    assert set(storm.faults) == {*FAULTS, *LOSSES}
    for plant, kind in PLANTS:
        spoilt = copy.deepcopy(evidence)
        plant(spoilt)
        assert kind in {found for found, _ in check(spoilt)}, plant.__name__


async def test_the_checker_catches_a_redis_that_comes_back_without_its_last_writes(
    start_server, redis, home, tmp_path
):
    node = start_server(redis=redis)
    async with Link([node.port], Random(SEED)) as link:
        players = [Player(name, link, home, Random(name)) for name in ("Ana", "Bob")]
        diaries = {player.name: player.diary for player in players}
        async with players[0].client, players[1].client:
            earlier = shutil.copytree(redis.folder, tmp_path / "earlier")
            await friendly_races(players, Random(SEED), iter([True, False]).__next__)
    assert check(await gather_evidence(redis, diaries)) == []
    node.kill()
    redis.kill()
    shutil.copytree(earlier, redis.folder, dirs_exist_ok=True)
    redis.start()
    assert {kind for kind, _ in check(await gather_evidence(redis, diaries))} == {"lost"}


@pytest.mark.timeout(3600)
@pytest.mark.parametrize(
    "rounds", [pytest.param(3, marks=pytest.mark.ci_only), pytest.param(25, marks=pytest.mark.soak)]
)
async def test_a_longer_storm_breaks_no_promise(rounds, needs_redis, tmp_path, home, capsys):
    storm = Storm(tmp_path, home, SEED)
    evidence = await storm.run(rounds=rounds)
    with capsys.disabled():
        print(f"\nseed {SEED}: {storm.faults.total()} faults, {figures(evidence)}")
        print(f"every node was healthy at most {max(storm.recoveries):.1f} s after Redis was back")
    assert check(evidence) == []
    assert [finding for aftermath in storm.aftermaths for finding in check(aftermath)] == []
    assert storm.faults.total() >= 8 * rounds
