"""A websocket's bounds in both directions."""

import asyncio

import pytest
from websockets.frames import Frame, Opcode
from websockets.protocol import State
from websockets.server import ServerProtocol

from tests.unit.server.net.fakes import FakeTransport, on_virtual_time
from thieves_protocol import codec
from thieves_server.net.socket import MOST_BACKLOG_BYTES, MOST_FRAGMENTS, Outbox, Socket
from thieves_server.runtime.context import Runtime

LARGE = bytes(MOST_BACKLOG_BYTES * 2)


def opened():
    runtime, wire = Runtime(asyncio.get_running_loop().clock), FakeTransport()
    protocol = ServerProtocol(state=State.OPEN, max_size=codec.MAX_REQUEST_BYTES)
    wire.set_protocol(Socket(runtime, Outbox(), wire, protocol, address="192.0.2.1", encrypted=False))
    return wire.protocol, wire, runtime.counts


def up(data=b"", opcode=Opcode.BINARY, fin=True):
    return Frame(opcode, data, fin).serialize(mask=True)


def down(data=b"", opcode=Opcode.BINARY):
    return Frame(opcode, data).serialize(mask=False)


async def checked_each_second(socket, seconds):
    for _ in range(seconds):
        await asyncio.sleep(1)
        socket.check(asyncio.get_running_loop().time())


@on_virtual_time
async def test_messages_arrive_whole_and_in_order_however_they_are_cut():
    socket, wire, _ = opened()
    pieces = up(b"tw", fin=False) + up(b"?", Opcode.PING) + up(b"o", Opcode.CONT)
    for byte in up(b"one") + pieces + up(b"three", Opcode.TEXT):
        wire.feed(bytes([byte]))
    assert [await socket.receive() for _ in range(3)] == [b"one", b"two", "three"]
    assert wire.sent == down(b"?", Opcode.PONG)


@on_virtual_time
async def test_the_shortcut_is_offered_a_message_only_when_none_is_ahead_of_it():
    socket, wire, _ = opened()
    taken = []
    socket.shortcut = lambda message: message.startswith(b"move") and not taken.append(message)
    waiting = asyncio.create_task(socket.receive())
    await asyncio.sleep(0)
    for message in (b"move 1", b"chat", b"move 2"):
        wire.feed(up(message))
    assert (taken, await waiting, await socket.receive()) == ([b"move 1"], b"chat", b"move 2")


@on_virtual_time
async def test_what_is_pushed_in_two_turns_is_one_write():
    socket, wire, _ = opened()
    socket.push(b"a")
    await asyncio.sleep(0)
    socket.push(b"b")
    assert wire.writes == 0
    await asyncio.sleep(0)
    assert (wire.sent, wire.writes) == (down(b"a") + down(b"b"), 1)


@on_virtual_time
async def test_reading_pauses_until_the_queue_is_empty_and_that_is_no_silence():
    socket, wire, _ = opened()
    wire.feed(up(b"x") * 9)
    await checked_each_second(socket, 100)
    for _ in range(9):
        assert (await socket.receive(), wire.paused, wire.ended) == (b"x", True, None)
    waiting = asyncio.create_task(socket.receive())
    await asyncio.sleep(0)
    assert not wire.paused
    wire.abort()
    assert await waiting is None


@on_virtual_time
async def test_one_large_answer_may_wait_but_a_reader_who_stalls_is_cut():
    socket, wire, counts = opened()
    wire.stalled = True
    for frame in (LARGE, b"small", LARGE):
        socket.push(frame)
        await checked_each_second(socket, 1 if frame == b"small" else 0)
        socket.flush()
        assert wire.ended is None
    socket.push(b"one too many")
    socket.flush()
    assert (wire.ended, counts["shed"], socket.backlog) == ("aborted", 1, 0)


@on_virtual_time
async def test_pongs_that_are_never_read_count_as_backlog():
    socket, wire, counts = opened()
    wire.stalled = True
    while wire.backlog <= 2 * MOST_BACKLOG_BYTES:
        await checked_each_second(socket, 1)
        assert wire.ended is None
        wire.feed(up(bytes(125), Opcode.PING) * 19)
    await checked_each_second(socket, 1)
    assert (wire.ended, counts["shed"]) == ("aborted", 1)


@pytest.mark.parametrize(
    ("unit", "allowed"),
    [(up(opcode=Opcode.PING), 200), (up(opcode=Opcode.PONG), 200), (up(bytes(60_000)), 17)],
    ids=["pings", "pongs", "bytes"],
)
@on_virtual_time
async def test_a_flood_is_cut_just_past_its_limit(unit, allowed):
    socket, wire, counts = opened()
    wire.feed(unit * allowed)
    assert wire.ended is None
    wire.feed(unit)
    assert (wire.ended, counts["shed"], await socket.receive()) == ("aborted", 1, None)


@on_virtual_time
async def test_endless_empty_fragments_are_cut():
    _, wire, _ = opened()
    wire.feed(up(fin=False) + up(opcode=Opcode.CONT, fin=False) * (MOST_FRAGMENTS - 2))
    assert wire.ended is None
    wire.feed(up(opcode=Opcode.CONT, fin=False))
    assert wire.ended == "aborted"


@on_virtual_time
async def test_silence_gets_one_ping_and_then_the_end_unless_it_is_answered():
    socket, wire, counts = opened()
    await checked_each_second(socket, 60)
    assert wire.sent == down(opcode=Opcode.PING)
    wire.feed(up(opcode=Opcode.PONG))
    await checked_each_second(socket, 91)
    assert (wire.sent, wire.ended) == (down(opcode=Opcode.PING) * 2, None)
    await checked_each_second(socket, 1)
    assert (wire.ended, counts["shed"]) == ("aborted", 0)


@on_virtual_time
async def test_hanging_up_sends_the_last_words_first_and_does_not_wait_for_ever():
    socket, wire, _ = opened()
    socket.push(b"bye")
    socket.hang_up(1012)
    socket.push(b"too late")
    assert await socket.receive() is None
    await socket.closed
    assert wire.sent == down(b"bye") + down((1012).to_bytes(2, "big"), Opcode.CLOSE)
    assert asyncio.get_running_loop().time() == pytest.approx(2)


@on_virtual_time
async def test_a_message_that_is_too_large_closes_with_its_code():
    socket, wire, _ = opened()
    wire.feed(up(bytes(codec.MAX_REQUEST_BYTES + 1)))
    assert (await socket.receive(), wire.sent[2:4], wire.half_closed) == (
        None,
        (1009).to_bytes(2, "big"),
        True,
    )
