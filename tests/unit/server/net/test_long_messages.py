"""Only a few messages that are far too long are read at once."""

from tests.unit.server.net.fakes import on_virtual_time
from tests.unit.server.net.test_socket import opened, up
from thieves_server.net.socket import MOST_LONG_AT_ONCE

LONG = up(bytes(200_000))


def begun():
    socket, wire, _ = opened()
    socket.allow_messages_up_to(300_000)
    for start in range(0, 150_000, 10_000):
        wire.feed(LONG[start : start + 10_000])
    return socket, wire


@on_virtual_time
async def test_one_more_is_closed_until_another_has_ended_or_gone():
    reading = [begun() for _ in range(MOST_LONG_AT_ONCE)]
    assert begun()[1].sent[2:4] == (1009).to_bytes(2, "big")
    (whole, wire), (gone, _) = reading[:2]
    for start in range(150_000, len(LONG), 10_000):
        wire.feed(LONG[start : start + 10_000])
    assert len(await whole.receive()) == 200_000
    gone.abort()
    await gone.closed
    reading += [begun(), begun()]
    assert [wire.sent for _, wire in reading] == [b""] * len(reading)
    for socket, _ in reading:
        socket.abort()
        await socket.closed
