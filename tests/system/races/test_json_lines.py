"""Real client processes in `--json` mode, and the local server that they start."""

import asyncio
import json
import subprocess
import sys

import pytest

from tests.support.races import Script, a_win
from tests.support.servers import CLIENT, Proxy, clean_environment, free_port, is_gone, local_server, wait_for
from thieves_protocol.invites import parse_invite
from thieves_protocol.local import read_note
from thieves_protocol.messages.race import Done, Hurry, Options, Ready


async def test_two_names_on_one_machine_race_to_a_win(home):
    number, moves = a_win()
    async with Script(
        "host", "--name", "Ana", "--game", "40 & 8", "--deal", number, "--countdown", "1s"
    ) as ana:
        invite = await ana.next("invite")
        pasted = f"{invite['join'][:20].upper()}\n{invite['join'][20:]}."
        async with Script("join", pasted, "--name", "Bob") as bob, Script("watch", invite["watch"]) as viv:
            for player in (ana, bob):
                await player.next("seated")
                player.say("ready")
            dealt = await ana.next("board")
            assert (dealt["player"], dealt["moves"], dealt["stock"], dealt["home"]) == ("Ana", 0, 64, 0)
            assert moves[0] in dealt["legal"]
            await viv.next("board", player="Bob")
            ana.say("c9>c1", "say good luck", *moves)
            await ana.next("refused")
            await bob.next("chat", text="good luck")
            for client in (ana, bob, viv):
                places = (await client.next("result"))["places"]
                assert [(p["name"], p["place"], p["home"]) for p in places] == [
                    ("Ana", 1, 104),
                    ("Bob", 2, 0),
                ]
                assert await client.end() == 0
            assert [line["moves"] for line in ana.lines if line["type"] == "board"] == list(
                range(len(moves) + 1)
            )


async def test_a_script_that_outruns_the_rate_limit_is_slowed_and_loses_no_move(home, start_server):
    server = start_server("--max-rate", "4")
    async with Script("race", "--server", server.place, "--players", "1") as ana:
        await ana.next("board")
        ana.say(*["draw"] * 36)
        await ana.next("board", moves=36)
        assert "refused" not in {line["type"] for line in ana.lines}


async def test_the_host_leaves_the_others_race_on_over_tls_and_then_the_server_exits(
    home, tmp_path, monkeypatch
):
    monkeypatch.setenv("THIEVES_LINGER", "1s")
    elsewhere = clean_environment(THIEVES_HOME=str(tmp_path / "friend"))
    async with Script("host", "--lan", "--name", "Ana", "--countdown", "0") as ana:
        invite = (await ana.next("invite"))["join"]
        assert parse_invite(invite).address.trust == "pinned"
        assert len(f"thieves join {invite}") + len("192.168.100.100") - len("127.0.0.1") <= 80
        async with Script("join", invite, "--name", "Bob", env=elsewhere) as bob:
            for player in (ana, bob):
                player.say("ready")
            await ana.next("board")
            ana.say("forfeit")
            assert await ana.end() == 0
            await bob.next("board")
            bob.say("draw")
            await bob.next("board", moves=1)
    server = local_server(home)
    with pytest.raises(TimeoutError):
        await asyncio.to_thread(wait_for, lambda: is_gone(server), 2.5)
    async with Script("join", invite, "--name", "Bob", env=elsewhere) as bob:
        await bob.next("board", moves=1)
        bob.say("done")
        assert (await bob.next("result"))["verified"]
    await asyncio.to_thread(wait_for, lambda: is_gone(server))


async def test_a_killed_local_server_is_started_again_on_the_same_port(home):
    async with Script("host", "--bot", "easy", "--countdown", "0") as ana:
        ana.say("ready")
        await ana.next("board")
        ana.say("draw")
        await ana.next("board", moves=1)
        port = read_note(home / "server").port
        local_server(home).kill()
        ana.say("draw")
        assert (await ana.next("board", moves=2))["stock"] == 62
        assert read_note(home / "server").port == port


async def test_quick_match_takes_an_early_ready_and_an_early_rematch(home, server):
    quick = ("quick", "--server", server.place, "--name")
    async with Script(*quick, "Cy") as cy:
        cy.say("ready")
        await cy.next("queued")
        assert await cy.end() == 0
    async with Script(*quick, "Ana") as ana, Script(*quick, "Bob") as bob:
        for player in (ana, bob):
            player.say("ready")
        await bob.next("board")
        bob.say("draw", "forfeit")
        await bob.next("board", player="Ana")
        ana.say("draw", "done", "rematch")
        result = await ana.next("result")
        assert result["places"][0]["rating_change"] > 0
        assert list(result["par"]) == ["easy", "medium", "hard"]
        await ana.next("seated")
        await bob.next("rematch", step="accept")
        bob.say("decline")
        await ana.next("race", phase="cancelled", note="Bob declined the rematch")


@pytest.mark.parametrize("source", ["file", "pipe"])
@pytest.mark.ci_only
def test_commands_written_up_front_wait_out_the_countdown(home, tmp_path, source):
    script = tmp_path / "moves.txt"
    script.write_text("ready\ndraw\ndraw\n")
    with script.open() as file:
        given = {"stdin": file} if source == "file" else {"input": file.read()}
        words = [*CLIENT, "host", "--bot", "easy", "--countdown", "1s", "--json"]
        done = subprocess.run(words, capture_output=True, text=True, **given)
    lines = map(json.loads, done.stdout.splitlines())
    assert [line["moves"] for line in lines if line["type"] == "board"] == [0, 1, 2]


def test_practice_prints_its_board_though_the_input_ends_before_the_deal_arrives(home, server):
    with Proxy(server.port, latency=0.05) as link:
        for how in (["--deal", "1"], ["--winnable", "--game", "forty-and-eight"]):
            words = [*CLIENT, "solo", "--new", *how, "--server", link.place, "--json"]
            done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, check=True)
            assert [json.loads(line)["type"] for line in done.stdout.splitlines()].count("board") == 1


def test_a_python_without_poll_or_curses_plays_in_json_and_promises_nothing_else(home, server):
    bare = "import select, sys; del select.poll; sys.modules['curses'] = None; import thieves_client.__main__"
    words = [
        sys.executable,
        "-c",
        bare,
        "race",
        "--server",
        server.place,
        "--bot",
        "easy",
        "--countdown",
        "5m",
    ]
    done = subprocess.run([*words, "--json"], input="ready\ndraw\n", capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert '"not-started"' in done.stdout
    complaint = subprocess.run(words, capture_output=True, text=True).stderr
    assert "WSL" in complaint
    assert "--json" not in complaint


async def test_a_script_that_could_wait_is_refused_during_the_countdown(home):
    async with Script("host", "--bot", "easy", "--countdown", "5m") as ana:
        ana.say("ready", "draw")
        assert (await ana.next("refused"))["code"] == "not-started"


@pytest.mark.ci_only
def test_spectators_who_share_a_login_name_take_it_only_to_speak(server, tmp_path):
    def run(folder, command, *more, typed=""):
        words = [*CLIENT, command, "--server", server.place, "--json", *more]
        env = clean_environment(THIEVES_HOME=str(tmp_path / folder), LOGNAME="pi")
        return subprocess.run(words, capture_output=True, text=True, input=typed, env=env)

    assert [run(folder, "watch").returncode for folder in ("one", "two", "two")] == [0, 0, 0]
    assert not list(tmp_path.glob("*/identities/*/*.json"))
    assert [run(folder, "watch", typed="say hi").returncode for folder in ("one", "two", "two")] == [0, 0, 0]
    assert "is taken" in run("two", "watch", "--name", "pi").stderr


@pytest.mark.ci_only
async def test_watch_names_the_featured_race_and_then_its_replay(server, connect, home):
    ana = await connect(server, "Ana")
    await ana.open_race(Options(public=True, bots=("easy",), countdown=0))
    await ana.send(Ready())
    await ana.until(lambda state: state.board)
    async with Script("watch", "--server", server.place) as viv:
        assert (await viv.next("featured"))["race"] == ana.state.race.race
        await ana.send(Done())
        await ana.send(Hurry())
        assert (await viv.next("featured"))["replay"]


def test_a_reader_that_goes_away_ends_the_client_quietly(home):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*CLIENT, "host", "--json"], **pipes) as host:
        host.stdout.readline()
        host.stdout.close()
        assert host.communicate(b"ready\nsay hello\n")[1] == b""


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["join", "nonsense"], "not an invite"),
        (["join", "127.0.0.1/02h6knd34ge43qgt548"], "mistyped or cut short"),
        (["race", "--server", "NOWHERE"], "cannot reach"),
        (["host", "--game", "klondike"], "unknown game"),
        (["host", "--limit", "soon"], "not a time"),
    ],
)
def test_a_failure_is_one_line(home, arguments, words):
    arguments = [word.replace("NOWHERE", f"127.0.0.1:{free_port()}") for word in arguments]
    done = subprocess.run([*CLIENT, *arguments, "--json"], capture_output=True, text=True, input="")
    assert (bool(done.returncode), done.stdout, done.stderr.count("\n")) == (True, "", 1)
    assert words in done.stderr
