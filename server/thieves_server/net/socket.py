"""A websocket with both directions bounded."""

import asyncio
from collections.abc import Callable

from websockets.asyncio.server import ServerConnection, broadcast
from websockets.frames import Frame, Opcode
from websockets.protocol import Event

from ..service.allowance import Allowance

MOST_BACKLOG_BYTES = 256 * 1024
# Counted before any parsing.
_BYTES_A_SECOND = 256 * 1024
_BYTES_AT_ONCE = 1024 * 1024
_HANG_UP_SECONDS = 2
MOST_HANDSHAKE_BYTES = 16 * 1024
# Empty fragments add nothing to a message's size, and the library would keep any number of them.
MOST_FRAGMENTS = 128
_PINGS_A_SECOND = 20
_PINGS_AT_ONCE = 200


class Socket(ServerConnection):
    """The Peer of a session."""

    origin = "", 0  # the other end's host and port
    address = ""  # the client's, also behind a trusted proxy
    encrypted = False
    on_cut: Callable[[str], None] | None = None
    _hanging_up: asyncio.Task[None] | None = None
    _allowed_backlog = MOST_BACKLOG_BYTES
    _handshake_bytes = _fragments = 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._intake = Allowance(_BYTES_A_SECOND, _BYTES_AT_ONCE)
        self._pings = Allowance(_PINGS_A_SECOND, _PINGS_AT_ONCE)
        # There is none if the other end has gone already.
        self.origin = (transport.get_extra_info("peername") or ("0.0.0.0", 0))[:2]
        self.encrypted = transport.get_extra_info("ssl_object") is not None
        super().connection_made(transport)

    def data_received(self, data: bytes) -> None:
        if self.request is None:
            self._handshake_bytes += len(data)
        if self._handshake_bytes > MOST_HANDSHAKE_BYTES or self._intake.spend(len(data)) < 0:
            self.cut("flooding")
        else:
            super().data_received(data)

    def process_event(self, event: Event) -> None:
        if isinstance(event, Frame):
            if event.opcode < Opcode.CLOSE:
                self._fragments = 0 if event.fin else self._fragments + 1
            if self._fragments >= MOST_FRAGMENTS or (event.opcode > Opcode.CLOSE and self._pings.spend() < 0):
                self.cut("flooding")
                return
        super().process_event(event)

    @property
    def backlog(self) -> int:
        return 0 if self.transport.is_closing() else self.transport.get_write_buffer_size()

    def push(self, frame: bytes) -> None:
        if self.transport.is_closing():
            return
        backlog = self.transport.get_write_buffer_size()
        if backlog > self._allowed_backlog:
            self.cut("not reading")
            return
        if backlog <= MOST_BACKLOG_BYTES:
            # One large answer, such as a replay, may take its time on a slow link.
            self._allowed_backlog = MOST_BACKLOG_BYTES + len(frame)
        broadcast((self,), frame)

    def check_backlog(self) -> None:
        """The library answers pings by itself, past `push`."""
        if self.backlog > self._allowed_backlog + MOST_BACKLOG_BYTES:
            self.cut("not reading")

    def hang_up(self, code: int = 1000) -> None:
        if self._hanging_up is None:
            self._hanging_up = asyncio.create_task(self.close(code))
            # A close waits for the backlog, which a stalled reader never takes.
            self.loop.call_later(_HANG_UP_SECONDS, self.transport.abort)

    def cut(self, why: str) -> None:
        if not self.transport.is_closing():
            if self.on_cut:
                self.on_cut(why)
            self.transport.abort()
