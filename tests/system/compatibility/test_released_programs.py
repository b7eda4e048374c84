"""Programs that were written for the first release work with the present server."""

import re
from importlib import import_module

import pytest

from tests.support.races import Script
from tests.support.release import Release
from tests.support.servers import Server


@pytest.mark.ci_only
def test_the_released_python_client_queues_races_watches_lists_and_holds_an_event(club, server):
    club("make", server)
    seen = club("read", server)
    assert "forty-thieves" in seen["games"]
    assert seen["public"] == [seen["race"]["race"]]
    assert [(row["name"], row["races"]) for row in seen["leaderboard"]["ratings"]] == [("Ana", 1), ("Bob", 1)]
    assert sorted(len(replay["records"]) for replay in seen["replays"].values()) == [2, 2, 4]
    assert (seen["event"]["phase"], seen["report"]["standings"]["rows"][0]["name"]) == ("break", "Ana")
    assert any("Welcome" in line["text"] for line in seen["log"]["lines"])
    assert [line["text"] for line in seen["chat"]] == ["tea first"]


@pytest.mark.ci_only
def test_the_released_example_bot_races_to_a_result(release, start_server, home):
    server = start_server("--bot-pace", "0")
    example = re.search(
        r"```python\n(.*?)```", (release.source / "docs/scripting.md").read_text(), re.DOTALL
    )[1]
    # As it stands, the example would start the release's own server.
    assert example.count("Client(name=") == 1
    printed = release.run("-c", example.replace("Client(name=", f"Client({server.place!r}, name="))
    assert set(re.findall(r"^[12] (.+) \d+$", printed, re.MULTILINE)) == {"Greedy", "Easy (bot)"}


@pytest.mark.ci_only
def test_a_script_finds_each_released_message_in_the_module_that_had_it(tmp_path):
    folder = Release(tmp_path, format=2).source / "protocol/thieves_protocol/messages"
    released = [
        (path.stem, name)
        for path in folder.glob("[a-z]*.py")
        for name in re.findall(r"^class (\w+)", path.read_text(), re.MULTILINE)
    ]
    assert ("evenings", "EnterEvent") in released
    assert [
        it for it in released if not hasattr(import_module(f"thieves_protocol.messages.{it[0]}"), it[1])
    ] == []


@pytest.mark.ci_only
async def test_a_race_in_json_lines(release, home, tmp_path):
    client = release.client
    with Server(tmp_path / "server") as server:
        terms = "--server", server.place, "--deal", "1", "--countdown", "0"
        async with Script("race", *terms, "--name", "Ana", command=client) as ana:
            invite = await ana.next("invite")
            async with (
                Script("join", invite["join"], "--name", "Bob", command=client) as bob,
                Script("watch", invite["watch"], "--name", "Viv", command=client) as viv,
            ):
                for player in (ana, bob):
                    await player.next("seated")
                    player.say("ready")
                await ana.next("board")
                ana.say("c1>f")
                await ana.next("refused", code="illegal")
                ana.say("c8>c4", "c8>f", "say good luck")
                await viv.next("board", player="Ana", home=1)
                await bob.next("chat", name="Ana", text="good luck")
                ana.say("done")
                bob.say("forfeit")
                for script in (ana, bob, viv):
                    places = (await script.next("result", number="1"))["places"]
                    assert [(p["name"], p["home"], p["status"]) for p in places] == [
                        ("Ana", 1, "done"),
                        ("Bob", 0, "forfeit"),
                    ]
                    assert await script.end() == 0
