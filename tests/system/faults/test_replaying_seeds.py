import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.ci_only
def test_a_simulated_seed_with_rollbacks_passes_and_replays_exactly_in_another_process():
    def run(seed, hash_seed):
        return subprocess.run(
            [sys.executable, "-m", "tests.simulation", str(seed), "--faults", "56"],
            cwd=Path(__file__).parents[3],
            env=os.environ | {"PYTHONHASHSEED": hash_seed},
            capture_output=True,
            text=True,
        )

    first, again = run(3, "1"), run(3, "2")
    assert first.returncode == 0, first.stdout + first.stderr
    assert "digest" in first.stdout
    assert again.stdout == first.stdout
