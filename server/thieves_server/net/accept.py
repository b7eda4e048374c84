"""The listening socket, and the connections that it has accepted but that are not yet websockets."""

import asyncio
import contextlib
import errno
import itertools
import resource
import socket
import ssl
from collections.abc import Callable
from typing import NamedTuple

from thieves_protocol.errors import ThievesError

from ..runtime import logging
from ..runtime.config import Config
from ..runtime.tasks import Tasks
from .addresses import client_address, is_trusted_proxy
from .http import REQUEST_SECONDS, HttpLink

MOST_ARRIVING = 2048
# This many past an address's limit are accepted, so that they can be told why they are turned away.
SPARE_ARRIVALS = 64
_TLS_FIRST_BYTE = b"\x16"
_BACKLOG = 2048
_ACCEPTED_AT_A_TIME = 32
_RETRY_SECONDS = 0.1
# The buffers are small, because a flood is parsed a buffer at a time and a stalled reader must fill one.
_RECEIVE_BUFFER = 16 * 1024
_SEND_BUFFER = 64 * 1024
# macOS refuses more than its kernel's limit, without saying what that is.
_FILES_TO_ASK_FOR = (1_048_576, 65_536, 24_576, 10_240)


class PortInUse(ThievesError):
    pass


class Entrance(NamedTuple):
    """What a listening port speaks. Without `tls` that is plain text, to anyone."""

    tls: ssl.SSLContext | None = None
    lan: bool = False  # plain text too, for browsers with private addresses
    tunnel: bool = False  # plain text too, for a tunnel on this machine that leads here from outside
    shared: bool = False  # whether it is the port that a personal server opens to other people
    cloudflare: bool = False  # whether that tunnel is cloudflared, which says who each visitor is


class PendingHandshakes:
    """Connections that are in a handshake or fetch pages, which no other limit counts.

    When there are too many, the longest quiet from the busiest address goes, so silence locks nobody out.
    """

    def __init__(self, config: Config, most: int, on_shed: Callable[[], None]) -> None:
        self._config = config
        self._most = most
        self._on_shed = on_shed
        self._waiting: dict[str, dict[tuple[str, int], socket.socket]] = {}
        self._count = 0

    def arrive(self, link: socket.socket, peer: tuple[str, int]) -> bool:
        """Returns whether another connection was shed to make way."""
        neighbours = self._waiting.setdefault(client_address(peer[0], (), self._config), {})
        self._count += neighbours.pop(peer, None) is None
        neighbours[peer] = link
        crowded = len(neighbours) > self._config.max_per_address + SPARE_ARRIVALS
        if crowded and not is_trusted_proxy(peer[0], self._config):
            self._shed_oldest(neighbours)
        elif self._count > self._most:
            self._shed_oldest(max(self._waiting.values(), key=len))
        else:
            return False
        return True

    def renew(self, peer: tuple[str, int]) -> None:
        """It has made a request, so a browser's idle connections go before the ones that it is using."""
        neighbours = self._waiting.get(client_address(peer[0], (), self._config), {})
        if peer in neighbours:
            neighbours[peer] = neighbours.pop(peer)

    def leave(self, peer: tuple[str, int]) -> None:
        neighbours = self._waiting.get(client_address(peer[0], (), self._config), {})
        self._count -= neighbours.pop(peer, None) is not None

    def sweep(self) -> None:
        """Forget those that have closed."""
        self._waiting = {
            address: still_open
            for address, links in self._waiting.items()
            if (still_open := {peer: link for peer, link in links.items() if link.fileno() >= 0})
        }
        self._count = sum(map(len, self._waiting.values()))

    def _shed_oldest(self, links: dict[tuple[str, int], socket.socket]) -> None:
        self._count -= 1
        # It is only shut down. The event loop owns the descriptor, and closes it on reading the end.
        with contextlib.suppress(OSError):
            links.pop(next(iter(links))).shutdown(socket.SHUT_RDWR)
            self._on_shed()


async def accept_forever(
    listening: socket.socket,
    tls: ssl.SSLContext | None,
    pending: PendingHandshakes,
    tasks: Tasks,
    new_link: Callable[[], HttpLink],
) -> None:
    loop = asyncio.get_running_loop()

    async def shake_hands(link: socket.socket) -> None:
        # A failed handshake closes the link, and is too common to report.
        with contextlib.suppress(OSError):
            if tls and await _first_byte(link) == _TLS_FIRST_BYTE:
                await loop.connect_accepted_socket(
                    new_link, link, ssl=tls, ssl_handshake_timeout=REQUEST_SECONDS
                )
            else:
                await loop.connect_accepted_socket(new_link, link)

    failing = False
    for count in itertools.count(1):
        # `loop.sock_accept` logs an error on Python 3.11 if it is cancelled just as a connection arrives.
        try:
            link, peer = listening.accept()
        except (BlockingIOError, ConnectionError):
            await _readable(listening)
            continue
        except OSError as error:
            # The system is out of descriptors or memory, until some connections have closed.
            if not failing:
                logging.warn("cannot accept connections", reason=error.strerror)
            failing = True
            await asyncio.sleep(_RETRY_SECONDS)
            continue
        failing = False
        link.setblocking(False)
        tasks.start(shake_hands(link))
        # Accepting does not wait while others are queued, but what was shed needs a turn to be closed.
        if pending.arrive(link, peer[:2]) or count % _ACCEPTED_AT_A_TIME == 0:
            await asyncio.sleep(0)


async def _first_byte(link: socket.socket) -> bytes:
    """It is left unread. Closes the link and raises OSError if none comes in time."""
    try:
        async with asyncio.timeout(REQUEST_SECONDS):
            await _readable(link)
        return link.recv(1, socket.MSG_PEEK)
    except BaseException:
        link.close()
        raise


async def _readable(link: socket.socket) -> None:
    loop, readable = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(link.fileno(), readable.set)
    try:
        await readable.wait()
    finally:
        loop.remove_reader(link.fileno())


def listen_on(host: str, port: int, shared: bool = False) -> socket.socket:
    """Linux spreads a `shared` port's connections over all its sockets. Raises ThievesError."""
    try:
        choices = socket.getaddrinfo(host or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
        family, kind, protocol, _, address = min(choices, key=lambda choice: choice[0] != socket.AF_INET)
        # The protocol is named, because otherwise asyncio would leave Nagle's delay on for every connection.
        listening = socket.socket(family, kind, protocol)
    except (OSError, UnicodeError):
        raise ThievesError(f"cannot listen on {host}: this machine has no such address") from None
    try:
        listening.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        if shared:
            listening.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        listening.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _RECEIVE_BUFFER)
        listening.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER)
        listening.bind(address)
        listening.listen(_BACKLOG)
        listening.setblocking(False)
    except OSError as error:
        listening.close()
        if error.errno == errno.EADDRINUSE:
            raise PortInUse(f"port {port} is already in use: choose another with --port") from None
        raise ThievesError(f"cannot listen on {host} port {port}: {(error.strerror or '').lower()}") from None
    return listening


def allow_many_files() -> int:
    """Raise this process's limit on open files as far as the system lets it, and return the limit."""
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in _FILES_TO_ASK_FOR:
        wanted = wanted if most == resource.RLIM_INFINITY else min(wanted, most)
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, wanted), most))
            return max(allowed, wanted)
    return allowed
