"""Meeting the server, signing in, and moderating."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from thieves_protocol import codec
from thieves_protocol.address import Address
from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages import session as m
from thieves_protocol.messages.base import Ok, Reply

from ..runtime import logging
from ..runtime.config import Config
from ..service.accounts.accounts import Accounts
from ..service.accounts.invites import Invites
from ..service.accounts.sanctions import Sanctions
from ..service.accounts.server_key import ServerIdentity
from ..service.health import Health
from ..service.session import Session
from .registry import handles

# A local server's way to open itself to the LAN. It takes its user's token and gives the new address.
Share = Callable[[str], Awaitable[Address]]


@dataclass
class SessionHandlers:
    config: Config
    server: ServerIdentity
    health: Health
    invites: Invites
    accounts: Accounts
    sanctions: Sanctions
    open_to_lan: Share | None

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

    @handles(m.Peek)
    async def peek(self, session: Session, request: m.Peek) -> Reply:
        grant = await self.invites.look_up(request.code, session.peer.address)
        return m.Invitation(grant.opens, grant.name)

    @handles(m.SignIn, cost=5)
    async def sign_in(self, session: Session, request: m.SignIn) -> Reply:
        await self.accounts.sign_in(session, request)
        player, now = session.player, self.health.pong().now
        return m.Welcome(player.name, player.role, self.server.address, now, self.config.private)

    @handles(m.Ping)
    async def ping(self, session: Session, request: m.Ping) -> Reply:
        return self.health.pong()

    @handles(m.Share)
    async def share(self, session: Session, request: m.Share) -> Reply:
        if self.open_to_lan is None:
            raise Refusal(RefusalCode.NOT_LOCAL, "only a local server can be opened to the LAN this way")
        return m.Shared(await self.open_to_lan(request.token))

    @handles(m.MoveIdentity, cost=20)
    async def move_identity(self, session: Session, request: m.MoveIdentity) -> Reply:
        return await self.accounts.identity_code(session.player.id, session.player.name)

    @handles(m.Moderate)
    async def moderate(self, session: Session, request: m.Moderate) -> Reply:
        name = await self.sanctions.moderate(request.action, request.name)
        logging.info("moderated", action=request.action, name=name, by=session.player.name)
        return Ok()
