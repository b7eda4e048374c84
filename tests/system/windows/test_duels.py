"""A rated duel on my own clock, by real clients and nodes."""

import json

import pytest

from tests.support.events import thieves
from tests.support.races import Script


@pytest.mark.ci_only
async def test_two_who_are_never_online_together_are_rated_once_across_two_nodes_and_a_kill(
    home, redis, start_server
):
    nodes = [start_server(redis=redis, folder=it) for it in "ab"]

    async def play(name, node, ending):
        async with Script("quick", "--own-clock", "--server", node.place, "--name", name) as script:
            await script.next("seated")
            script.say("ready")
            await script.next("board")
            script.say("draw")
            await script.next("board", moves=1)
            before = json.dumps(script.lines)
            script.say(ending)
            return await script.next("result"), before

    assert (await play("Anastasia", nodes[0], "done"))[0]["final"] is False
    nodes[0].kill()
    result, before = await play("Bob", nodes[1], "forfeit")
    assert (result["final"], "Anastasia" in before) == (True, False)
    assert list(result["par"]) == ["easy", "medium", "hard"]
    nodes[1].kill()
    nodes[0].start()
    won, lost = result["places"]
    assert (won["name"], won["rating"] - won["rating_change"], lost["rating_change"] < 0) == (
        "Anastasia",
        1500,
        True,
    )
    flags = "--json", "--server", nodes[0].place, "--name", "Anastasia"
    leaders = json.loads(await thieves("leaderboard", *flags))["ratings"]
    assert [(it["rating"], it["races"]) for it in leaders] == [(won["rating"], 1), (lost["rating"], 1)]
    (past,) = json.loads(await thieves("history", *flags))["history"]
    assert (past["race"], past["rated"]) == (result["race"], True)
