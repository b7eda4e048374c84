"""Which name a command acts under, and getting a name back on my own server."""

import json
import shutil

import pytest

from tests.support.events import thieves
from tests.support.races import Script
from thieves_protocol.messages.race import Options


def names_in(home):
    return {json.loads(path.read_text())["name"] for path in home.glob("identities/*/*.json")}


@pytest.mark.ci_only
async def test_commands_about_an_event_act_as_the_name_that_i_have_in_it(home, server):
    at = "--server", server.place
    first = json.loads(await thieves("event", "new", "Monday", "--name", "Olga", *at, "--json"))
    second = json.loads(await thieves("event", "new", "Tuesday", "--name", "Max", *at, "--json"))
    (home / "settings.toml").write_text('name = "Usual"')
    for event, name in ((first, "Olga"), (second, "Max")):
        for word in (event["event"], event["organise"]):
            assert await thieves("event", "announce", word, "Tea", *at) == f"{name} announced: Tea\n"
    for naming in (["--name", "Bob"], []):
        async with Script("join", first["join"], *naming) as player:
            await player.next("entered")
    standings = await thieves("event", "standings", first["event"], *at)
    assert standings.splitlines()[1:] == ["Bob (checked in)"]
    assert await thieves("event", "pause", first["event"], *at) == "Olga paused the event\n"
    assert names_in(home) == {"Olga", "Max", "Bob"}


async def test_an_event_from_before_names_were_noted_is_run_under_my_only_name(home, server):
    at = "--server", server.place
    event = json.loads(await thieves("event", "new", "Monday", "--name", "Olga", *at, "--json"))["event"]
    shutil.rmtree(home / "events")
    assert "Monday" in await thieves("event", "list", *at)
    assert await thieves("event", "announce", event, "Tea", *at) == "Olga announced: Tea\n"


async def test_an_events_help_gives_its_own_number_of_players():
    words = await thieves("event", "new", "--help")
    assert "512" in words
    assert "2 to 16" not in words


async def test_a_private_server_that_refuses_a_races_invite_says_whom_to_ask(start_server, connect):
    server = start_server("--private")
    ana = await connect(server, "Ana", invite=server.invites["player"])
    await ana.open_race()
    assert "ask Ana" in await thieves(
        "join", ana.invite(ana.state.race.join), "--name", "Bob", "--json", status=1
    )


async def test_i_can_correct_my_name(server):
    at = "--server", server.place
    assert await thieves("rename", "Ana", "Li", "--name", "Anq", *at) == "You are now Ana Li.\n"
    assert "(this one)" in await thieves("devices", "--name", "Ana Li", *at)


async def test_a_full_race_takes_no_name_and_offers_to_be_watched(home, server, connect, tmp_path):
    ana = await connect(server, "Ana", home=tmp_path / "ana")
    await ana.open_race(Options(players=2, bots=("easy",)))
    words = await thieves("join", ana.invite(ana.state.race.join), "--name", "Late", "--json", status=1)
    assert ("is full" in words, "thieves watch" in words, names_in(home)) == (True, True, set())
