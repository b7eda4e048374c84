"""A club's evenings from the command line and in real terminals."""

import asyncio
import json
import re

import pytest

from tests.support.events import all_done, entered, hold, report, seated_in, thieves
from tests.support.races import Script, accept, refusal, score
from tests.support.terminal import Terminal
from thieves_protocol.messages import events as m
from thieves_protocol.messages.club import AddMembers
from thieves_protocol.messages.evenings import EditEvent, EnterEvent
from thieves_protocol.messages.race import Say

# A Tuesday, five days before the clocks go forward in Berlin.
START = "2131-03-20 19:30"


@pytest.fixture
async def club(start_server, connect):
    """Olga's client. `club.invites` are the members', and `club.flags` act as her in a command."""
    server = start_server("--private")
    invite = server.invites["organiser"]
    olga = await connect(server, "Olga", invite=invite)
    listed = await olga.send(AddMembers(["Ana", "Ben"]))
    olga.invites = {it.name: olga.invite(it.code) for it in listed.invites}
    olga.flags, olga.node = ("--server", invite, "--name", "Olga"), server
    return olga


async def sees(terminal, pattern):
    await asyncio.to_thread(terminal.expect, pattern)


@pytest.mark.ci_only
async def test_a_series_and_its_season_by_commands(club, connect, monkeypatch):
    monkeypatch.setenv("TZ", "America/New_York")
    terms = "--members", "--every", "weekly", "--season", "Spring", "--format", "swiss", "--countdown", "0"
    said = await thieves("event", "new", "Club", "--start", START, "--zone", "berlin", *terms, *club.flags)
    assert "Tue 20 Mar 2131, 19:30 CET (Europe/Berlin), which is Tue 20 Mar 14:30 EDT here" in said
    first = re.search(r"the ID (\w+)", said)[1]
    said = await thieves("event", "skip", first, *club.flags)
    assert "Tue 27 Mar 2131, 19:30 CEST" in said
    id = re.search(r"the ID (\w+)", said)[1]
    coming, past = (await thieves("event", "list", "--server", club.invites["Ana"])).splitlines()
    assert "Tue 27 Mar 13:30 EDT; every week; members only; season Spring" in coming
    assert "called off: the organiser is skipping this date" in past
    assert f"the series' next is {id}" in await thieves(
        "event", "edit", first, "--rated", *club.flags, status=1
    )
    assert "rounds to 1" in await thieves("event", "edit", id, "--rounds", "1", "--rated", *club.flags)

    ben = await connect(club.node, "Ben", invite=club.invites["Ben"])
    await ben.send(EnterEvent(id))
    async with Script("event", "enter", "--server", club.invites["Ana"]) as ana:
        assert (await ana.next("entered"))["event"] == id
        ana.say("say good luck")
        await ana.next("chat", name="Ana", text="good luck", room="event")
        await thieves("event", "pair", id, "Ben", "Ana", *club.flags)
        await ana.next("board")
        ana.say("draw", "done")
        await ben.until(lambda state: state.board)
        await score(ben)
        await all_done([ben])
        await ana.next("standings", final=True)
        ana.say("say well played")
        await ben.until(lambda state: len(state.event_chat) == 2)
    assert (await report(ben)).rounds[0].tables == [(0, 1)]

    season = json.loads(await thieves("season", "spring", "--best", "1", "--json", *club.flags))
    assert [(it["place"], it["name"], it["points"]) for it in season["standings"]] == [
        (1, "Ben", 1),
        (2, "Ana", 0),
    ]
    ended = json.loads(await thieves("event", "end", first, "--json", *club.flags))
    assert (ended["phase"], ended["rated"]) == ("over", True)
    assert "no event is open to Ana" in await thieves(
        "event", "enter", "--json", "--server", club.invites["Ana"], status=1
    )


async def test_a_start_is_in_my_own_zone_if_that_has_a_name(server, home, monkeypatch):
    new = "event", "new", "Club", "--start", START, "--server", server.place, "--name", "Org", "--json"
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    assert json.loads(await thieves(*new))["zone"] == "Asia/Tokyo"
    monkeypatch.setenv("TZ", "ABC-3:21")
    assert "time zone has no name" in await thieves(*new, status=1)


async def test_a_name_like_a_listed_one_is_asked_about_except_in_python(server, connect, home):
    organiser = await connect(server, "Org")
    view = await hold(organiser)
    await organiser.send(m.AddEntrants(view.event, ["Cleo Díaz", "Zoë", "Léa"]))
    invite = organiser.invite(view.join)
    complaint = await thieves("join", invite, "--name", "Cleo Diaz", "--json", status=1)
    assert re.search("Cleo Díaz.*--me.*--not-me", complaint)
    async with Script("join", invite, "--name", "Cleo Diaz", "--me") as cleo:
        await cleo.next("entered")
    with Terminal(home, "join", invite, "--name", "Zoe") as zoe:
        await sees(zoe, "Zoë is on this event's list: is that you")
        zoe.press("y")
        await sees(zoe, "Zoë +checked in")
    await accept(connect, server, "Lea", invite)
    rows = {row.name: row.attendance for row in (await report(organiser)).standings.rows}
    assert rows == {"Cleo Díaz": "in", "Zoë": "in", "Léa": "expected", "Lea": "in"}


async def test_a_member_checks_in_from_the_menu_and_the_console_runs_the_evening(
    club, connect, home, tmp_path
):
    view = await hold(club, "swiss", rounds=2)
    await club.send(EditEvent(view.event, start=START, zone="Europe/Berlin", season="Spring"))
    others = await entered(connect, club.node, club, ["Cy", "Dee", "Eli"])
    with (
        Terminal(home, "event", "console", view.event, *club.flags) as console,
        Terminal(tmp_path / "ana", "join", club.invites["Ana"], env={"TZ": "Asia/Tokyo"}) as ana,
    ):
        await sees(ana, "Check in +Wed 21 Mar 03:30 JST: Tuesday Club")
        ana.press("E")
        await sees(ana, "4 checked in. It starts Wed 21 Mar 03:30 JST")
        ana.press("t", "Hello all", "enter")
        await sees(console, "Ana: Hello all")

        # The keys act on the row under the cursor, and the table comes later than the chat's history.
        await sees(console, r"(?s)▸ Cy +checked in.*Ana +checked in.*start round 1")
        console.press("M", "y")
        await sees(console, "Done for Cy")
        assert (await refusal(others[0].send(Say("Hello", event=True)))).code == "muted"
        console.press("N", "Cyril", "enter", "s", "down", "enter", "1", "enter")
        await sees(console, "Rounds +1 ")
        console.press("q")
        await sees(console, "Cyril")
        console.press("A", "enter")
        await sees(console, "kept two entrants apart")
        console.press("h", "enter", "end", "enter")
        await sees(console, "Cyril +plays Ana")
        console.press("n")
        await sees(ana, "STOCK")
        await score((await seated_in(1, club, others))[0])
        ana.press("Q", "y")
        await all_done(others)
        await sees(console, "Cyril wins")
        console.press("T")
        await sees(console, r"(?s)Spring +1 event.* 1 +Cy +1 +1")
    assert (await report(club)).rounds[0].tables == [(0, 3), (1, 2)]


async def test_someone_who_only_watches_is_not_offered_the_chat(club, tmp_path):
    view = await hold(club, "swiss", rounds=2)
    with Terminal(tmp_path / "viv", "watch", club.invite(view.watch), "--name", "Viv") as viv:
        await sees(viv, "Nobody has joined yet")
        viv.press("t")
        await sees(viv, "The key t does nothing here")
