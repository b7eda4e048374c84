"""Listening: who is let in, and how everyone is let go."""

import asyncio
import socket
import ssl
from collections import Counter
from functools import partial
from http import HTTPStatus

from websockets.http11 import Request

from ..runtime import logging
from . import pages
from .accept import MOST_ARRIVING, PendingHandshakes, accept_forever, allow_many_files, listen_on
from .addresses import client_address
from .connection import Backend, Connection
from .socket import Outbox, Socket

_DRAIN_SECONDS = 2
_SERVICE_RESTART = 1012
_FILES_FOR_OTHER_USES = 64


class Listener:
    def __init__(self, backend: Backend, gauges: pages.Gauges) -> None:
        self.connections: set[Connection] = set()
        self._backend, self._runtime = backend, backend.runtime
        self._gauges = gauges
        self._outbox = Outbox()
        self._draining = False
        self._listening: dict[socket.socket, asyncio.Task[object]] = {}
        self._by_address: Counter[str] = Counter()
        # A node that ran out of descriptors could neither turn anyone away nor reach its store.
        files = allow_many_files() - _FILES_FOR_OTHER_USES
        arriving = min(MOST_ARRIVING, files // 4)
        self._pending = PendingHandshakes(
            backend.config, arriving, lambda: self._runtime.counts.update(["shed"])
        )
        self._most = min(backend.config.max_connections, files - arriving)

    async def listen(self, host: str, port: int, tls: ssl.SSLContext | None) -> int:
        """Returns the port, which the system picks for 0. Raises ThievesError."""
        bound = listen_on(host, port)
        if self._most < self._backend.config.max_connections:
            logging.info("the limit on open files lowers --max-connections", connections=self._most)
        tasks = self._runtime.tasks
        if not self._listening:
            tasks.repeat("check of connections", 1, self._check_connections)
        new_socket = partial(Socket, self._runtime, self._outbox, self._take_request)
        accept = partial(accept_forever, bound, tls, self._pending, tasks, new_socket)
        self._listening[bound] = tasks.supervise("accept loop", accept)
        return int(bound.getsockname()[1])

    async def drain(self) -> None:
        """Stop listening, let requests in hand finish, and tell each client to come back."""
        self._draining = True
        for bound, accepting in self._listening.items():
            accepting.cancel()
            await asyncio.wait([accepting])
            bound.close()
        if goodbyes := [asyncio.create_task(self._send_off(connection)) for connection in self.connections]:
            await asyncio.wait(goodbyes, timeout=_DRAIN_SECONDS)
        for goodbye in goodbyes:
            goodbye.cancel()
        for connection in self.connections:
            connection.socket.abort()

    @staticmethod
    async def _send_off(connection: Connection) -> None:
        async with connection.session.turn:
            connection.socket.hang_up(_SERVICE_RESTART)
            connection.session.close()
        await asyncio.shield(connection.socket.closed)

    def _take_request(self, peer: Socket, request: Request) -> None:
        self._runtime.tasks.start(self._answer(peer, request))

    async def _answer(self, peer: Socket, request: Request) -> None:
        if page := await self._page(request) or self._turn_away(peer, request):
            peer.respond(peer.protocol.reject(*page))
        elif peer.respond(peer.protocol.accept(request)):
            # The parser keeps the request for as long as the connection.
            request.headers.clear()
            await self._converse(peer)

    async def _page(self, request: Request) -> tuple[HTTPStatus, str] | None:
        """The answer to anything but a websocket's request."""
        path = request.path.partition("?")[0]
        if self._draining:
            return HTTPStatus.SERVICE_UNAVAILABLE, "the server is restarting\n"
        if path == "/healthz":
            return await pages.health(self._backend.health)
        if path == "/metrics":
            return pages.metrics(
                self._backend, self._gauges, "".join(request.headers.get_all("Authorization"))
            )
        if path != "/":
            return HTTPStatus.NOT_FOUND, "not found\n"
        if "Upgrade" not in request.headers:
            return HTTPStatus.UPGRADE_REQUIRED, "This is a Thieves server: use `thieves join`.\n"
        return None

    def _turn_away(self, peer: Socket, request: Request) -> tuple[HTTPStatus, str] | None:
        config = self._backend.config
        peer.address = client_address(peer.origin[0], request.headers.get_all("X-Forwarded-For"), config)
        if len(self.connections) >= self._most:
            refusal = HTTPStatus.SERVICE_UNAVAILABLE, "the server is full: try again later\n"
        elif self._by_address[peer.address] >= config.max_per_address:
            reason = f"too many connections from your address: at most {config.max_per_address}\n"
            refusal = HTTPStatus.TOO_MANY_REQUESTS, reason
        else:
            return None
        self._runtime.counts["turned_away"] += 1
        return refusal

    async def _converse(self, peer: Socket) -> None:
        self._pending.leave(peer.origin)
        connection = Connection(self._backend, peer)
        self.connections.add(connection)
        self._by_address[peer.address] += 1
        try:
            await connection.run()
        finally:
            self.connections.discard(connection)
            self._by_address[peer.address] -= 1
            if not self._by_address[peer.address]:
                del self._by_address[peer.address]
            peer.hang_up()

    async def _check_connections(self) -> None:
        self._pending.sweep()
        now = self._runtime.clock.monotonic()
        for connection in list(self.connections):
            connection.check(now)
