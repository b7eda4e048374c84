"""A connection before it is a websocket."""

import asyncio
from functools import partial
from http import HTTPStatus

import pytest
from websockets.frames import Frame, Opcode

from tests.unit.server.net.fakes import FakeTransport, on_virtual_time
from thieves_server.net.http import MOST_DROPPED_BYTES, MOST_REQUESTS, REQUEST_SECONDS, HttpLink, Page
from thieves_server.net.socket import Outbox, Socket
from thieves_server.runtime.context import Runtime

GET = b"GET / HTTP/1.1\r\nHost: x\r\n\r\n"
UPGRADE = (
    b"GET / HTTP/1.1\r\nHost: x\r\nUpgrade: websocket\r\nConnection: upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


def connected(on_request=lambda link, request: link.respond(request, Page(HTTPStatus.OK, b"body", {}, True))):
    wire = FakeTransport()
    wire.set_protocol(HttpLink(on_request))
    wire.protocol.connection_made(wire)
    return wire


@on_virtual_time
async def test_a_connection_is_kept_for_a_limited_number_of_requests():
    wire = connected()
    for _ in range(MOST_REQUESTS + 1):
        await asyncio.sleep(REQUEST_SECONDS - 1)
        wire.feed(GET)
    assert (wire.sent.count(b"body"), wire.sent.count(b"Connection: close")) == (MOST_REQUESTS, 1)


@pytest.mark.parametrize(
    "asked",
    [b"GET / HTTP/1.0\r\n\r\n", b"GET / HTTP/1.0\n\n", GET + GET, GET[:-2] + b"Connection: Close\r\n\r\n"],
)
@on_virtual_time
async def test_an_old_a_last_or_a_pipelined_request_gets_one_answer_and_the_end(asked):
    wire = connected()
    wire.feed(asked)
    assert (wire.sent.count(b"body"), b"Connection: close" in wire.sent, wire.half_closed) == (1, True, True)


@on_virtual_time
async def test_head_has_a_length_and_no_body():
    wire = connected()
    wire.feed(GET.replace(b"GET", b"HEAD"))
    assert (b"Content-Length: 4\r\n" in wire.sent, wire.sent.endswith(b"\r\n\r\n")) == (True, True)


@on_virtual_time
async def test_answers_do_not_pile_up_for_a_client_that_never_reads():
    wire = connected()
    wire.stalled = True
    wire.feed(GET)
    wire.feed(GET)
    assert (wire.sent.count(b"body"), wire.ended) == (1, "aborted")


@on_virtual_time
async def test_a_slow_request_is_told_so_and_an_idle_connection_just_closes():
    slow, idle = connected(), connected()
    for byte in GET:
        await asyncio.sleep(1)
        slow.feed(bytes([byte]))
    await asyncio.sleep(60)
    assert (slow.sent[:12], idle.sent, slow.ended, idle.ended) == (b"HTTP/1.1 408", b"", "aborted", "aborted")


@on_virtual_time
async def test_a_body_is_dropped_up_to_a_limit_and_is_never_taken_for_a_request():
    wire = connected()
    wire.feed(GET[:-2] + b"Content-Length: 999999999\r\n\r\n")
    wire.feed(GET + bytes(MOST_DROPPED_BYTES // 2))
    assert (wire.sent.count(b"body"), wire.half_closed, wire.ended) == (1, True, None)
    wire.feed(bytes(MOST_DROPPED_BYTES // 2))
    assert wire.ended == "aborted"


@on_virtual_time
async def test_a_websocket_takes_over_with_its_early_bytes_and_without_the_deadline():
    new_socket = partial(Socket, Runtime(), Outbox(), address="", encrypted=False)
    good, bad = (connected(lambda link, request: link.upgrade(request, new_socket)) for _ in range(2))
    good.feed(UPGRADE + Frame(Opcode.BINARY, b"early\n").serialize(mask=True))
    bad.feed(UPGRADE.replace(b"13", b"7"))
    await asyncio.sleep(60)
    assert (good.sent[:12], good.ended, await good.protocol.receive()) == (b"HTTP/1.1 101", None, b"early\n")
    assert (bad.sent[:12], bad.ended) == (b"HTTP/1.1 400", "aborted")
