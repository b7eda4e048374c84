"""The rules against PySolFC's own results, which also vouches for the digests in test_digests.py."""

import pytest

from tests.support.oracle import oracle_lines
from tests.unit.server.rules.digests import NUMBERS, digest, recorded
from thieves_protocol.records import Record
from thieves_server.rules.games import GAMES
from thieves_server.rules.records import numbered_deal, verify


@pytest.mark.parametrize("game", GAMES)
def test_numbered_deals_are_pysolfcs(game):
    for line in oracle_lines("deals", game):
        assert numbered_deal(GAMES[game], int(line["number"])) == line


@pytest.mark.parametrize("game", GAMES)
def test_the_digest_of_the_deals_is_that_of_pysolfcs(game):
    lines = {int(line["number"]): line for line in oracle_lines("deals", game)}
    assert digest([lines[number] for number in NUMBERS]) == recorded()[game]["deals"]


@pytest.mark.parametrize("game", GAMES)
def test_legal_moves_are_pysolfcs(game):
    for walk in oracle_lines("walks", game):
        moves = [step["play"] for step in walk["steps"]]
        seen = verify(Record(game=game, number=walk["number"], take_back=True, moves=moves), trace=True)
        assert seen["ok"]
        for step, legal in zip(walk["steps"], seen["legal"], strict=True):
            assert step["legal"] in (None, legal)
        seen["foundations"] = seen["home"]
        assert {key: seen[key] for key in walk["final"]} == walk["final"]


def test_winning_lines_win():
    for win in oracle_lines("wins"):
        seen = verify(
            Record(game=win["game"], columns=win["columns"], stock=win["stock"], moves=win["moves"])
        )
        assert (seen["ok"], seen["home"]) == (True, 104)
