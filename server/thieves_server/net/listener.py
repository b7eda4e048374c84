"""Listening: who is let in, and how everyone is let go."""

import asyncio
import errno
import socket
import ssl
import time
from collections import Counter
from http import HTTPStatus

from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.http11 import Request, Response

from thieves_protocol import codec
from thieves_protocol.errors import ThievesError

from ..node import Node
from . import pages
from .addresses import client_address
from .connection import Connection
from .socket import Socket

_HANDSHAKE_SECONDS = 8
_DRAIN_SECONDS = 2
_SERVICE_RESTART = 1012
# A flood is parsed a buffer at a time, and a stalled reader fills one before it shows.
_RECEIVE_BUFFER = 16 * 1024
_SEND_BUFFER = 64 * 1024


class PortInUse(ThievesError):
    pass


class Listener:
    def __init__(self, node: Node) -> None:
        self.connections: set[Connection] = set()
        self._node = node
        self._servers: list[Server] = []
        self._by_address: Counter[str] = Counter()

    async def listen(self, host: str, port: int, tls: ssl.SSLContext | None) -> int:
        """Returns the port, which the system picks for 0. Raises ThievesError."""
        bound = _bind(host, port)
        server = await serve(
            self._converse,
            sock=bound,
            ssl=tls,
            backlog=2048,
            create_connection=Socket,
            process_request=self._answer_http,
            origins=[None],
            compression=None,
            server_header=None,
            max_size=codec.MAX_REQUEST_BYTES,
            max_queue=8,
            open_timeout=_HANDSHAKE_SECONDS,
            close_timeout=1,
            ping_interval=30,
            ping_timeout=60,
        )
        if not self._servers:
            self._node.tasks.start(self._check_connections())
        self._servers.append(server)
        return int(bound.getsockname()[1])

    async def drain(self) -> None:
        """Stop listening, let requests in hand finish, and tell each client to come back."""
        for server in self._servers:
            server.close(close_connections=False)
        if goodbyes := [asyncio.create_task(self._send_off(connection)) for connection in self.connections]:
            await asyncio.wait(goodbyes, timeout=_DRAIN_SECONDS)
        for goodbye in goodbyes:
            goodbye.cancel()
        for connection in self.connections:
            connection.socket.transport.abort()

    @staticmethod
    async def _send_off(connection: Connection) -> None:
        async with connection.session.turn:
            connection.socket.hang_up(_SERVICE_RESTART)
            connection.session.close()
        await connection.socket.wait_closed()

    async def _answer_http(self, peer: ServerConnection, request: Request) -> Response | None:
        assert isinstance(peer, Socket)
        path = request.path.partition("?")[0]
        if path == "/healthz":
            return peer.respond(*await pages.health(self._node))
        if path == "/metrics":
            return peer.respond(*pages.metrics(self._node, "".join(request.headers.get_all("Authorization"))))
        if path != "/":
            return peer.respond(HTTPStatus.NOT_FOUND, "not found\n")
        if "Upgrade" not in request.headers:
            return peer.respond(
                HTTPStatus.UPGRADE_REQUIRED, "This is a Thieves server: use `thieves join`.\n"
            )
        config = self._node.config
        peer.address = client_address(
            peer.remote_address[0], request.headers.get_all("X-Forwarded-For"), config
        )
        if len(self.connections) >= config.max_connections:
            self._node.counts["turned_away"] += 1
            return peer.respond(HTTPStatus.SERVICE_UNAVAILABLE, "the server is full: try again later\n")
        if self._by_address[peer.address] >= config.max_per_address:
            self._node.counts["turned_away"] += 1
            reason = f"too many connections from your address: at most {config.max_per_address}\n"
            return peer.respond(HTTPStatus.TOO_MANY_REQUESTS, reason)
        return None

    async def _converse(self, peer: ServerConnection) -> None:
        assert isinstance(peer, Socket)
        connection = Connection(self._node, peer)
        self.connections.add(connection)
        self._by_address[peer.address] += 1
        # The handshake's headers would be kept for as long as the connection.
        for message in (peer.request, peer.response):
            if message:
                message.headers.clear()
        try:
            await connection.run()
        finally:
            self.connections.discard(connection)
            self._by_address[peer.address] -= 1
            if not self._by_address[peer.address]:
                del self._by_address[peer.address]
            peer.hang_up()

    async def _check_connections(self) -> None:
        while True:
            await asyncio.sleep(1)
            now = time.monotonic()
            for connection in list(self.connections):
                connection.check(now)


def _bind(host: str, port: int) -> socket.socket:
    try:
        choices = socket.getaddrinfo(host or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
        family, kind, protocol, _, address = min(choices, key=lambda choice: choice[0] != socket.AF_INET)
        # With the protocol named, or asyncio would leave Nagle's delay on for every connection.
        bound = socket.socket(family, kind, protocol)
    except (OSError, UnicodeError):
        raise ThievesError(f"cannot listen on {host}: this machine has no such address") from None
    try:
        bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        bound.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _RECEIVE_BUFFER)
        bound.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER)
        bound.bind(address)
        bound.listen()
    except OSError as error:
        bound.close()
        if error.errno == errno.EADDRINUSE:
            raise PortInUse(f"port {port} is already in use: choose another with --port") from None
        raise ThievesError(f"cannot listen on {host} port {port}: {(error.strerror or '').lower()}") from None
    return bound
