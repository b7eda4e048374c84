"""A connection while it speaks HTTP: a few requests for pages, or one that makes it a websocket."""

import asyncio
from collections.abc import Callable, Mapping
from email.utils import formatdate
from http import HTTPStatus
from typing import NamedTuple, cast

from websockets.datastructures import Headers
from websockets.http11 import Request, Response
from websockets.protocol import State
from websockets.server import ServerProtocol

from thieves_protocol import codec

from .requests import MOST_REQUEST_BYTES, RequestReader, Unreadable, has_body, header
from .socket import Socket

REQUEST_SECONDS = 8
MOST_REQUESTS = 200
# Many clients read no answer until they have sent their whole body, so this much is taken and dropped.
MOST_DROPPED_BYTES = 16 * 1024 * 1024
_LAST_BYTES_SECONDS = 20


class Page(NamedTuple):
    status: HTTPStatus
    body: bytes
    headers: Mapping[str, str]
    more_follow: bool = False  # whether a browser will ask for more, so that the connection is worth keeping


def text_page(status: HTTPStatus, text: str, kind: str = "plain", **headers: str) -> Page:
    headers |= {"Content-Type": f"text/{kind}; charset=utf-8", "Cache-Control": "no-store"}
    return Page(status, text.encode(), headers)


class HttpLink(asyncio.Protocol):
    """`on_request` gets each request, and must see that `respond` or `upgrade` is called."""

    _transport: asyncio.Transport
    _deadline: asyncio.TimerHandle
    _reader: RequestReader
    _parsing: bool  # whether a request is awaited
    _owed: bool  # whether one waits for its answer

    def __init__(self, on_request: Callable[["HttpLink", Request], None]) -> None:
        self.peer = "", 0  # the other end's host and port
        self.encrypted = False
        self._on_request = on_request
        self._loop = asyncio.get_running_loop()
        self._requests = 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        # There is none if the other end has gone already.
        self.peer = (transport.get_extra_info("peername") or ("0.0.0.0", 0))[:2]
        self.encrypted = transport.get_extra_info("ssl_object") is not None
        self._await_request()

    def connection_lost(self, error: Exception | None) -> None:
        self._deadline.cancel()

    def eof_received(self) -> bool:
        """A health check may close its half of the connection and still wait for the answer."""
        if self._parsing and self._reader.begun:
            self._refuse(HTTPStatus.BAD_REQUEST)
        return self._owed and not self.encrypted

    def data_received(self, data: bytes) -> None:
        self._reader.feed(data)
        # Answers would pile up for a client that asks again without having read the last.
        behind = self._parsing and self._requests and self._transport.get_write_buffer_size()
        if behind or self._reader.bytes_fed > MOST_DROPPED_BYTES:
            self._transport.abort()
            return
        try:
            request = self._reader.request() if self._parsing else None
        except Unreadable as error:
            self._refuse(error.status)
            return
        if request:
            self._parsing, self._owed = False, True
            self._requests += 1
            self._on_request(self, request)

    def respond(self, request: Request, page: Page) -> None:
        keep = (
            page.more_follow
            and request.protocol == "HTTP/1.1"
            and "close" not in header(request, "Connection").lower()
            and self._requests < MOST_REQUESTS
            and not (has_body(request) or self._reader.rest or self._reader.bytes_fed > MOST_REQUEST_BYTES)
        )
        self._send(page, keep=keep, head_only=request.method == "HEAD")

    def upgrade(
        self, request: Request, new_socket: Callable[[asyncio.Transport, ServerProtocol], Socket]
    ) -> Socket | None:
        """Answer a websocket's request, and hand the connection over. None if it was malformed, or left."""
        if self._transport.is_closing():
            return None
        if has_body(request) or self._reader.bytes_fed > MOST_REQUEST_BYTES:
            self._refuse(HTTPStatus.BAD_REQUEST)
            return None
        protocol = ServerProtocol(state=State.OPEN, max_size=codec.MAX_REQUEST_BYTES)
        response = protocol.accept(request)
        self._transport.write(response.serialize())
        if response.status_code != HTTPStatus.SWITCHING_PROTOCOLS:
            self._finish()
            return None
        self._deadline.cancel()
        # The task that answers keeps the request, and this link, for as long as the connection.
        request.headers.clear()
        early = self._reader.rest
        del self._reader
        socket = new_socket(self._transport, protocol)
        self._transport.set_protocol(socket)
        socket.data_received(early)
        return socket

    def _refuse(self, status: HTTPStatus) -> None:
        self._send(text_page(status, f"{status.phrase}\n"), keep=False, head_only=False)

    def _send(self, page: Page, *, keep: bool, head_only: bool) -> None:
        if self._transport.is_closing():
            return
        headers = Headers(page.headers)
        headers["Date"] = formatdate(usegmt=True)
        headers["X-Content-Type-Options"] = "nosniff"
        if page.status != HTTPStatus.NOT_MODIFIED:
            headers["Content-Length"] = str(len(page.body))
        if not keep:
            headers["Connection"] = "close"
        body = b"" if head_only else page.body
        self._transport.write(Response(page.status.value, page.status.phrase, headers, body).serialize())
        if keep:
            self._deadline.cancel()
            self._await_request()
        else:
            self._finish()

    def _await_request(self) -> None:
        self._reader = RequestReader()
        self._parsing, self._owed = True, False
        self._deadline = self._loop.call_later(REQUEST_SECONDS, self._time_out)

    def _time_out(self) -> None:
        if self._parsing and self._reader.begun:
            self._refuse(HTTPStatus.REQUEST_TIMEOUT)
        self._close()

    def _finish(self) -> None:
        self._parsing = self._owed = False
        try:
            # Closing with unread data would reset the link, and the answer could be lost.
            self._transport.write_eof()
        except (NotImplementedError, OSError):
            self._close()

    def _close(self) -> None:
        """A close waits until everything has been sent, which the other end may never allow."""
        self._deadline.cancel()
        self._deadline = self._loop.call_later(_LAST_BYTES_SECONDS, self._transport.abort)
        self._transport.close()
