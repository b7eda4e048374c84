"""docs/develop/simulation.md says how to replay a seed that fails here."""

import time
from collections import Counter

import pytest

from tests.simulation.checks import Stored
from tests.simulation.games import GAMES
from tests.simulation.simulation import FAULTS, FAULTS_A_SEED, simulate
from tests.simulation.store import SimulatedStore
from thieves_server.domain.window.attempts import Attempt
from thieves_server.eventlog.log import Log


def test_every_game_is_played_through_every_fault_and_nothing_acknowledged_is_lost():
    run = simulate(0, faults=2 * len(FAULTS))
    assert run.findings == []
    assert set(run.faults) == set(FAULTS)
    assert set(run.games) == {game.__name__ for game in GAMES}
    held = Stored(run.memory).states
    played = {held["window"][it.setup.window].plan.kind for it in held["race"].values() if it.setup.window}
    assert played == {"challenge", "daily", "round"}
    assert any(it.rating for it in Stored(run.memory).under("attempt/", Attempt))


def test_it_finds_a_node_that_trusts_positions_and_does_not_notice_a_rollback(monkeypatch):
    """The first release was so. Odd seeds have rollbacks, and most show it; the search ends at the first."""

    async def read_on(log):
        known = log._position
        for position, entry in enumerate(await log._writer.store.read(log.name, known), known + 1):
            log.take(position, entry)
        log._suspect = False
        return True

    monkeypatch.setattr(Log, "_read_on", read_on)
    monkeypatch.setattr(Log, "_read_all", read_on)
    monkeypatch.setattr(SimulatedStore, "_went_back", lambda _: None)
    monkeypatch.setattr(SimulatedStore, "_is_outdated", lambda *_: False)
    findings = (finding for seed in (3, 5, 7) for finding in simulate(seed, faults=56).findings)
    assert any(kind == "disagreement" for kind, _ in findings)


@pytest.mark.timeout(3600)
@pytest.mark.parametrize(
    "count", [pytest.param(800, marks=pytest.mark.ci_only), pytest.param(10_000, marks=pytest.mark.soak)]
)
def test_many_faults_break_no_promise(count, capsys):
    began, faults, games, findings = time.process_time(), Counter(), Counter(), {}
    for seed in range(count // FAULTS_A_SEED):
        run = simulate(seed)
        faults, games = faults + run.faults, games + run.games
        if run.findings:
            findings[seed] = run.findings
    with capsys.disabled():
        print(f"\n{faults.total()} faults in {time.process_time() - began:.0f} s of CPU: {dict(games)}")
    assert findings == {}
    assert faults.total() >= count
