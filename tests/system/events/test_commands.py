"""Events from the command line, in JSON lines and in real terminals."""

import asyncio
import csv
import io
import json
import subprocess

import pytest

from tests.support.events import all_done, do, entered, hold, seated_in, standings_after, thieves
from tests.support.races import Script, refusal, score
from tests.support.servers import SERVER, is_gone, local_server, wait_for
from tests.support.terminal import Terminal
from thieves_client.client import Client
from thieves_protocol.invites import parse_invite
from thieves_protocol.messages.session import Ping


@pytest.mark.ci_only
async def test_an_evening_by_commands_and_json_lines(server, home, tmp_path):
    org = "--server", server.place, "--name", "Org"
    terms = "--format", "swiss", "--rounds", "2", "--break", "1s", "--countdown", "0", "--no-winnable"
    invite = json.loads(await thieves("event", "new", "Tuesday", *terms, *org, "--json"))
    id, roster = invite["event"], tmp_path / "roster.csv"
    assert "nobody is checked in" in await thieves("event", "start", id, *org, status=1)
    roster.write_text("Club;Name\nLeeds;=1+1\nYork;Zoë\n", encoding="utf-16")
    assert await thieves("event", "roster", "--check", roster) == "=1+1\nZoë\n"
    passes = [line.split()[-1] for line in (await thieves("event", "roster", id, roster, *org)).splitlines()]

    async with (
        Script("join", passes[0]) as one,
        Script("join", passes[1]) as two,
        Script("join", invite["join"], "--name", "Cy") as three,
        Script("watch", invite["watch"], "--standings", "--name", "Viv") as projector,
    ):
        for player in (one, two, three):
            await player.next("entered")
        await projector.next("event")
        assert await thieves("event", "start", id, *org) == "Org started round 1\n"
        for round, playing in ((1, (one, two)), (2, (one, three))):
            for player in playing:
                await player.next("board")
                player.say("ready", "draw", "done")
            standings = await projector.next("standings")
            assert (standings["round"], standings["final"]) == (round, round == 2)
            await one.next("standings")
        assert (await three.next("standings", final=True)) == standings
        assert not {"refused", "seated"} & {line["type"] for line in one.lines + three.lines}
        assert "board" not in {line["type"] for line in projector.lines}

    export = json.loads(await thieves("event", "export", id, "--json", *org))
    assert export["standings"] == standings["standings"]
    tables = [[table["players"] for table in round] for round in export["rounds"]]
    assert tables == [[["=1+1", "Zoë"], ["Cy"]], [["Cy", "=1+1"], ["Zoë"]]]
    records = [
        record for deal in export["deals"] for record in deal["replays"] if record["seed"] == deal["seed"]
    ]
    lines = "\n".join(map(json.dumps, records))
    verified = subprocess.run(
        [*SERVER, "verify", "-"], input=lines, capture_output=True, text=True, check=True
    )
    assert [json.loads(line)["ok"] for line in verified.stdout.splitlines()] == [True] * 4

    page = await thieves("event", "export", id, "--html", *org)
    assert page.startswith("<!doctype html>")
    assert page.count("<bdi>Zoë</bdi></span></th>") == 2

    sheet = await thieves("event", "export", invite["watch"], "--csv", "--name", "Viv")
    rows = {row["Name"]: row for row in csv.DictReader(io.StringIO(sheet.removeprefix("\ufeff")))}
    assert (rows["'=1+1"]["Points"], rows["Cy"]["Round 2 opponent"]) == ("1", "'=1+1")


async def test_a_local_server_stays_for_an_event_until_it_is_finished(home, tmp_path, monkeypatch):
    monkeypatch.setenv("THIEVES_LINGER", "1s")
    invite = json.loads(await thieves("event", "new", "Tuesday", "--lan", "--json"))
    assert parse_invite(invite["join"]).address.trust == "pinned"
    held = local_server(home)
    # One that is left later and has no event shows that the first has had the time to leave too.
    async with Client(home=tmp_path / "idle") as client:
        await client.send(Ping())
        idle = local_server(tmp_path / "idle")
    await asyncio.to_thread(wait_for, lambda: is_gone(idle))
    assert not is_gone(held)
    await thieves("event", "finish", invite["event"])
    await asyncio.to_thread(wait_for, lambda: is_gone(held))


async def test_a_private_servers_organiser_bans_from_the_client(start_server, connect):
    server = start_server("--private")
    invites = server.invites
    ana = await connect(server, "Ana", invite=invites["player"])
    complaint = await thieves("admin", "ban", "Ana", "--server", invites["player"], "--name", "Bob", status=1)
    assert "organiser invite" in complaint
    await ana.send(Ping())
    await thieves("admin", "ban", "Ana", "--server", invites["organiser"], "--name", "Org")
    assert (await refusal(ana.until(lambda _: False))).code == "banned"


async def test_the_console_runs_a_round_and_the_projector_follows(server, connect, home):
    organiser = await connect(server, "Org")
    view = await hold(organiser, "swiss", rounds=2)
    players = await entered(connect, server, organiser, ["Ana", "Bob", "Cy"])

    async def sees(terminal, pattern):
        await asyncio.to_thread(terminal.expect, pattern)

    with (
        Terminal(home, "event", "console", view.event, "--server", server.place, "--name", "Org") as console,
        Terminal(home, "watch", organiser.invite(view.watch), "--standings", "--name", "Org") as projector,
        Terminal(home, "join", organiser.invite(view.join), "--name", "Dee") as dee,
    ):
        await sees(console, r"(?s)4 checked in.*thieves join \S+.*Dee +checked in")
        await sees(projector, "4 checked in")
        assert "Scan to play" not in projector.text
        await sees(console, "start round 1")
        console.press("n")
        await score((await seated_in(1, organiser, players))[0])
        await sees(projector, r"Ana +1 - 0 +Cy")
        await sees(dee, "STOCK")
        # One key pauses and resumes, so what it does depends on what the console itself has heard.
        await sees(console, "p pause")
        console.press("p")
        await sees(dee, "Paused")
        await sees(console, "p resume")
        console.press("p", "a", "Tea next", "enter")
        await sees(projector, "(?s)From Org.*Tea next")
        await sees(dee, "STOCK")
        dee.press("Q", "y")
        await all_done(players)
        await sees(dee, "Result")
        dee.press("q")
        await sees(dee, r"(?s)Round 2 starts when the organiser says.*1  Ana +1 +0 +1")

        await sees(console, "start round 2")
        console.press("enter")
        await sees(console, r"1 +Cy +win +1 +1 +0 +their points")
        console.press("c", "draw", "enter", "Cy's laptop froze", "enter")
        await sees(projector, "corrected round 1, Ana from 1 to 0.5")
        dee.click(*dee.find("Cross-table"))
        await sees(dee, r"Ana +0.5 +D\d\*")
        await do(organiser, "start")
        await sees(dee, "STOCK")
        await sees(projector, "Round 2 is being played")
        console.press("q")
        assert await asyncio.to_thread(console.exit_status) == 0
        assert f"thieves event console {view.event}" in console.text
    assert (await standings_after(organiser, 1)).rows[0].points == 0.5
