"""Finding, entering, following and organising events."""

from dataclasses import dataclass

from thieves_protocol.messages import events as m
from thieves_protocol.messages.base import Ok, Reply
from thieves_protocol.messages.evenings import ChangeEntrant, EnterEvent, PairByHand

from ..domain.event.audit_log import log_lines
from ..service.events.entrant_actions import EntrantActions
from ..service.events.organiser_actions import OrganiserActions
from ..service.session import Session
from .registry import handles

_LOG_PAGE = 20


@dataclass
class EventHandlers:
    entrant_actions: EntrantActions
    organiser_actions: OrganiserActions

    @handles(m.ListEvents, cost=20)
    async def list_events(self, session: Session, request: m.ListEvents) -> Reply:
        return await self.entrant_actions.listing(session.player, request.skip)

    @handles(m.FollowEvent, cost=5)
    async def follow_event(self, session: Session, request: m.FollowEvent) -> Reply:
        log = await self.entrant_actions.find(session, request.event, request.code)
        await self.entrant_actions.follow(session, log.id, request.code, request.seat, request.boards)
        return Ok()

    @handles(EnterEvent, cost=5)
    async def enter_event(self, session: Session, request: EnterEvent) -> Reply:
        await self.entrant_actions.enter_uninvited(
            session, await self.entrant_actions.find(session, request.event), request.me
        )
        return Ok()

    @handles(m.Withdraw, cost=20)
    async def withdraw(self, session: Session, request: m.Withdraw) -> Reply:
        log = await self.entrant_actions.find(session, request.event)
        await self.entrant_actions.withdraw(session.player, log, request.withdrawn)
        return Ok()

    @handles(m.GetReport, cost=20)
    async def get_report(self, session: Session, request: m.GetReport) -> Reply:
        log = await self.entrant_actions.find(session, request.event, request.code)
        return await self.entrant_actions.report(session, log)

    @handles(m.GetEventLog, cost=10)
    async def get_event_log(self, session: Session, request: m.GetEventLog) -> Reply:
        log = await self.entrant_actions.find(session, request.event, request.code)
        return m.EventLog(log_lines(log.state, max(request.first, 1), _LOG_PAGE, scores=True))

    @handles(m.Organise, cost=5)
    async def organise(self, session: Session, request: m.Organise) -> Reply:
        await self.organiser_actions.act(
            session.player, await self.entrant_actions.find_own(session, request.event), request
        )
        return Ok()

    @handles(m.AddEntrants, cost=20)
    async def add_entrants(self, session: Session, request: m.AddEntrants) -> Reply:
        log = await self.entrant_actions.find_own(session, request.event)
        return await self.organiser_actions.add_entrants(session.player, log, request.names, request.check_in)

    @handles(ChangeEntrant, cost=5)
    async def change_entrant(self, session: Session, request: ChangeEntrant) -> Reply:
        log = await self.entrant_actions.find_own(session, request.event)
        await self.organiser_actions.change_entrant(session.player, log, request)
        return Ok()

    @handles(PairByHand, cost=20)
    async def pair_by_hand(self, session: Session, request: PairByHand) -> Reply:
        log = await self.entrant_actions.find_own(session, request.event)
        await self.organiser_actions.pair_by_hand(session.player, log, request)
        return Ok()

    @handles(m.AddBots, cost=20)
    async def add_bots(self, session: Session, request: m.AddBots) -> Reply:
        log = await self.entrant_actions.find_own(session, request.event)
        await self.organiser_actions.add_bots(session.player, log, request.level, request.fill)
        return Ok()

    @handles(m.MoveSeat, cost=20)
    async def move_seat(self, session: Session, request: m.MoveSeat) -> Reply:
        log = await self.entrant_actions.find_own(session, request.event)
        return await self.organiser_actions.move_seat(session.player, log, request.name)

    @handles(m.ExtendWindow, cost=5)
    async def extend_window(self, session: Session, request: m.ExtendWindow) -> Reply:
        await self.organiser_actions.extend_window(
            session.player, await self.entrant_actions.find_own(session, request.event), request.by
        )
        return Ok()

    @handles(m.RotateInvites, cost=20)
    async def rotate_invites(self, session: Session, request: m.RotateInvites) -> Reply:
        await self.organiser_actions.rotate_invites(
            session.player, await self.entrant_actions.find_own(session, request.event)
        )
        return Ok()
