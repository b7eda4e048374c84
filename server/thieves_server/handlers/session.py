"""Meeting the server: its version, its key, its clock and its addresses."""

import hmac
from dataclasses import dataclass
from typing import Protocol

from msgspec.structs import replace

from thieves_protocol import codec
from thieves_protocol.address import is_loopback, proof_text
from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.messages import session as m
from thieves_protocol.messages.base import Reply

from ..runtime.config import Config
from ..service.accounts.server_key import ServerIdentity
from ..service.health import Health
from ..service.session import Peer, Session
from .registry import handles

_LAST_PORT = 65535


class LocalOwner(Protocol):
    """What a local server offers to its own user, who knows its token."""

    token: str

    @property
    def by_tunnel(self) -> bool:
        """Whether games are shared through a tunnel of its own, or last were."""

    async def listen(self, port: int) -> m.Shared:
        """Take this port for its own machine. Raises ThievesError."""

    async def share(self, request: m.Share) -> m.Shared:
        """Open the shared port. Raises ThievesError."""

    async def share_again(self) -> None:
        """The same, in the way that was last asked for."""

    def way_in(self, shared: bool) -> m.Shared:
        """What invites carry: for a shared game, or for one on this machine alone."""


@dataclass
class SessionHandlers:
    config: Config
    server: ServerIdentity
    health: Health
    local: LocalOwner | None

    @handles(m.Hello, "stranger", cost=5)
    async def hello(self, session: Session, request: m.Hello) -> Reply:
        if request.version != codec.VERSION:
            newer = request.version > codec.VERSION
            remedy = "newer than the server: ask its host to upgrade" if newer else "not one that exists"
            reason = f"your client's protocol version ({request.version}) is {remedy}"
            raise Refusal(RefusalCode.VERSION, f"{reason}; it speaks {codec.VERSION}")
        session.greeted = True
        key, greeting = self.server.key, m.Greeting(request.version)
        if self._is_mine(request.place):
            greeting.certificate = key.certificate
            greeting.place_signature = key.sign(m.place_proof_text(request.place, request.nonce))
        elif self._is_meant_to_be_plain(session.peer):
            greeting.certificate, greeting.signature = key.certificate, key.sign(proof_text(request.nonce))
        return greeting

    def _is_mine(self, place: str) -> bool:
        """Whether it is the certified address in invites, or this node's own port under that name."""
        address = self.server.address
        ports = (address.port, self.config.port) if self.config.cert else (address.port,)
        return address.trust == "certified" and place in (replace(address, port=it).place for it in ports)

    def _is_meant_to_be_plain(self, peer: Peer) -> bool:
        """Otherwise an impostor could fetch a proof, and pass it to a client that reached it without TLS."""
        on_the_lan = self.server.address.trust == "pinned" and not is_loopback(peer.address)
        return not (peer.encrypted or self.config.pinned or on_the_lan)

    @handles(m.Ping, "stranger")
    async def ping(self, session: Session, request: m.Ping) -> Reply:
        return self.health.pong()

    @handles(m.Share, "player")
    async def share(self, session: Session, request: m.Share) -> Reply:
        local = self._own_server(session, request.token, request.port)
        if request.internet and request.public_url:
            raise BadInput("a tunnel of the server's own has its own address")
        if request.program and not is_token(local, request.token.encode()):
            raise Refusal(RefusalCode.NOT_ALLOWED, "naming a program to run needs this server's token")
        return await local.share(request)

    @handles(m.Listen, "player", cost=20)
    async def listen(self, session: Session, request: m.Listen) -> Reply:
        return await self._own_server(session, "", request.port).listen(request.port)

    def _own_server(self, session: Session, token: str, port: int) -> LocalOwner:
        if self.local is None:
            raise Refusal(RefusalCode.NOT_LOCAL, "only a local server can be opened to others this way")
        if not (is_token(self.local, token.encode()) if token else session.player.owner):
            raise Refusal(RefusalCode.NOT_ALLOWED, "only this server's own user can open it to others")
        if not 0 <= port <= _LAST_PORT:
            raise BadInput(f"a port is a number from 1 to {_LAST_PORT}")
        return self.local


def is_token(local: LocalOwner | None, code: bytes) -> bool:
    return local is not None and hmac.compare_digest(code, local.token.encode())
