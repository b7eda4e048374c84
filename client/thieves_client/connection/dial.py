"""Opening a websocket to a server and learning which server it is, before any secret is sent."""

import asyncio
import contextlib
import os
import secrets
import socket
import ssl
from dataclasses import dataclass
from typing import TypeVar

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidProxy, InvalidStatus, ProxyError, WebSocketException
from websockets.proxy import get_proxy
from websockets.uri import parse_uri

from thieves_protocol import codec
from thieves_protocol.address import (
    OWN_CERTIFICATE_NAME,
    Address,
    fingerprint_of,
    is_loopback,
    parse_place,
    proof_text,
)
from thieves_protocol.errors import BadInput, ThievesError
from thieves_protocol.messages.base import Refused, Reply, Request
from thieves_protocol.messages.session import Greeting, Hello, place_proof_text
from thieves_protocol.text import plain

from ..files.keyring import Keyring

R = TypeVar("R", bound=Reply)

# Refusals after which trying again may help.
RETRYABLE = ("unavailable", "too-fast", "busy")
# OpenSSL's codes for the faults that only its strict mode finds, such as an authority with no keyUsage.
_STRICT_CHECKS = range(78, 95)
_STRICT_ADVICE = (
    "; from Python 3.13 on, a home-made authority needs keyUsage=critical,keyCertSign and"
    " basicConstraints=critical,CA:TRUE, and each certificate needs its key identifiers"
)


class Unreachable(ThievesError):
    """The server cannot be reached now. Trying again may help."""


class Untrusted(ThievesError):
    """Whatever answered is not the server that was meant. Nothing was sent to it."""


class _WrongTransport(Unreachable):
    """Something listens there, but not in the way that was tried."""


@dataclass(frozen=True)
class Connection:
    """An open websocket to a server that has proved which one it is."""

    socket: ClientConnection
    address: Address
    server: str  # its key's fingerprint or certified host name, under which my secrets for it are kept
    former: str = ""  # its certified host name, if it has proved a key too; older secrets are kept under that

    async def ask(self, request: Request, kind: type[R]) -> R:
        """One exchange, for use before anything else reads the socket."""
        request.id = 1
        try:
            await self.socket.send(codec.encode(request))
            while True:
                with contextlib.suppress(codec.UnknownMessage):
                    reply = codec.decode_reply(await self.socket.recv())
                    if isinstance(reply, Refused):
                        raise Unreachable(plain(reply.reason)) if reply.code in RETRYABLE else reply.refusal()
                    if reply.id == request.id:
                        break
        except WebSocketException:
            raise Unreachable(f"{self.address.place} closed the connection") from None
        except BadInput:
            reply = None
        if not isinstance(reply, kind):
            raise Unreachable(f"{self.address.place} does not answer like a Thieves server")
        return reply


async def dial(address: Address, seconds: float) -> Connection:
    """Raises Unreachable, Untrusted, or Refusal if the server will not talk to this client."""
    try:
        return await _dial(address, seconds)
    except Untrusted:
        if address.fingerprint:
            # The server may have got a certificate since, and can still prove the same key.
            with contextlib.suppress(ThievesError):
                connection = await _dial(Address(address.host, address.port, "certified"), seconds)
                if connection.server == f"key-{address.fingerprint.hex()}":
                    return connection
                connection.socket.transport.abort()
        raise


async def _dial(address: Address, seconds: float) -> Connection:
    # A server with a key of its own is on a local network as a rule, and is reached directly.
    direct = address.trust != "certified" or is_loopback(address.host)
    proxy = None if direct else get_proxy(parse_uri(address.url))
    # What comes before an @ is the proxy's user name and password.
    route = f"{address.place} through the proxy {plain(proxy.rpartition('@')[2])}" if proxy else address.place
    try:
        async with asyncio.timeout(seconds):
            return await _greet(await _open(address, proxy, route), address)
    except TimeoutError:
        raise Unreachable(f"cannot reach {route}: no answer") from None


async def dial_place(text: str, keyring: Keyring, seconds: float) -> Connection:
    """Dial an address as typed, which says nothing of whom to trust there."""
    host, port, tls = parse_place(text)
    bare = Address(host, port, "plain")
    known = keyring.known(bare.place)
    if tls is False:
        return await dial(bare, seconds)
    if tls is None and is_loopback(host):
        with contextlib.suppress(_WrongTransport):
            return await dial(bare, seconds)
    if known and (known.trust != "plain" or tls is None):
        return await dial(known, seconds)
    try:
        return await dial(Address(host, port, "certified"), seconds)
    except Untrusted as doubt:
        # A server with its own key is trusted on first sight. That risks no secret, because
        # each key gets secrets of its own.
        try:
            return await dial(Address(host, port, "pinned"), seconds)
        except Untrusted:
            raise doubt from None


async def _open(address: Address, proxy: str | None, route: str) -> ClientConnection:
    try:
        return await connect(
            address.url,
            ssl=_context(address),
            proxy=proxy or None,
            compression=None,
            max_size=codec.MAX_REPLY_BYTES,
            open_timeout=None,
            ping_interval=None,
            close_timeout=1,
        )
    except (OSError, EOFError, WebSocketException, ImportError, ValueError) as error:
        raise _explain(error, address, route) from None


def _explain(error: Exception, address: Address, route: str) -> ThievesError:
    match error:
        case ssl.SSLCertVerificationError():
            why = getattr(error, "verify_message", None) or error.args[0]
            strict = getattr(error, "verify_code", 0) in _STRICT_CHECKS
            return Untrusted(f"cannot trust {route}: {why}{_STRICT_ADVICE * strict}")
        case ssl.SSLError():
            return _WrongTransport(f"{route} does not speak TLS; for plain text, write ws://{address.place}")
        case InvalidStatus(response=response):
            said = plain(bytes(response.body[:120]).decode(errors="replace"))
            why = said if said and "<" not in said else "is it a Thieves server?"
            kind = _WrongTransport if response.status_code == 400 else Unreachable
            return kind(f"{route} answered HTTP {response.status_code}: {why}")
        case ProxyError() | ImportError():
            return Unreachable(f"cannot reach {route}: {plain(str(error))}")
        case socket.gaierror() | UnicodeError():
            return Unreachable(f"cannot reach {route}: no host has that name")
        case InvalidProxy() | ValueError() if route != address.place:
            # The library's own words would show the password.
            return Unreachable(f"cannot reach {route}: write a proxy's address like http://HOST:PORT")
        case OSError() if not isinstance(error, ConnectionResetError):
            why = os.strerror(error.errno).lower() if error.errno else "connection refused"
            return Unreachable(f"cannot reach {route}: {why}")
    return _WrongTransport(f"{route} does not answer like a Thieves server")


def _context(address: Address) -> ssl.SSLContext | None:
    if address.trust != "pinned":
        return ssl.create_default_context() if address.trust == "certified" else None

    class Pinned(ssl.SSLObject):
        def do_handshake(self) -> None:
            super().do_handshake()
            certificate = self.getpeercert(binary_form=True) or b""
            if address.fingerprint:
                if fingerprint_of(certificate) != address.fingerprint:
                    raise ssl.SSLCertVerificationError(
                        "its key is not the one expected; ask for a new invite"
                    )
            elif OWN_CERTIFICATE_NAME.encode() not in certificate:
                raise ssl.SSLCertVerificationError("its certificate is not a Thieves server's own")

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    context.sslobject_class = Pinned
    return context


async def _greet(websocket: ClientConnection, address: Address) -> Connection:
    nonce = secrets.token_bytes(16)
    try:
        place = address.place if address.trust == "certified" else ""
        greeting = await Connection(websocket, address, "").ask(Hello(codec.VERSION, nonce, place), Greeting)
        certificate = greeting.certificate
        if address.trust == "certified":
            host = f"host-{address.host.replace(':', '_')}"
            if _is_signed(place_proof_text(place, nonce), greeting.place_signature, certificate):
                return Connection(websocket, address, f"key-{fingerprint_of(certificate).hex()}", host)
            return Connection(websocket, address, host)
        if address.trust == "pinned":
            certificate = websocket.transport.get_extra_info("ssl_object").getpeercert(binary_form=True)
            address = Address(address.host, address.port, "pinned", fingerprint_of(certificate))
        elif not _is_signed(proof_text(nonce), greeting.signature, certificate):
            raise Untrusted(f"cannot trust {address.place}: it did not prove its key")
        return Connection(websocket, address, f"key-{fingerprint_of(certificate).hex()}")
    except BaseException:
        websocket.transport.abort()
        raise


def _is_signed(text: bytes, signature: bytes, certificate: bytes) -> bool:
    with contextlib.suppress(ValueError, InvalidSignature, UnsupportedAlgorithm, x509.InvalidVersion):
        key = x509.load_der_x509_certificate(certificate).public_key()
        if isinstance(key, ec.EllipticCurvePublicKey):
            key.verify(signature, text, ec.ECDSA(hashes.SHA256()))
            return True
    return False
