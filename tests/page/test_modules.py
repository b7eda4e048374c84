"""Runs the page's unit tests. By themselves: `node --test tests/page/*.test.js`."""

import subprocess
from pathlib import Path

import pytest

from tests.support.programs import debian_program


@pytest.mark.parametrize("path", sorted(Path(__file__).parent.glob("*.test.js")), ids=lambda path: path.name)
def test_module(path):
    run = subprocess.run([debian_program("node", "nodejs"), "--test", path], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
