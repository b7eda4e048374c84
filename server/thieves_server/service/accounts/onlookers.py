"""Letting a connection in to watch, with no name and no account."""

from dataclasses import dataclass

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages.session import Role
from thieves_protocol.times import HOUR

from ...domain.connections import nameless_id
from ...eventlog.kinds import EVENT
from ...eventlog.runner import Runner
from ...store.stored import Account, Grant
from ..session import Player, Session
from .access import Access
from .invites import Invites
from .shared_games import SharedGames

# A wall that shows the podium must be able to reconnect, though a finished event admits no new guest.
_EVENT_OPEN_AFTERWARDS = 12 * HOUR


@dataclass
class Onlookers:
    """An onlooker gets no further than a newcomer with a name and the same invite would."""

    runner: Runner
    invites: Invites
    access: Access
    shared: SharedGames | None

    async def admit(self, session: Session, code: bytes) -> None:
        """Raises Refusal."""
        if session.signed_in:
            raise Refusal(RefusalCode.SIGNED_IN, "this connection has signed in already")
        address, records = session.peer.address, await self.access.records()
        grant = await self.invites.look_up(code, address) if code else None
        player = Player(nameless_id(address), "", "watcher", address, door=records.door, invite=code)
        if records.private:
            if not (grant and (role := await self._role_offered(grant, code))):
                raise await self.invites.no_entry(grant)
            if role == "guest":
                player = player._replace(role="guest", guest_of=(grant.target,))
        if self.shared and session.peer.shared:
            games = await self.shared.open_to("", Account(""), grant, code)
            player = player._replace(role="guest", guest_of=games, visiting=True)
        self.access.admit(session, player)

    async def _role_offered(self, grant: Grant, code: bytes) -> Role | None:
        if grant.opens.startswith("event") and (log := await self.runner.open(EVENT, grant.target)).exists:
            recent = self.runner.store.now() < log.state.changed_at + _EVENT_OPEN_AFTERWARDS
            if recent and log.state.admits_with(code, afterwards=True):
                return "guest"
        return await self.invites.role_offered(grant, code)
