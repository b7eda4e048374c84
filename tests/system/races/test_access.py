"""Identities, private servers and the opening handshake."""

import os
import re
import subprocess

import msgpack
import pytest
from websockets.asyncio.client import connect as open_socket

from tests.support.races import accept, racing, refusal
from tests.support.servers import SERVER, Server, redis_in_ci_only
from thieves_protocol import codec
from thieves_protocol.invites import parse_invite
from thieves_protocol.messages.base import Refused
from thieves_protocol.messages.lobby import GetLeaderboard, GetProfile, ListRaces, Queue
from thieves_protocol.messages.race import Resume, Watch
from thieves_protocol.messages.session import Greeting, Hello, Moderate, MoveIdentity, SignIn


async def exchange(socket, frame):
    await socket.send(frame if isinstance(frame, bytes | str) else codec.encode(frame))
    return codec.decode_reply(await socket.recv())


def raw(server):
    return open_socket(f"ws://{server.place}/", proxy=None)


async def test_a_newer_client_is_told_so(server):
    async with raw(server) as socket:
        assert "newer than the server" in (await exchange(socket, Hello(codec.VERSION + 1))).reason


async def test_malformed_frames_get_an_error_and_harm_no_race(server, connect):
    ana, _ = await racing(connect, server)
    odd = [{"type": "nothing"}, {"type": "hello", "version": "one"}, [1], {"id": 1}]
    async with raw(server) as socket:
        for frame in (b"", b"\xc1", "text", b"\x91" * 5000, *map(msgpack.packb, odd)):
            assert isinstance(await exchange(socket, frame), Refused)
        greeting = await exchange(socket, msgpack.packb({"type": "hello", "version": 1, "new": "field"}))
        assert isinstance(greeting, Greeting)
    assert (await ana.play("draw")).moves == 1


async def test_an_identity_moves_once_with_its_seat(start_server, either_store, connect, tmp_path):
    server = start_server(redis=either_store)
    ana, _ = await racing(connect, server)
    invite = ana.invite((await ana.send(MoveIdentity())).code)
    moved = await connect(None, None, invite=invite, home=tmp_path / "laptop")
    await moved.send(Resume(ana.state.race.race))
    assert (moved.welcome.name, (await moved.play("draw")).seat) == ("Ana", 0)
    assert (await refusal(connect(None, None, invite=invite, home=tmp_path / "third"))).code == "bad-invite"
    assert (await refusal(connect(server, "Ana"))).code == "name-taken"


@pytest.fixture
def private(start_server, either_store):
    server = start_server("--private", redis=either_store)
    server.printed = server.invites
    return server


async def test_a_private_server_tells_outsiders_nothing(private, connect, tmp_path):
    for name in ("Ana", "Bob"):
        await connect(None, name, invite=private.printed["player"])
    ana, _ = await racing(connect, private, public=True)
    race = ana.state.race
    async with raw(private) as socket:
        await exchange(socket, Hello(1))
        for code in (b"", race.join):
            taken, free = [await exchange(socket, SignIn(name, b"s" * 32, code)) for name in ("Bob", "Zed")]
            assert (taken, taken.code) == (free, "private")
        assert (await exchange(socket, SignIn("Zed", b"s" * 32, bytes(8)))).code == "bad-invite"
        for request in (
            ListRaces(),
            GetProfile("Ana"),
            GetLeaderboard(),
            Watch(race.watch),
            Watch(race=race.race),
        ):
            assert (await exchange(socket, request)).code == "sign-in"
    viv = await connect(None, "Viv", invite=private.printed["watch"])
    await viv.send(Watch(race=(await viv.send(ListRaces())).races[0].race))
    for attempt in (
        viv.open_race(),
        viv.send(Queue()),
        accept(connect, private, "Viv", ana.invite(race.join)),
    ):
        assert (await refusal(attempt)).code == "not-allowed"


async def test_a_newcomer_takes_a_seat_with_the_servers_invite_and_the_races(private, connect):
    ana = await connect(private.printed["player"], "Ana")
    await ana.open_race()
    bob = await accept(connect, private.printed["player"], "Bob", ana.invite(ana.state.race.join))
    assert bob.state.race.you == 1


@redis_in_ci_only
async def test_invites_reach_no_log_and_can_be_shown_and_rotated(private, connect):
    old = private.printed
    assert all(invite not in private.output + private.log for invite in old.values())
    for name, role in (("Ana", "player"), ("Olga", "organiser")):
        assert (await connect(None, name, invite=old[role])).welcome.role == role
    private.kill()
    private.start()
    assert private.invites == old
    new = dict(re.findall(r"(\w+) invite: +(\S+)", private.command("invites", "--rotate", "all").stdout))
    assert len({parse_invite(invite).code for invite in [*old.values(), *new.values()]}) == 6
    assert (await refusal(connect(None, "Zed", invite=old["player"]))).code == "bad-invite"
    assert [(await connect(private, name)).welcome.role for name in ("Ana", "Olga")] == ["player"] * 2


def test_a_first_start_on_a_terminal_shows_the_invites(tmp_path):
    server = Server(tmp_path)
    screen, terminal = os.openpty()
    words = [*SERVER, "run", "--private", "--port", "0", *server.store_flags]
    with open(screen) as shown, subprocess.Popen(words, stdout=terminal) as process:
        os.close(terminal)
        line = next(line for line in shown if line.startswith("organiser invite"))
        process.terminate()
    assert line.split()[-1] == server.invites["organiser"]


async def test_only_an_organiser_kicks_and_bans(private, connect):
    olga = await connect(None, "Olga", invite=private.printed["organiser"])
    ana = await connect(None, "Ana", invite=private.printed["player"])
    assert (await refusal(ana.send(Moderate("ban", "Olga")))).code == "not-allowed"
    await olga.send(Moderate("kick", "ana"))
    assert (await refusal(ana.until(lambda _: False))).code == "kicked"
    ana = await connect(private, "Ana")
    private.command("ban", "Ana")
    assert (await refusal(ana.until(lambda _: False))).code == "banned"
    assert (await refusal(connect(private, "Ana"))).code == "banned"
    await olga.send(Moderate("unban", "Ana"))
    assert (await connect(private, "Ana")).welcome.role == "player"
