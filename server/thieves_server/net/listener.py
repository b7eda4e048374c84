"""Listening: who is let in, and how everyone is let go."""

import asyncio
import math
import socket
from functools import partial
from http import HTTPStatus

from websockets.http11 import Request

from thieves_protocol.errors import Refusal

from ..runtime import logging
from ..runtime.ledger import ALL_CONNECTIONS
from ..service.accounts.server_key import ServerIdentity
from ..service.exports import feeds
from ..store.base import Unavailable
from . import monitoring
from .accept import MOST_ARRIVING, Entrance, PendingHandshakes, accept_forever, allow_many_files
from .addresses import client_address, is_trusted_proxy, visitor_address
from .admission import Arrival
from .connection import Backend, Connection
from .http import HttpLink, Page, text_page
from .requests import header
from .socket import Outbox, Socket
from .static import StaticFiles

_DRAIN_SECONDS = 2
_SERVICE_RESTART = 1012
_FILES_FOR_OTHER_USES = 64
# A stranger can cause the same refusals as a faulty proxy, so one line for good could hide the real one.
_WARN_AGAIN_SECONDS = 600
_LONGEST_LOGGED = 100
_UNTRUSTED_PROXY = (
    "requests come through a proxy that is not trusted, so its players share one address and its limits:"
    " if it is yours, name it with --trusted-proxy and have it send X-Forwarded-For"
)


class Listener:
    def __init__(self, backend: Backend, server: ServerIdentity, gauges: monitoring.Gauges) -> None:
        self.connections: set[Connection] = set()
        self._backend, self._runtime = backend, backend.runtime
        self._server = server
        self._metrics = monitoring.Metrics(backend, gauges)
        self._files = StaticFiles.shipped()
        self._outbox = Outbox()
        self._draining = False
        self._quiet_until: dict[str, float] = {}  # by warning
        self._listening: dict[int, tuple[socket.socket, asyncio.Task[object]]] = {}
        # A node that ran out of descriptors could neither turn anyone away nor reach its store.
        files = allow_many_files() - _FILES_FOR_OTHER_USES
        arriving = min(MOST_ARRIVING, files // 4)
        self._pending = PendingHandshakes(
            backend.config, arriving, lambda: self._runtime.counts.update(["shed"])
        )
        self._most = min(backend.config.max_connections, files - arriving)

    def listen(self, bound: socket.socket, entrance: Entrance) -> int:
        """Returns the socket's port."""
        if self._most < self._backend.config.max_connections:
            logging.info("the limit on open files lowers --max-connections", connections=self._most)
        tasks = self._runtime.tasks
        if not self._listening:
            tasks.repeat("check of connections", 1, self._check_connections)
            self._metrics.keep_reporting()
        new_link = partial(HttpLink, partial(self._take_request, entrance))
        accept = partial(accept_forever, bound, entrance.tls, self._pending, tasks, new_link)
        port = int(bound.getsockname()[1])
        self._listening[port] = bound, tasks.supervise("accept loop", accept)
        return port

    async def stop_listening(self, port: int) -> None:
        """The connections that came in by this port stay."""
        bound, accepting = self._listening.pop(port)
        accepting.cancel()
        await asyncio.wait([accepting])
        bound.close()

    async def drain(self) -> None:
        """Stop listening, let requests in hand finish, and tell each client to come back."""
        self._draining = True
        for port in list(self._listening):
            await self.stop_listening(port)
        if goodbyes := [asyncio.create_task(self._send_off(connection)) for connection in self.connections]:
            await asyncio.wait(goodbyes, timeout=_DRAIN_SECONDS)
        for goodbye in goodbyes:
            goodbye.cancel()
        for connection in self.connections:
            connection.socket.abort()

    @staticmethod
    async def _send_off(connection: Connection) -> None:
        async with connection.session.lock:
            connection.socket.hang_up(_SERVICE_RESTART)
            connection.session.close()
        await asyncio.shield(connection.socket.closed)

    def _take_request(self, entrance: Entrance, link: HttpLink, request: Request) -> None:
        self._pending.renew(link.peer)
        self._runtime.tasks.start(self._answer(entrance, link, request))

    async def _answer(self, entrance: Entrance, link: HttpLink, request: Request) -> None:
        config = self._backend.config
        arrival = Arrival(request, link.peer[0], link.encrypted, entrance, self._server, config.public_url)
        address = client_address(link.peer[0], request.headers.get_all("X-Forwarded-For"), config)
        if entrance.cloudflare:
            address = visitor_address(link.peer[0], request.headers)
        # A personal server has no flag with which to trust its tunnel.
        if arrival.proxied and not (
            entrance.shared or entrance.tunnel or is_trusted_proxy(link.peer[0], config)
        ):
            self._warn(_UNTRUSTED_PROXY, math.inf, proxy=link.peer[0])
        new_socket = partial(
            Socket,
            self._runtime,
            self._outbox,
            address=address,
            encrypted=arrival.encrypted,
            shared=entrance.shared,
        )
        if page := await self._page(arrival):
            link.respond(request, page)
            return
        # It is counted before it is let in, so that two workers cannot both give away the last place.
        ledger = self._runtime.ledger
        counts = ledger.add(ALL_CONNECTIONS, 1), ledger.add(f"address {address}", 1)
        try:
            if page := self._turn_away(*counts):
                link.respond(request, page)
            elif peer := link.upgrade(request, new_socket):
                self._pending.leave(link.peer)
                await self._converse(peer)
        finally:
            ledger.add(ALL_CONNECTIONS, -1)
            ledger.add(f"address {address}", -1)

    async def _page(self, arrival: Arrival) -> Page | None:
        """The answer to anything but a websocket's request that may be accepted."""
        request = arrival.request
        path = request.path.partition("?")[0]
        if self._draining:
            return text_page(HTTPStatus.SERVICE_UNAVAILABLE, "the server is restarting\n")
        if refusal := arrival.refuse_plain_text():
            return refusal
        if path == "/healthz":
            return await monitoring.health(self._backend.health)
        if path == "/metrics":
            return await self._metrics.page(arrival)
        websocket = path == "/" and arrival.wants_websocket
        if mismatch := arrival.refuse_websocket() if websocket else arrival.refuse_page():
            named = {name: header(request, name)[:_LONGEST_LOGGED] for name in ("host", "origin")}
            self._warn(mismatch.cause, _WARN_AGAIN_SECONDS, advice=mismatch.advice, **named)
            return mismatch.page
        if path.startswith(feeds.PREFIX) and request.method in ("GET", "HEAD"):
            return await self._calendar_feed(path)
        return None if websocket else self._files.page(request, path, arrival.own_origins)

    async def _calendar_feed(self, path: str) -> Page:
        try:
            content = await self._backend.calendar_feed(path)
        except (Refusal, Unavailable):
            # A calendar that is told 404 may drop its subscription.
            return text_page(HTTPStatus.SERVICE_UNAVAILABLE, "try again later\n")
        if content is None:
            return text_page(HTTPStatus.NOT_FOUND, "no such calendar: its address may have been replaced\n")
        return text_page(HTTPStatus.OK, content.decode(), "calendar")

    def _warn(self, event: str, quiet_seconds: float, **fields: str) -> None:
        if (now := self._runtime.clock.monotonic()) >= self._quiet_until.get(event, now):
            self._quiet_until[event] = now + quiet_seconds
            logging.warn(event, **fields)

    def _turn_away(self, in_all: int, from_address: int) -> Page | None:
        config = self._backend.config
        if in_all > config.max_connections or len(self.connections) >= self._most:
            refusal = text_page(HTTPStatus.SERVICE_UNAVAILABLE, "the server is full: try again later\n")
        elif from_address > config.max_per_address:
            reason = f"too many connections from your address: at most {config.max_per_address}\n"
            refusal = text_page(HTTPStatus.TOO_MANY_REQUESTS, reason)
        else:
            return None
        self._runtime.counts["turned_away"] += 1
        return refusal

    async def _converse(self, peer: Socket) -> None:
        connection = Connection(self._backend, peer)
        self.connections.add(connection)
        try:
            await connection.run()
        finally:
            self.connections.discard(connection)
            peer.hang_up()

    async def _check_connections(self) -> None:
        self._pending.sweep()
        now = self._runtime.clock.monotonic()
        for connection in [it for it in self.connections if it.check_at <= now or it.session.lock.taken]:
            connection.check(now)
