"""Where a server is, and how a client knows that it has reached the right one."""

import hashlib
import ipaddress
import re
from typing import Literal
from urllib.parse import urlsplit

from msgspec import Struct

from .errors import BadInput
from .text import quoted

DEFAULT_PORT = 4040
FINGERPRINT_BYTES = 12
# The common name in a certificate that a server made for itself.
OWN_CERTIFICATE_NAME = "Thieves server"
_LONGEST = 270  # the longest host name, with a scheme and a port

# plain: no TLS. pinned: the server's own key, known by its fingerprint. certified: the usual authorities.
Trust = Literal["plain", "pinned", "certified"]


class Address(Struct, frozen=True):
    host: str
    port: int
    trust: Trust
    fingerprint: bytes = b""

    @property
    def place(self) -> str:
        """`host:port`."""
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def url(self) -> str:
        return f"{'ws' if self.trust == 'plain' else 'wss'}://{self.place}/"


def fingerprint_of(certificate: bytes) -> bytes:
    """The start of the SHA-256 of a DER certificate: as much as fits an invite of one line."""
    return hashlib.sha256(certificate).digest()[:FINGERPRINT_BYTES]


def proof_text(nonce: bytes) -> bytes:
    """What a server signs, without TLS, to show that it holds its key."""
    return b"thieves proof 1\0" + nonce


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def parse_place(text: str) -> tuple[str, int, bool | None]:
    """Read `host`, `host:port`, `[::1]:port` or a ws, wss, http or https URL. Raises BadInput.

    Returns the host, the port, and whether a scheme asked for TLS (None without a scheme).
    """
    typed = text.strip()
    problem = BadInput(f"{quoted(text)} is not a server address: write it like example.org:{DEFAULT_PORT}")
    if len(typed) > _LONGEST:
        raise problem
    if typed.count(":") > 1 and re.fullmatch(r"[0-9a-fA-F:]+", typed):
        typed = f"[{typed}]"
    try:
        parts = urlsplit(typed if "://" in typed else f"//{typed}")
        host = (parts.hostname or "").encode("idna").decode()
        tls = {"": None, "ws": False, "http": False, "wss": True, "https": True}[parts.scheme]
        port = {None: DEFAULT_PORT, False: 80, True: 443}[tls] if parts.port is None else parts.port
        if ":" in host:
            ipaddress.IPv6Address(host)
    except (ValueError, KeyError):
        raise problem from None
    if not port or parts.username or not re.fullmatch(r"[a-z0-9_.:-]+", host):
        raise problem
    if parts.path.strip("/"):
        mistyped = "" if parts.scheme else " (if that is an invite, it is mistyped or cut short)"
        raise BadInput(
            f"{quoted(text)} has a path{mistyped}, and a server's address cannot: give the server a host name"
            f" or a port of its own, like example.org:{DEFAULT_PORT}"
        )
    return host, port, tls
