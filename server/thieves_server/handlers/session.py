"""Meeting the server: its version, its key, its clock and its addresses."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import NamedTuple

from thieves_protocol import codec
from thieves_protocol.address import Address
from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.messages import session as m
from thieves_protocol.messages.base import Reply

from ..runtime.config import Config
from ..service.accounts.server_key import ServerIdentity
from ..service.health import Health
from ..service.session import Session
from .registry import handles

_LONGEST_QR_TEXT = 600


class LocalOwner(NamedTuple):
    """What a local server offers to its own user, who knows its token."""

    token: str
    share: Callable[
        [str], Awaitable[Address]
    ]  # takes the token, opens the server to the LAN, gives the address


@dataclass
class SessionHandlers:
    config: Config
    server: ServerIdentity
    health: Health
    local: LocalOwner | None

    @handles(m.Hello, cost=5)
    async def hello(self, session: Session, request: m.Hello) -> Reply:
        if not codec.OLDEST_VERSION <= request.version <= codec.VERSION:
            newer = request.version > codec.VERSION
            remedy = (
                "is newer than the server: ask its host to upgrade" if newer else "is not one that exists"
            )
            reason = f"your client's protocol version ({request.version}) {remedy}; it speaks {codec.VERSION}"
            raise Refusal(RefusalCode.VERSION, reason)
        session.greeted = True
        # An impostor could fetch a proof over TLS, and pass it on to a client that reached it without.
        if session.peer.encrypted or self.config.pinned:
            return m.Greeting(request.version)
        return m.Greeting(request.version, self.server.key.certificate, self.server.key.prove(request.nonce))

    @handles(m.Ping)
    async def ping(self, session: Session, request: m.Ping) -> Reply:
        return self.health.pong()

    @handles(m.Share)
    async def share(self, session: Session, request: m.Share) -> Reply:
        if self.local is None:
            raise Refusal(RefusalCode.NOT_LOCAL, "only a local server can be opened to the LAN this way")
        return m.Shared(await self.local.share(request.token))

    @handles(m.Qr, cost=20, slow=True)
    async def qr(self, session: Session, request: m.Qr) -> Reply:
        import segno

        if not 0 < len(text := request.text.encode()) <= _LONGEST_QR_TEXT:
            raise BadInput(f"a QR code takes 1 to {_LONGEST_QR_TEXT} characters")
        code = await asyncio.to_thread(segno.make_qr, text)
        return m.QrCode(["".join(map(str, row)) for row in code.matrix])
