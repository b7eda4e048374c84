"""The listening socket, and the connections that it has accepted but that are not yet websockets."""

import contextlib
import errno
import resource
import socket
from collections.abc import Callable
from typing import Any

from thieves_protocol.errors import ThievesError

from ..runtime.config import Config
from .addresses import client_address, is_trusted_proxy

MOST_ARRIVING = 2048
# Room for those past an address's limit to be told why they are turned away.
SPARE_ARRIVALS = 64
_SHED_AT_A_TIME = 4
# A flood is parsed a buffer at a time, and a stalled reader fills one before it shows.
_RECEIVE_BUFFER = 16 * 1024
_SEND_BUFFER = 64 * 1024
# macOS refuses more than its kernel's limit, without saying what that is.
_FILES_TO_ASK_FOR = (1_048_576, 65_536, 24_576, 10_240)


class PortInUse(ThievesError):
    pass


class Porch:
    """Connections still in their TLS or HTTP handshake, which no other limit counts.

    When there are too many, the oldest from the busiest address goes, so silence locks nobody out.
    """

    def __init__(self, config: Config, most: int, on_shed: Callable[[], None]) -> None:
        self.just_shed = 0
        self._config = config
        self._most = most
        self._on_shed = on_shed
        self._waiting: dict[str, dict[tuple[str, int], socket.socket]] = {}
        self._count = 0

    def arrive(self, link: socket.socket, peer: tuple[str, int]) -> None:
        neighbours = self._waiting.setdefault(client_address(peer[0], (), self._config), {})
        self._count += neighbours.pop(peer, None) is None
        neighbours[peer] = link
        crowded = len(neighbours) > self._config.max_per_address + SPARE_ARRIVALS
        if crowded and not is_trusted_proxy(peer[0], self._config):
            self._shed_oldest(neighbours)
        elif self._count > self._most:
            self._shed_oldest(max(self._waiting.values(), key=len))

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
        self.just_shed += 1
        # Not closed: the event loop owns the descriptor, and closes it on reading the end.
        with contextlib.suppress(OSError):
            links.pop(next(iter(links))).shutdown(socket.SHUT_RDWR)
            self._on_shed()


class _Door(socket.socket):
    porch: Porch

    def accept(self) -> tuple[socket.socket, Any]:
        if self.porch.just_shed >= _SHED_AT_A_TIME:
            # The loop accepts until this error, and only then closes those that were shed.
            self.porch.just_shed = 0
            raise BlockingIOError
        link, peer = super().accept()
        self.porch.arrive(link, peer[:2])
        return link, peer


def open_door(host: str, port: int, porch: Porch) -> socket.socket:
    """Raises ThievesError."""
    try:
        choices = socket.getaddrinfo(host or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
        family, kind, protocol, _, address = min(choices, key=lambda choice: choice[0] != socket.AF_INET)
        # With the protocol named, or asyncio would leave Nagle's delay on for every connection.
        door = _Door(family, kind, protocol)
    except (OSError, UnicodeError):
        raise ThievesError(f"cannot listen on {host}: this machine has no such address") from None
    door.porch = porch
    try:
        door.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        door.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _RECEIVE_BUFFER)
        door.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER)
        door.bind(address)
        door.listen()
    except OSError as error:
        door.close()
        if error.errno == errno.EADDRINUSE:
            raise PortInUse(f"port {port} is already in use: choose another with --port") from None
        raise ThievesError(f"cannot listen on {host} port {port}: {(error.strerror or '').lower()}") from None
    return door


def allow_many_files() -> int:
    """Raise this process's limit on open files as far as the system lets it, and return the limit."""
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in _FILES_TO_ASK_FOR:
        wanted = wanted if most == resource.RLIM_INFINITY else min(wanted, most)
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, wanted), most))
            return max(allowed, wanted)
    return allowed
