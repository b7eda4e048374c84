import json
from pathlib import Path

import pytest


@pytest.fixture
def club(release, home):
    """Runs club.py with the release's client, whose identity files go in `home`."""

    def run(action, server):
        printed = release.run(Path(__file__).with_name("club.py"), action, server.place)
        return json.loads(printed) if printed else None

    return run
