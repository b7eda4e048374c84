"""Connections that never speak, flood or never read are shed, and a race goes on beside them."""

import asyncio
import contextlib
import resource
import socket as sockets
import sys

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.frames import Frame, Opcode

from tests.support.races import racing
from tests.system.operation.tools import eventually, exchange, hung_up, signed_in, websocket
from thieves_protocol import codec
from thieves_protocol.messages.lobby import ListGames
from thieves_protocol.messages.session import Hello, Ping
from thieves_server.net.accept import SPARE_ARRIVALS


def reasons(server):
    return [event["reason"] for event in server.events() if event["event"] == "connection shed"]


@pytest.mark.ci_only
async def test_those_who_never_speak_or_never_read_are_shed(start_capped, connect):
    """In one test, since each takes seconds of waiting."""
    server, secure = start_capped(), start_capped("--pinned", folder="secure")
    ana, bob = await racing(connect, server)
    mute, halting, before_tls = [
        await asyncio.open_connection("127.0.0.1", s.port) for s in (server, server, secure)
    ]
    halting[1].write(b"GET / HTTP/1.1\r\nHost: 127")
    link = sockets.socket()
    link.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 2048)
    link.connect(("127.0.0.1", server.port))
    async with (
        websocket(server) as silent,
        websocket(server) as nameless,
        signed_in(server, "Deaf", sock=link) as deaf,
    ):
        await exchange(nameless, Hello(codec.VERSION))
        deaf.transport.pause_reading()
        for _ in range(300):
            with contextlib.suppress(ConnectionClosed):
                await deaf.send(codec.encode(ListGames()))
        assert (await ana.play("draw")).moves == 1
        for reader, writer in (mute, halting, before_tls):
            await hung_up(reader)
            writer.close()
        await silent.wait_closed()
        await nameless.wait_closed()
    assert sorted(reasons(server)) == ["never signed in", "never signed in", "not reading"]
    assert (await bob.play("draw")).moves == 1
    assert server.metric("connections") == 2


async def test_floods_of_every_kind_are_shed(start_capped, connect):
    server = start_capped()
    ana, _ = await racing(connect, server)

    def frame(opcode, data=b"", fin=True):
        return Frame(opcode, data, fin).serialize(mask=True)

    floods = {
        "requests": frame(Opcode.BINARY, codec.encode(Ping())) * 6000,
        "junk": frame(Opcode.BINARY, b"\xc1") * 1000,
        "long junk": frame(Opcode.BINARY, bytes(60_000)) * 50,
        "pings": frame(Opcode.PING) * 5000,
        "pongs": frame(Opcode.PONG) * 5000,
        "empty fragments": frame(Opcode.BINARY, fin=False) + frame(Opcode.CONT, fin=False) * 5000,
    }

    async def pour(name, flood):
        async with signed_in(server, name, max_queue=None) as socket:
            socket.transport.write(flood)
            await ana.play("draw")
            await socket.wait_closed()

    await asyncio.gather(*(pour(name, flood) for name, flood in floods.items()))
    assert (reasons(server), ana.state.board.moves) == (["flooding"] * len(floods), len(floods))

    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write(b"GET /healthz HTTP/1.1\r\n" + b"Cookie: %s\r\n" % (b"x" * 8000) * 3 + b"\r\n")
    with contextlib.suppress(ConnectionError), contextlib.closing(writer):
        assert (await reader.read()).startswith(b"HTTP/1.1 431")
    assert server.metric("shed_total") == len(floods)


async def test_silent_connections_make_way_for_a_player_from_the_same_address(start_capped, connect):
    server = start_capped("--max-per-address", 5)
    with contextlib.ExitStack() as stack:
        for _ in range(5 + SPARE_ARRIVALS + 40):
            stack.enter_context(sockets.create_connection(("127.0.0.1", server.port)))
        ana, _ = await racing(connect, server)
        assert (await ana.play("draw")).moves == 1
        assert server.metric("shed_total") >= 40


async def test_a_node_with_few_file_descriptors_turns_people_away_before_it_runs_out(start_server, connect):
    few = f"import resource; resource.setrlimit({resource.RLIMIT_NOFILE}, (128, 128))"
    server = start_server(
        command=[sys.executable, "-c", f"{few}; from thieves_server.cli import main; main()"]
    )
    (most,) = [event["connections"] for event in server.events() if "open files" in event["event"]]
    ana, _ = await racing(connect, server)
    async with contextlib.AsyncExitStack() as stack:
        for _ in range(most - 2):
            await stack.enter_async_context(websocket(server))
        for _ in range(200):
            stack.enter_context(sockets.create_connection(("127.0.0.1", server.port)))
        await eventually(lambda: server.metric("shed_total") >= 150)
        with pytest.raises(InvalidStatus, match="503"):
            await websocket(server)
        assert (await ana.play("draw")).moves == 1


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux can limit another process")
async def test_running_out_of_descriptors_is_logged_and_passes(server):
    usual = resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (3, usual[1]))
    health = asyncio.create_task(asyncio.to_thread(server.get, "/healthz"))
    await eventually(lambda: "cannot accept connections" in server.log)
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, usual)
    assert await health == (200, "ok\n")
