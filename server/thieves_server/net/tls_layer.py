"""TLS between a TCP connection and the protocol that speaks over it.

asyncio's own TLS keeps a buffer of 256 KiB for each connection, and offers no public way to shrink it.
This one keeps none.
"""

import asyncio
import contextlib
import ssl
from typing import Any, cast

# A memory BIO keeps the largest size that it has had, so it is filled a little at a time.
_CHUNK = 4096
_LARGEST_RECORD = 16 * 1024


class TlsLayer(asyncio.Protocol, asyncio.Transport):
    """It is the TCP connection's protocol, and the inner protocol's transport."""

    _tcp: asyncio.Transport
    _deadline: asyncio.TimerHandle

    def __init__(self, context: ssl.SSLContext, inner: asyncio.Protocol, handshake_seconds: float) -> None:
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = context.wrap_bio(self._incoming, self._outgoing, server_side=True)
        self._inner: asyncio.Protocol | None = inner
        self._handshake_seconds = handshake_seconds
        self._open = self._ended = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._tcp = cast(asyncio.Transport, transport)
        self._deadline = asyncio.get_running_loop().call_later(self._handshake_seconds, self._tcp.abort)

    def connection_lost(self, error: Exception | None) -> None:
        self._deadline.cancel()
        inner, self._inner = self._inner, None
        if inner and self._open:
            inner.connection_lost(error)

    def data_received(self, data: bytes) -> None:
        for start in range(0, len(data), _CHUNK):
            if self._ended or self.is_closing():
                return
            self._incoming.write(data[start : start + _CHUNK])
            try:
                self._decrypt()
            except ssl.SSLWantReadError:
                self._send_pending()
            except ssl.SSLError:
                # The alert tells the other end why. A failed handshake is too common to report.
                self._send_pending()
                self._tcp.close()

    def write(self, data: bytes | bytearray | memoryview) -> None:
        if self._ended or self.is_closing():
            return
        records, view = [], memoryview(data)
        try:
            for start in range(0, len(view), _CHUNK):
                self._tls.write(view[start : start + _CHUNK])
                records.append(self._outgoing.read())
        except ssl.SSLError:
            self._tcp.abort()
        else:
            self._tcp.write(b"".join(records))

    def write_eof(self) -> None:
        self._end()
        self._tcp.write_eof()

    def close(self) -> None:
        self._end()
        self._tcp.close()

    def abort(self) -> None:
        self._tcp.abort()

    def is_closing(self) -> bool:
        return self._tcp.is_closing()

    def pause_reading(self) -> None:
        self._tcp.pause_reading()

    def resume_reading(self) -> None:
        self._tcp.resume_reading()

    def get_write_buffer_size(self) -> int:
        return self._tcp.get_write_buffer_size()

    def get_extra_info(self, name: str, default: Any = None) -> Any:
        return self._tls if name == "ssl_object" else self._tcp.get_extra_info(name, default)

    def set_protocol(self, protocol: asyncio.BaseProtocol) -> None:
        assert isinstance(protocol, asyncio.Protocol)
        self._inner = protocol

    def _decrypt(self) -> None:
        """Pass on all that has come. Raises SSLWantReadError if that ends part way through a record."""
        if self._inner and not self._open:
            self._tls.do_handshake()
            self._deadline.cancel()
            self._open = True
            self._inner.connection_made(self)
        while (
            self._inner
            and (self._incoming.pending or self._tls.pending())
            and not (self._ended or self.is_closing())
        ):
            if not (data := self._tls.read(_LARGEST_RECORD)):
                self.close()
                return
            self._inner.data_received(data)
        self._send_pending()

    def _send_pending(self) -> None:
        if self._outgoing.pending and not (self._ended or self.is_closing()):
            self._tcp.write(self._outgoing.read())

    def _end(self) -> None:
        """Say that nothing more will be sent, without waiting for the other end to say the same."""
        if not self._ended:
            with contextlib.suppress(ssl.SSLError):
                self._tls.unwrap()
            self._send_pending()
            self._ended = True
