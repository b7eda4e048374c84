"""The short ways of framing, against the library's."""

import random

import pytest
from websockets.frames import Frame, Opcode

from tests.unit.server.net.fakes import on_virtual_time
from tests.unit.server.net.test_socket import opened, up
from thieves_server.net.frames import binary_frame, least_frame_bytes, short_message


@pytest.mark.parametrize("size", [0, 1, 4, 125, 126, 127, 65_535, 65_536])
def test_each_size_is_framed_as_the_library_frames_it(size):
    message = random.Random(size).randbytes(size)
    assert binary_frame(message) == Frame(Opcode.BINARY, message).serialize(mask=False)
    assert least_frame_bytes(size) == len(up(message))
    assert short_message(up(message)) == (message if 0 < size <= 125 else None)


def test_anything_but_one_whole_binary_frame_is_left_to_the_library():
    unmasked = Frame(Opcode.BINARY, b"one move").serialize(mask=False)
    others = [up(b"a", Opcode.TEXT), up(b"a", fin=False), up(b"a") * 2, up(b"abc")[:-1], unmasked, b""]
    assert [short_message(data) for data in others] == [None] * len(others)


@on_virtual_time
async def test_a_piece_of_a_long_message_that_looks_like_a_frame_stays_part_of_it():
    socket, wire, _ = opened()
    inner = up(b"inner")
    # A mask of zeros leaves the bytes on the wire as they are.
    for piece in (bytes([0x82, 0x80 + 2 * len(inner), 0, 0, 0, 0]), inner, inner, inner):
        wire.feed(piece)
    assert [await socket.receive() for _ in range(2)] == [inner * 2, b"inner"]
