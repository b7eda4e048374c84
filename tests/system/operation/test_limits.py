"""Each limit in docs/host/limits.md is refused with a reason, on a node with little memory and time."""

import asyncio
import contextlib
import json
import resource
import subprocess

import msgpack
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support.races import racing, refusal, seated
from tests.support.servers import CLIENT
from tests.system.operation.tools import eventually, exchange, signed_in, websocket
from thieves_client.connection.dial import Unreachable
from thieves_protocol import codec
from thieves_protocol.errors import Refusal
from thieves_protocol.messages.base import Refused
from thieves_protocol.messages.events import MOST_ENTRANTS, AddEntrants, EventView, OpenEvent
from thieves_protocol.messages.lobby import Trace
from thieves_protocol.messages.race import Cancel, Options, Say
from thieves_protocol.messages.session import Hello, Peek, Ping, Pong, SignIn
from thieves_protocol.text import MAX_CHAT, MAX_NAME
from thieves_server.domain.deal import Deal
from thieves_server.domain.race import commands
from thieves_server.domain.race import facts as f
from thieves_server.domain.race.state import apply


async def test_frames_that_are_too_long_deep_or_wide(start_capped):
    server = start_capped()

    def ping(padding):
        return msgpack.packb({"type": "ping", "padding": padding})

    def nested(depth):
        return ["x" * 100] if depth == 1 else [nested(depth - 1)]

    async with websocket(server) as socket:
        assert isinstance(await exchange(socket, ping(nested(codec.MAX_NESTING - 1))), Pong)
        assert "nests" in (await exchange(socket, ping(nested(codec.MAX_NESTING)))).reason
        assert "limits" in (await exchange(socket, ping([0] * (codec.MAX_REQUEST_ITEMS + 1)))).reason
        # Lists that claim 600 items each, and ones that claim four billion.
        for bomb in (b"\xdc\x02\x58" * 21_000, b"\xdd\xff\xff\xff\xff" * 100):
            assert (await exchange(socket, bomb)).code == "bad-frame"
    async with websocket(server) as socket:
        padding = codec.MAX_REQUEST_BYTES - len(ping(bytes(300))) + 300
        assert isinstance(await exchange(socket, ping(bytes(padding))), Pong)
        with pytest.raises(ConnectionClosed):
            await exchange(socket, ping(bytes(padding + 1)))
        assert socket.close_code == 1009


async def test_names_chat_seats_and_open_races(start_capped, connect):
    server = start_capped("--max-open-races", 3)
    async with websocket(server) as socket:
        await exchange(socket, Hello(codec.VERSION))
        for name in ("n" * (MAX_NAME + 1), "\u0301" * 20_000):
            assert f"at most {MAX_NAME}" in (await exchange(socket, SignIn(name, bytes(32)))).reason
    ana, _ = await seated(connect, server, ("n" * MAX_NAME, "Bob"))
    await ana.send(Say("c" * MAX_CHAT))
    assert f"at most {MAX_CHAT}" in (await refusal(ana.send(Say("c" * (MAX_CHAT + 1))))).reason
    assert (await refusal(asyncio.gather(*(ana.send(Say("hi")) for _ in range(40))))).code == "chatty"
    assert "2 to 16" in (await refusal(ana.open_race(Options(players=17)))).reason
    await ana.open_race()
    await ana.open_race()
    assert "3 races open" in (await refusal(ana.open_race())).reason
    await ana.send(Cancel())
    await eventually(lambda: "race settled" in server.log)
    await ana.open_race()


async def test_entrants_and_the_size_of_a_roster(start_capped, connect, tmp_path):
    ana = await connect(start_capped(), "Ana")
    too_many = OpenEvent("League", Options(players=MOST_ENTRANTS + 1))
    assert f"2 to {MOST_ENTRANTS} entrants" in (await refusal(ana.send(too_many))).reason
    await ana.send(OpenEvent("League", Options(players=MOST_ENTRANTS)))
    event = ana.state.latest(EventView).event
    longest = [f"{number:\U0001f0a1>{MAX_NAME // 2}}" for number in range(MOST_ENTRANTS)]
    assert len((await ana.send(AddEntrants(event, longest))).passes) == MOST_ENTRANTS
    assert (await refusal(ana.send(AddEntrants(event, ["One more"])))).code == "full"

    def little_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (256 * 1024 * 1024,) * 2)

    with (tmp_path / "roster.csv").open("wb") as roster:
        roster.truncate(1024**3)
    check = [*CLIENT, "event", "roster", "--check", roster.name]
    done = subprocess.run(check, capture_output=True, text=True, preexec_fn=little_memory, timeout=60)
    assert (done.returncode, done.stderr.count("\n"), "1,024 KiB" in done.stderr) == (1, 1, True), done


def test_moves_for_a_seat():
    setup = f.Setup(
        id="race", options=f.Terms(players=1, countdown=0), date=0, occupants=(f.Occupant("ana", "Ana"),)
    )
    race = apply(apply(None, f.Opened(setup, Deal(number="1")), 0), f.Began(), 0)
    for step in range(commands.MOST_MOVES):
        race = apply(race, commands.play(race, 0, "undo" if step % 2 else "draw", step, False, 0), 0)
    with pytest.raises(Refusal, match="at most 20,000 moves"):
        commands.play(race, 0, "draw", commands.MOST_MOVES, False, 0)
    assert commands.end(race, 0, "done", 0)


async def test_too_many_messages_are_refused_until_the_sender_slows_down(start_capped):
    server = start_capped("--max-rate", 20)
    async with signed_in(server, "Ana") as socket:
        answers = [await exchange(socket, Ping())]
        while isinstance(answers[-1], Pong):
            assert len(answers) < 5000
            answers.append(await exchange(socket, Ping()))
        assert (len(answers) > 300, answers[-1].reason) == (True, "slow down: at most 20 a second")
        while isinstance(await exchange(socket, Ping()), Refused):
            await asyncio.sleep(0.1)


async def test_a_long_record_counts_as_many_messages(start_capped, connect):
    ana = await connect(start_capped("--max-rate", 1), "Ana")
    padded = Trace(json.dumps({"game": "forty-thieves", "number": 1, "moves": ["draw"]}) + " " * 60_000)
    assert len((await ana.send(padded)).boards) == 2
    assert (await refusal(ana.send(padded))).code == "too-fast"


async def test_by_default_a_club_shares_one_address(start_capped):
    server = start_capped()
    async with contextlib.AsyncExitStack() as stack:
        await asyncio.gather(*(stack.enter_async_context(signed_in(server, f"P{n}")) for n in range(120)))
        assert server.metric("connections") == 120


async def test_connections_for_an_address_and_in_all(start_capped, connect):
    server = start_capped("--max-per-address", 3, "--max-connections", 5, "--trusted-proxy", "127.0.0.1")

    async def arrive(address, count):
        tries = [websocket(server, address).__aenter__() for _ in range(count)]
        outcomes = await asyncio.gather(*tries, return_exceptions=True)
        turned_away = [o.response.status_code for o in outcomes if isinstance(o, InvalidStatus)]
        return [o for o in outcomes if not isinstance(o, Exception)], turned_away

    ours, turned_away = await arrive(None, 10)
    assert turned_away == [429] * 7
    with pytest.raises(Unreachable, match="too many connections from your address: at most 3"):
        await connect(server, "Ana")
    theirs, turned_away = await arrive("192.0.2.1", 3)
    assert turned_away == [503]
    with pytest.raises(Unreachable, match="the server is full"):
        await connect(server, "Ana")
    await asyncio.gather(*(socket.close() for socket in ours + theirs))
    await eventually(lambda: server.metric("connections") == 0)
    await racing(connect, server)


async def test_guessing_invites_is_stopped_for_that_address_alone(start_capped, connect):
    server = start_capped("--trusted-proxy", "127.0.0.1")
    (ana,) = await seated(connect, server, ("Ana",), players=2)
    codes = []
    while "too-fast" not in codes:
        assert len(codes) < 200
        # A new connection, and a new address in one IPv6 network, earn no new guesses.
        async with websocket(server, f"2001:db8::{len(codes):x}") as socket:
            await exchange(socket, Hello(codec.VERSION))
            for guess in (Peek(b"guessing"), SignIn("Eve", bytes(32), b"guessing")) * 5:
                codes.append((await exchange(socket, guess)).code)
    assert codes[:30] == ["bad-invite"] * 30
    async with websocket(server, "192.0.2.1") as socket:
        await exchange(socket, Hello(codec.VERSION))
        assert (await exchange(socket, Peek(ana.state.race.join))).opens == "race"
