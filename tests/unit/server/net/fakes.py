"""A transport that needs no socket, and a way to run a test on virtual time."""

import asyncio
import functools

from websockets.datastructures import Headers
from websockets.http11 import Request

from tests.support.virtual_time import VirtualLoop

READ_BYTES = 16 * 1024


def on_virtual_time(test):
    @functools.wraps(test)
    def run(**fixtures):
        with asyncio.Runner(loop_factory=VirtualLoop) as runner:
            runner.run(test(**fixtures))

    return run


def request(method="GET", **headers):
    return Request("/", Headers({name.replace("_", "-"): value for name, value in headers.items()}), method)


class FakeTransport(asyncio.Transport):
    """What is written piles up in `sent`. While `stalled`, it counts as not yet taken by the other end."""

    def __init__(self):
        super().__init__({"peername": ("192.0.2.1", 50000)})
        self.sent, self.writes, self.backlog = b"", 0, 0
        self.stalled = self.paused = self.half_closed = False
        self.ended = None  # "closed" or "aborted"

    def feed(self, data):
        """As the event loop does: a buffer at a time, and nothing after the end."""
        while data and not self.ended:
            self.protocol.data_received(data[:READ_BYTES])
            data = data[READ_BYTES:]

    def set_protocol(self, protocol):
        self.protocol = protocol

    def write(self, data):
        assert not (self.half_closed and data)
        self.sent += data
        self.writes += 1
        self.backlog += len(data) * self.stalled

    def get_write_buffer_size(self):
        return self.backlog

    def pause_reading(self):
        self.paused = True

    def resume_reading(self):
        self.paused = False

    def write_eof(self):
        self.half_closed = True

    def is_closing(self):
        return bool(self.ended)

    def close(self):
        self.ended = self.ended or "closed"

    def abort(self):
        if self.ended != "aborted":
            self.ended = "aborted"
            asyncio.get_running_loop().call_soon(self.protocol.connection_lost, None)
