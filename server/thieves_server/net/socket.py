"""A websocket with both directions bounded.

It drives websockets' sans-I/O protocol itself. The library's asyncio layer has no limits on what happens
below a message, no bound on a synchronous send, and a queue that costs as much as judging a move.
"""

import asyncio
from collections.abc import Callable
from weakref import WeakSet

from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import SEND_EOF, State
from websockets.server import ServerProtocol

from thieves_protocol.codec import MAX_REQUEST_BYTES

from ..runtime import logging
from ..runtime.context import Runtime
from ..runtime.rate_limit import RateLimit
from .frames import binary_frame, least_frame_bytes, short_message

MOST_BACKLOG_BYTES = 256 * 1024
# Empty fragments add nothing to a message's size.
MOST_FRAGMENTS = 128
_HANG_UP_SECONDS = 2
_PING_AFTER_SECONDS = 30
_DEAD_AFTER_SECONDS = 90
# These are counted before any parsing.
_BYTES_A_SECOND = 256 * 1024
_BYTES_AT_ONCE = 1024 * 1024
_PINGS_A_SECOND = 20
_PINGS_AT_ONCE = 200
_MOST_UNREAD = 8
# A message is held whole before it can be refused, so only a few may be this far past the limit at once.
_LONG_MESSAGE_BYTES = 2 * MAX_REQUEST_BYTES
MOST_LONG_AT_ONCE = 8

_READING_LONG: WeakSet["Socket"] = WeakSet()


class Outbox:
    """Writes out what was pushed in two turns of the event loop: each socket's at once, and all together.

    The second turn lets the scores that a move has changed leave in one packet with its answer.
    """

    def __init__(self) -> None:
        self._sockets: list[Socket] = []

    def add(self, socket: "Socket") -> None:
        if not self._sockets:
            loop = asyncio.get_running_loop()
            loop.call_soon(loop.call_soon, self._flush)
        self._sockets.append(socket)

    def _flush(self) -> None:
        sockets, self._sockets = self._sockets, []
        for socket in sockets:
            socket.flush()


class Socket(asyncio.Protocol):
    """The Peer of a session. It takes over a connection whose handshake `protocol` has just finished."""

    def __init__(
        self,
        runtime: Runtime,
        outbox: Outbox,
        transport: asyncio.Transport,
        protocol: ServerProtocol,
        *,
        address: str,
        encrypted: bool,
        shared: bool = False,
    ) -> None:
        self.address = address  # the client's, also behind a trusted proxy
        self.encrypted = encrypted  # whether the client used TLS, also where a proxy ended it
        self.shared = shared  # whether it came in by the port that a personal server opens to other people
        self.protocol = protocol
        # It is offered each short message that comes while `receive` waits, and says whether it took it.
        self.shortcut: Callable[[bytes], bool] | None = None
        self._transport = transport
        self._counts = runtime.counts
        self._loop = asyncio.get_running_loop()
        self.closed: asyncio.Future[None] = self._loop.create_future()
        self._outbox = outbox
        self._deadline: asyncio.TimerHandle | None = None
        self._unread: list[bytes | str] = []
        self._reader: asyncio.Future[None] | None = None  # only while `receive` waits
        self._fragments: list[Frame] = []
        self._unfinished = 0  # about how many bytes have come of the next message
        self._unparsed = 0  # at least as many bytes as `protocol` holds of an unfinished frame
        self._unsent = b""
        self._open = self._between_messages = True
        self._intake = RateLimit(runtime.clock, _BYTES_A_SECOND, _BYTES_AT_ONCE)
        self._pings = RateLimit(runtime.clock, _PINGS_A_SECOND, _PINGS_AT_ONCE)
        self._allowed_backlog = MOST_BACKLOG_BYTES
        self._paused = self._leaving = self._heard = self._pinged = False
        self._heard_at = runtime.clock.monotonic()

    def allow_messages_up_to(self, size: int) -> None:
        """In bytes. A longer one closes the connection."""
        self.protocol.max_message_size = size

    def connection_lost(self, error: Exception | None) -> None:
        _READING_LONG.discard(self)
        self.shortcut = None
        if self._deadline:
            self._deadline.cancel()
        self.closed.set_result(None)
        self._wake_reader()

    def data_received(self, data: bytes) -> None:
        self._heard = True
        message = short_message(data) if self._between_messages else None
        if message and self._reader and self.shortcut and self.shortcut(message):
            return
        if self._intake.spend(len(data)) < 0:
            self.cut("flooding")
            return
        if message:
            self._unread.append(message)
        else:
            self._parse(data)
        if self._unread:
            self._wake_reader()
            if len(self._unread) > _MOST_UNREAD and not self._paused:
                self._paused = True
                self._transport.pause_reading()

    def _parse(self, data: bytes) -> None:
        protocol = self.protocol
        self._unparsed += len(data)
        protocol.receive_data(data)
        was_long = self._unfinished > _LONG_MESSAGE_BYTES
        self._unfinished += len(data)
        for event in protocol.events_received():
            assert isinstance(event, Frame)
            self._unparsed -= least_frame_bytes(len(event.data))
            if event.opcode is Opcode.BINARY and event.fin:
                self._unread.append(bytes(event.data))
            elif not self._take_other(event):
                self.cut("flooding")
                return
            if not self._fragments:
                self._unfinished = 0
        if was_long != (self._unfinished > _LONG_MESSAGE_BYTES):
            self._count_long(ended=was_long)
        self._open = protocol.state is State.OPEN
        self._between_messages = self._open and not (self._unparsed or self._fragments)
        if owed := protocol.data_to_send():
            self._write(owed)

    async def receive(self) -> bytes | str | None:
        """The next message, or None once the connection has closed."""
        while not self._unread:
            if self._leaving or self.closed.done():
                return None
            if self._paused:
                self._paused = False
                self._transport.resume_reading()
            self._reader = self._loop.create_future()
            await self._reader
        return self._unread.pop(0)

    @property
    def has_unread(self) -> bool:
        return bool(self._unread)

    @property
    def backlog(self) -> int:
        return 0 if self._transport.is_closing() else self._transport.get_write_buffer_size()

    def push(self, frame: bytes) -> None:
        if self._open:
            if not self._unsent:
                self._outbox.add(self)
            self._unsent += binary_frame(frame)

    def flush(self) -> None:
        data, self._unsent, transport = self._unsent, b"", self._transport
        if not data or transport.is_closing():
            return
        backlog = transport.get_write_buffer_size()
        if backlog > self._allowed_backlog:
            self.cut("not reading")
            return
        if backlog <= MOST_BACKLOG_BYTES:
            # One large answer, such as a replay, may take its time on a slow link.
            self._allowed_backlog = MOST_BACKLOG_BYTES + len(data)
        transport.write(data)

    def check(self, now: float) -> None:
        """Called every few seconds."""
        if self._heard or self._paused:
            self._heard, self._pinged, self._heard_at = False, False, now
        silence = now - self._heard_at
        # The library writes pongs without `push`, so the backlog is checked here too.
        if self.backlog > self._allowed_backlog + MOST_BACKLOG_BYTES:
            self.cut("not reading")
        elif silence > _DEAD_AFTER_SECONDS:
            self.abort()
        elif silence > _PING_AFTER_SECONDS and not self._pinged and self._open:
            self._pinged = True
            self.protocol.send_ping(b"")
            self._write(self.protocol.data_to_send())

    def hang_up(self, code: int = 1000) -> None:
        if self._open and not self._transport.is_closing():
            self._open = self._between_messages = False
            self.protocol.send_close(code)
            self._write(self.protocol.data_to_send())
            self._leave()

    def cut(self, why: str) -> None:
        if not self._transport.is_closing():
            self.count_cut(why)
            self.abort()

    def count_cut(self, why: str) -> None:
        self._counts["shed"] += 1
        logging.info("connection shed", reason=why, address=self.address)

    def abort(self) -> None:
        self._unread.clear()
        self._transport.abort()

    def _take_other(self, frame: Frame) -> bool:
        """Anything but a whole binary message. False if there have been too many."""
        if frame.opcode >= Opcode.CLOSE:
            return self._pings.spend() >= 0
        self._fragments.append(frame)
        if frame.fin:
            fragments, self._fragments = self._fragments, []
            message = b"".join(fragment.data for fragment in fragments)
            self._unread.append(
                message if fragments[0].opcode is Opcode.BINARY else message.decode(errors="replace")
            )
        return len(self._fragments) < MOST_FRAGMENTS

    def _count_long(self, ended: bool) -> None:
        if ended:
            _READING_LONG.discard(self)
        elif len(_READING_LONG) < MOST_LONG_AT_ONCE:
            _READING_LONG.add(self)
        else:
            self.protocol.fail(CloseCode.MESSAGE_TOO_BIG)

    def _write(self, chunks: list[bytes]) -> None:
        self.flush()
        if self._transport.is_closing():
            return
        self._transport.write(b"".join(chunks))
        if SEND_EOF in chunks:
            self._leave()
            try:
                # Closing with unread data would reset the link, and the last words could be lost.
                self._transport.write_eof()
            except (NotImplementedError, OSError):
                self._transport.close()

    def _leave(self) -> None:
        """A close waits for the other end, which may never read or answer."""
        if not self._leaving:
            self._leaving = True
            self._deadline = self._loop.call_later(_HANG_UP_SECONDS, self._transport.abort)
            self._wake_reader()

    def _wake_reader(self) -> None:
        reader, self._reader = self._reader, None
        if reader and not reader.done():
            reader.set_result(None)
