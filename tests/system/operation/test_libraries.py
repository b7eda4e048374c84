"""What has differed between versions of libraries. `.ci/versions` runs this on the lowest and newest."""

import asyncio
import socket
import subprocess

import pytest

from tests.support.races import Script
from tests.support.servers import CLIENT, SERVER, Server
from thieves_server.domain.careers import Skill, _rate


@pytest.mark.parametrize("program", [CLIENT, SERVER], ids=["thieves", "thieves-server"])
def test_a_command_gives_help_and_refuses_in_one_line(program, home):
    helped, refused = (subprocess.run([*program, it], capture_output=True) for it in ("--help", "--hlep"))
    assert (helped.returncode, b"Usage:" in helped.stdout, helped.stderr) == (0, True, b"")
    assert (refused.returncode > 0, len(refused.stderr.splitlines())) == (True, 1)


def test_a_tie_between_equals_moves_no_rating():
    assert [skill.mu for skill in _rate([Skill(), Skill()], [1, 1])] == [pytest.approx(Skill().mu)] * 2


def test_health_checks_are_answered_as_balancers_send_them(server):
    for method in ("GET", "HEAD", "OPTIONS"):
        for rest in ("HTTP/1.0", "HTTP/1.1\r\nHost: node"):
            with socket.create_connection(("127.0.0.1", server.port)) as link, link.makefile("rb") as answer:
                link.sendall(f"{method} /healthz {rest}\r\n\r\n".encode())
                link.shutdown(socket.SHUT_WR)
                head, _, body = answer.read().partition(b"\r\n\r\n")
            assert (head[:12], body) == (b"HTTP/1.1 200", b"" if method == "HEAD" else b"ok\n")


def test_metrics_are_written(server):
    assert server.metric("store_up") == 1


async def test_a_race_over_tls(start_server, either_store, home):
    server = await asyncio.to_thread(start_server, "--pinned", redis=either_store)
    async with Script("race", "--server", server.place, "--name", "Ana", "--countdown", "0") as ana:
        invite = await ana.next("invite")
        async with Script("join", invite["join"], "--name", "Bob") as bob:
            for player in (ana, bob):
                player.say("ready")
            for player in (ana, bob):
                await player.next("board")
                player.say("draw", "done")
            assert (await ana.next("result"))["verified"]
    assert server.command("backup", home / "backup").returncode == 0


def test_a_server_that_was_started_with_no_standard_input_stops_cleanly(tmp_path):
    with Server(tmp_path, command=["sh", "-c", 'exec "$@" <&-', "sh", *SERVER]) as server:
        assert server.terminate() == 0
