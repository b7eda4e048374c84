"""Listening: who is let in, and how everyone is let go."""

import asyncio
import ssl
import time
from collections import Counter
from http import HTTPStatus

from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.http11 import Request, Response

from thieves_protocol import codec

from .. import journal
from ..node import Node
from . import pages
from .addresses import client_address
from .connection import Connection
from .door import MOST_ARRIVING, Porch, allow_many_files, open_door
from .socket import Socket

_HANDSHAKE_SECONDS = 8
_DRAIN_SECONDS = 2
_SERVICE_RESTART = 1012
_FILES_FOR_OTHER_USES = 64


class Listener:
    def __init__(self, node: Node) -> None:
        self.connections: set[Connection] = set()
        self._node = node
        self._servers: list[Server] = []
        self._by_address: Counter[str] = Counter()
        # Out of descriptors, a node could neither turn anyone away nor reach its store.
        files = allow_many_files() - _FILES_FOR_OTHER_USES
        arriving = min(MOST_ARRIVING, files // 4)
        self._porch = Porch(node.config, arriving, lambda: node.counts.update(["shed"]))
        self._most = min(node.config.max_connections, files - arriving)

    async def listen(self, host: str, port: int, tls: ssl.SSLContext | None) -> int:
        """Returns the port, which the system picks for 0. Raises ThievesError."""
        bound = open_door(host, port, self._porch)
        if self._most < self._node.config.max_connections:
            journal.info("the limit on open files lowers --max-connections", connections=self._most)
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
        peer.address = client_address(peer.origin[0], request.headers.get_all("X-Forwarded-For"), config)
        if len(self.connections) >= self._most:
            self._node.counts["turned_away"] += 1
            return peer.respond(HTTPStatus.SERVICE_UNAVAILABLE, "the server is full: try again later\n")
        if self._by_address[peer.address] >= config.max_per_address:
            self._node.counts["turned_away"] += 1
            reason = f"too many connections from your address: at most {config.max_per_address}\n"
            return peer.respond(HTTPStatus.TOO_MANY_REQUESTS, reason)
        return None

    async def _converse(self, peer: ServerConnection) -> None:
        assert isinstance(peer, Socket)
        self._porch.leave(peer.origin)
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
            self._porch.sweep()
            now = time.monotonic()
            for connection in list(self.connections):
                connection.check(now)
