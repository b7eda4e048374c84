"""An organiser's requests about the club and its members."""

from dataclasses import dataclass

from thieves_protocol.messages import club as m
from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.devices import Rename
from thieves_protocol.text import clean_name

from ..domain.shapes import recast
from ..service.accounts.access import Access
from ..service.accounts.club_log import ClubLog
from ..service.accounts.devices import Devices
from ..service.club.members import Members
from ..service.events.bans import EventBans
from ..service.events.events import Events
from ..service.events.renaming import Renaming
from ..service.limits import RENAME_COST, Limits
from ..service.session import Session
from ..store import key_of, stored
from .registry import handles


@dataclass
class ClubHandlers:
    limits: Limits
    members: Members
    devices: Devices
    events: Events
    log: ClubLog
    access: Access
    bans: EventBans
    renaming: Renaming

    @handles(m.GetClub, "organiser", cost=10)
    async def club(self, session: Session, request: m.GetClub) -> Reply:
        records, latest = await self.access.records(), await self.events.latest(0)
        return m.Club(
            name=records.club,
            members=len(records.members),
            kept_link=any(it.link for it in await self.devices.of(session.player)),
            planned=any(not it.plan.rehearsal for it in latest),
            rehearsed=any(it.plan.rehearsal and it.rounds for it in latest),
            under_way=any(it.rounds and not it.plan.rehearsal for it in latest),
        )

    @handles(m.NameClub, "organiser", cost=10)
    async def name_club(self, session: Session, request: m.NameClub) -> Reply:
        name = clean_name(request.name, "club's name", m.MAX_CLUB_NAME)
        await self.events.store.commit({}, {key_of.CLUB: stored.encode(name)})
        return await self.club(session, m.GetClub())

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
        return await self._carry_over(await self.members.rename(session.player, request.name, request.to))

    @handles(Rename, "guest", cost=20, recheck=True)
    async def rename_myself(self, session: Session, request: Rename) -> Reply:
        self.limits.spend(session.player, RENAME_COST)
        self.limits.count_new_name(session.player.address)
        return await self._carry_over(await self.members.rename_myself(session.player, request.name))

    async def _carry_over(self, changed: m.MemberChanged) -> m.MemberChanged:
        await self.access.enforce()
        await self.renaming.carry_over([*changed.displaced, changed.name])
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
