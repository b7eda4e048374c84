"""A node that speaks TLS itself, on each event loop that it may run on."""

import asyncio
import contextlib
import http.client
import socket
import ssl
import sys

import pytest
from websockets.exceptions import ConnectionClosed

from tests.system.operation.tools import eventually, hung_up, signed_in, websocket
from thieves_protocol import codec
from thieves_protocol.messages.lobby import ListGames

TRUSTING = ssl.create_default_context()
TRUSTING.check_hostname, TRUSTING.verify_mode = False, ssl.CERT_NONE
WITHOUT_UVLOOP = "import sys; sys.modules['uvloop'] = None; from thieves_server.cli import main; main()"


@pytest.fixture(params=["uvloop", pytest.param("asyncio", marks=pytest.mark.ci_only)])
def server(request, start_server):
    options = {"command": [sys.executable, "-c", WITHOUT_UVLOOP]} if request.param == "asyncio" else {}
    return start_server("--host", "127.0.0.1", "--lan", "--max-rate", 100_000, **options)


async def test_one_port_serves_both_and_outlasts_broken_handshakes(server):
    for start in (b"\x16", b"\x16\x03\x01\x00\x04junk"):
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        with contextlib.closing(writer):
            writer.write(start)
            writer.write_eof()
            await hung_up(reader)
    secure = http.client.HTTPSConnection("127.0.0.1", server.port, context=TRUSTING)
    for link in (secure, http.client.HTTPConnection("127.0.0.1", server.port)):
        with contextlib.closing(link):
            for path, words in (("/", b"<html"), ("/", b"<html"), ("/healthz", b"ok")):
                link.request("GET", path)
                assert words in link.getresponse().read()
    async with websocket(server, ssl=TRUSTING) as staying:
        assert await asyncio.to_thread(server.terminate) == 0
        await staying.wait_closed()
    assert staying.close_code == 1012


async def test_a_client_that_does_not_read_is_shed(server):
    link = socket.socket()
    link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    link.connect(("127.0.0.1", server.port))
    async with signed_in(server, "Deaf", sock=link, ssl=TRUSTING) as deaf:
        deaf.transport.pause_reading()
        with contextlib.suppress(ConnectionClosed):
            for _ in range(1000):
                await deaf.send(codec.encode(ListGames()))
        await eventually(lambda: "not reading" in server.log)
