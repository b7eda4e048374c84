"""Challenges, daily races, leagues and ghosts, through real client processes."""

import asyncio
import json
import os
import time

import pytest

from tests.support.events import thieves
from tests.support.races import Script
from tests.support.servers import server_ahead_by

QUICK = "--countdown", "0"


def kinds(script):
    return [line["type"] for line in script.lines]


async def play(script, cards=0):
    """One whole attempt, with up to this many cards home. Returns the `result` that follows it."""
    script.say("ready")
    board = await script.next("board")
    while board["home"] < cards and (moves := [m for m in board["legal"] if m.endswith(">f") or m == "draw"]):
        script.say(max(moves, key=lambda move: move != "draw"))
        board = await script.next("board")
    script.say("done")
    return await script.next("result")


def places(result):
    return [(place["name"], place["place"], place["home"]) for place in result["places"]]


@pytest.mark.ci_only
async def test_a_challenge_is_played_apart_and_checked_after_both_ends_have_restarted(
    start_server, either_store, home, tmp_path
):
    node = start_server(redis=either_store)
    async with Script("challenge", *QUICK, "--server", node.place, "--name", "Ana") as ana:
        invite = await ana.next("invite")
        await ana.next("seated")
        assert "board" not in kinds(ana)
        first = await play(ana, 1)
        assert (first["final"], places(first)) == (False, [("Ana", 1, 1)])
        assert not {"seed", "verified"} & first.keys()
        assert await ana.end() == 0
    node.terminate()
    node.start()
    other = start_server(redis=either_store, folder="other") if either_store else node
    elsewhere = {"env": os.environ | {"THIEVES_HOME": str(tmp_path / "elsewhere")}}

    async with (
        Script(
            "watch",
            invite["watch"],
            "--name",
            "Viv",
            env=os.environ | {"THIEVES_HOME": str(tmp_path / "viv")},
        ) as viv,
        Script("join", invite["link"], "--server", other.place, "--name", "Bo", **elsewhere) as bo,
    ):
        assert all("home" not in player for player in (await viv.next("window"))["players"])
        await bo.next("seated")
        assert "home" not in json.dumps(bo.lines)
        last = await play(bo)
        assert (last["final"], last["verified"], places(last)) == (True, True, [("Ana", 1, 1), ("Bo", 2, 0)])
        ghosts = [
            it for line in bo.lines if line["type"] == "progress" for it in line["players"] if it.get("ghost")
        ]
        assert {it["name"] for it in ghosts} == {"Ana (ghost)"}
        # Viv saw no card, so nothing is claimed of the deal on her behalf.
        assert await viv.next("result") | {"par": last["par"]} == last | {"verified": None}
        assert not {"board", "progress"} & set(kinds(viv))

    async with Script("join", invite["join"], "--name", "Ana") as ana:
        assert await ana.next("result") == last
        ana.say("ready")
        assert "one attempt" in (await ana.next("refused"))["reason"]
        ana.say("rematch")
        assert (await ana.next("invite"))["join"] != invite["join"]
        await ana.next("seated")


async def test_a_deal_that_differs_from_the_cards_seen_earlier_is_not_verified(server, home):
    async with Script("challenge", *QUICK, "--server", server.place, "--name", "Ana") as ana:
        invite = await ana.next("invite")
        await play(ana)
        ana.say("close")
        assert (await ana.next("result"))["verified"] is True
    (seen,) = (home / "attempts").iterdir()
    seen.write_text(seen.read_text() + "\ncard 103 1;\ncard 103 2;")
    async with Script("join", invite["join"], "--name", "Ana") as ana:
        assert (await ana.next("result"))["verified"] is False


@pytest.mark.ci_only
async def test_an_attempt_goes_on_through_a_restart_and_whoever_never_begins_is_absent(
    start_server, home, tmp_path
):
    server = start_server(command=server_ahead_by(ahead := tmp_path / "ahead"))
    async with Script(
        "challenge", *QUICK, "--within", "10m", "--server", server.place, "--name", "Ana"
    ) as ana:
        ana.say("ready", "draw")
        invite = await ana.next("invite")
        async with Script("join", invite["join"], "--name", "Bo") as bo:
            await bo.next("seated")
            closes_at = (await bo.next("window"))["closes_at"]
        await ana.next("board", moves=1)
        # No further than the close: one that is long overdue is taken for an outage, and put off.
        ahead.write_text(str(closes_at - time.time()))
        await ana.next("window", phase="closing")
        await asyncio.to_thread(server.terminate)
        await asyncio.to_thread(server.start)
        await ana.next("board", moves=1)
        ana.say("draw", "done")
        result = await ana.next("result")
        assert (result["final"], result["verified"]) == (True, True)
        assert [(it["name"], it["status"]) for it in result["places"]] == [("Ana", "done"), ("Bo", "absent")]
        assert kinds(ana).count("seated") == 1


async def test_the_daily_race_from_a_closed_pipe_and_again(server, home):
    daily = "daily", "--game", "forty-and-eight", "--server", server.place, "--name", "Ana"
    async with Script(*daily) as ana:
        ana.say("ready", "draw", "done")
        ana.process.stdin.close()
        result = await ana.next("result")
        assert [kind for kind in kinds(ana) if kind in ("seated", "board")] == ["seated", "board", "board"]
    assert (result["final"], result["streak"], places(result)) == (False, 1, [("Ana", 1, 0)])
    assert "0/104" in result["share"]
    async with Script(*daily, "--day", result["day"]) as again:
        assert await again.next("result") == result
        assert "seated" not in kinds(again)


@pytest.mark.ci_only
async def test_a_league_by_commands_and_json_lines(server, home):
    org = "--server", server.place, "--name", "Org"
    terms = "--window", "2d", "--format", "swiss", "--rounds", "2", "--break", "1s", *QUICK
    invite = json.loads(await thieves("event", "new", "League", *terms, *org, "--json"))
    id = invite["event"]
    async with (
        Script("join", invite["join"], "--name", "Ana") as ana,
        Script("join", invite["join"], "--name", "Bo") as bo,
    ):
        await ana.next("entered")
        await bo.next("entered")
        ana.say("ready")
        assert "no round is open" in (await ana.next("refused"))["reason"]
        await thieves("event", "start", id, *org)
        for round in (1, 2):
            await ana.next("seated")
            opened = await ana.next("window")
            assert (await play(ana, 1))["final"] is False
            if round == 1:
                extended = json.loads(await thieves("event", "extend", id, "1h", *org, "--json"))
                assert extended["closes_at"] - opened["closes_at"] == 3600
                assert "home" not in json.dumps(extended)
                assert (await thieves("event", "waiting", id, *org)).splitlines()[1:] == ["Yet to play: Bo"]
            await bo.next("seated")
            for result in (await play(bo), await ana.next("result")):
                assert (result["final"], result["verified"]) == (True, True)
        final = await ana.next("standings", final=True)
    assert [(row["name"], row["points"]) for row in final["standings"]] == [("Ana", 2), ("Bo", 0)]


@pytest.mark.ci_only
async def test_a_ghost_is_raced_from_a_file(server, home, tmp_path):
    file, here = tmp_path / "game.jsonl", ("--server", server.place)
    async with Script("solo", "--deal", "1", *here) as first:
        board = await first.next("board")
        while not (homing := [move for move in board["legal"] if move.endswith(">f")]):
            first.say("draw")
            board = await first.next("board")
        first.say(homing[0], "done")
        await thieves("replay", (await first.next("result"))["race"], "--save", file, *here)
    async with Script("solo", "--ghost", file, *here) as again:
        assert (await again.next("board"))["columns"] == first.lines[kinds(first).index("board")]["columns"]
        again.say("done")
        result = await again.next("result")
    assert [(it["home"], it.get("ghost")) for it in result["places"]] == [(1, True), (0, None)]
    assert "no game by" in await thieves("solo", "--ghost", file, "--ghost-of", "Zed", *here, status=1)
