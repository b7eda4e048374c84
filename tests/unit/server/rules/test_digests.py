"""The rules still give the results that they gave when they agreed with PySolFC (test_oracle.py)."""

import pytest

from tests.unit.server.rules.digests import deals, digest, recorded, walks
from thieves_server.rules.games import GAMES


def test_no_game_is_missing_or_lacks_digests():
    assert recorded().keys() == GAMES.keys()


@pytest.mark.parametrize("name", GAMES)
def test_numbered_deals_are_unchanged(name):
    assert digest(deals(name)) == recorded()[name]["deals"]


@pytest.mark.parametrize("name", GAMES)
def test_legal_moves_are_unchanged(name):
    game, steps = GAMES[name], walks(name)
    assert digest(steps) == recorded()[name]["legal moves"]
    # A digest guards only the kinds of move that the walks come across.
    offered = {move for _, legal in steps for move in legal}
    assert {move[0] for move in offered} >= set("cdfw")
    assert any("*" in move for move in offered) == game.runs
    assert ("redeal" in offered) == (game.passes > 1)
