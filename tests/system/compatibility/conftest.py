import json
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def club(release, home):
    """Runs club.py, whose identity files go in `home`: with the release's client, or with today's."""

    def run(action, server, today=False):
        words = [*([sys.executable] if today else release.python), Path(__file__).with_name("club.py")]
        printed = subprocess.run([*words, action, server.place], stdout=subprocess.PIPE, check=True).stdout
        return json.loads(printed) if printed else None

    return run
