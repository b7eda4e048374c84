"""An organiser's requests about the club's members."""

from dataclasses import dataclass

from thieves_protocol.messages import club as m
from thieves_protocol.messages.base import Reply

from ..domain.shapes import recast
from ..service.accounts.access import Access
from ..service.accounts.club_log import ClubLog
from ..service.club.members import Members
from ..service.events.bans import EventBans
from ..service.events.renaming import Renaming
from ..service.limits import Limits
from ..service.session import Session
from .registry import handles


@dataclass
class ClubHandlers:
    limits: Limits
    members: Members
    log: ClubLog
    access: Access
    bans: EventBans
    renaming: Renaming

    @handles(m.AddMembers, "organiser", cost=2)
    async def add(self, session: Session, request: m.AddMembers) -> Reply:
        self.limits.spend(session.player, len(request.names))
        invites = await self.members.add(session.player, request.names)
        await self.access.enforce()
        await self.renaming.carry_over({name for it in invites for name in it.displaced})
        return m.MemberInvites(invites)

    @handles(m.ListMembers, "organiser", cost=5)
    async def listing(self, session: Session, request: m.ListMembers) -> Reply:
        return m.Members(await self.members.listing())

    @handles(m.ResetName, "organiser", cost=5)
    async def reset(self, session: Session, request: m.ResetName) -> Reply:
        invite = await self.members.reset(session.player, request.name)
        await self.access.enforce()
        return m.MemberInvites([invite])

    @handles(m.RenameMember, "organiser", cost=5)
    async def rename(self, session: Session, request: m.RenameMember) -> Reply:
        changed = await self.members.rename(session.player, request.name, request.to)
        await self.access.enforce()
        await self.renaming.carry_over(changed.displaced)
        return changed

    @handles(m.RemoveMember, "organiser", cost=5)
    async def remove(self, session: Session, request: m.RemoveMember) -> Reply:
        changed = await self.members.remove(session.player, request.name)
        await self.access.enforce()
        await self.bans.apply_bans()
        return changed

    @handles(m.GetClubLog, "organiser", cost=20)
    async def read_log(self, session: Session, request: m.GetClubLog) -> Reply:
        return m.ClubLog([recast(line, m.ClubLogLine) for line in await self.log.read()])
