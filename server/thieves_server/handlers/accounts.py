"""Signing in, one name's devices, and moderating."""

from dataclasses import dataclass

from thieves_protocol.messages import devices as d
from thieves_protocol.messages import session as m
from thieves_protocol.messages.base import Reply

from ..runtime.tasks import Tasks
from ..service.accounts.access import Access
from ..service.accounts.accounts import Accounts
from ..service.accounts.devices import Devices
from ..service.accounts.invites import Invites
from ..service.accounts.onlookers import Onlookers
from ..service.accounts.sanctions import Sanctions
from ..service.accounts.server_key import ServerIdentity
from ..service.events.bans import EventBans
from ..service.session import Player, Session
from ..store.base import Store
from .registry import handles


@dataclass
class AccountHandlers:
    store: Store
    server: ServerIdentity
    invites: Invites
    accounts: Accounts
    onlookers: Onlookers
    devices: Devices
    access: Access
    sanctions: Sanctions
    bans: EventBans
    tasks: Tasks

    @handles(m.Peek, "greeted")
    async def peek(self, session: Session, request: m.Peek) -> Reply:
        grant = await self.invites.look_up(request.code, session.peer.address)
        if session.signed_in:
            return await self.invites.describe(grant, session.player.id)
        return await self.invites.describe(grant)

    @handles(m.SignIn, "greeted", cost=5)
    async def sign_in(self, session: Session, request: m.SignIn) -> Reply:
        await self.accounts.sign_in(session, request)
        # Nobody's sign-in should wait for this write, or fail with it.
        self.tasks.start(self.devices.note_use(session.player))
        return self._welcome(session.player)

    @handles(m.LookIn, "greeted", cost=5)
    async def look_in(self, session: Session, request: m.LookIn) -> Reply:
        await self.onlookers.admit(session, request.code)
        return self._welcome(session.player)

    def _welcome(self, player: Player) -> m.Welcome:
        server, access = self.server, self.access
        return m.Welcome(
            player.name,
            player.role,
            server.address,
            self.store.now(),
            access.private,
            server.site,
            access.club,
            player.owner,
        )

    @handles(m.MoveIdentity, "guest", cost=20)
    async def move_identity(self, session: Session, request: m.MoveIdentity) -> Reply:
        return await self.devices.code(session.player, "move")

    @handles(d.LinkDevice, "guest", cost=20)
    async def link_device(self, session: Session, request: d.LinkDevice) -> Reply:
        return await self.devices.code(session.player, "link" if request.keep else "once")

    @handles(d.ListDevices, "guest", cost=5)
    async def list_devices(self, session: Session, request: d.ListDevices) -> Reply:
        return d.Devices(await self.devices.of(session.player))

    @handles(d.SignOutDevice, "guest", cost=20)
    async def sign_out_device(self, session: Session, request: d.SignOutDevice) -> None:
        await self.devices.sign_out(session.player, request.device)

    @handles(m.Moderate, "organiser", cost=5)
    async def moderate(self, session: Session, request: m.Moderate) -> None:
        name = await self.bans.account_name(request.event, request.name)
        await self.sanctions.moderate(request.action, name, session.player.name)
        await self.access.enforce()
        await self.bans.apply_bans()
