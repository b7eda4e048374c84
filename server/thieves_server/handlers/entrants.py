"""What anyone can do at events: find, enter, follow, withdraw and read the results."""

from dataclasses import dataclass

from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.invites import RACE_ID
from thieves_protocol.messages import evenings
from thieves_protocol.messages import events as m
from thieves_protocol.messages.tables import WALL, GetTables, ShowTable, Tables
from thieves_protocol.text import clean_chat, quoted

from ..domain.event import codes, entering, views
from ..domain.event.audit_log import log_lines
from ..domain.event.round_tables import rounds_table, score_card
from ..domain.event.tables import standings_table, titles
from ..eventlog.log import EventLog
from ..service import permissions
from ..service.accounts.access import Access
from ..service.accounts.invites import Invites
from ..service.accounts.sanctions import Sanctions
from ..service.events.director import Director
from ..service.events.entries import Entries
from ..service.events.events import Events
from ..service.events.followers import Followers, code_in_hand, followed_event
from ..service.events.venue import EventFollower, Venues
from ..service.limits import Limits
from ..service.races.races import Races
from ..service.session import Session
from ..store.stored import Grant
from .registry import handles

_LOG_PAGE = 20


@dataclass
class EntrantHandlers:
    limits: Limits
    invites: Invites
    access: Access
    sanctions: Sanctions
    races: Races
    events: Events
    entries: Entries
    director: Director
    followers: Followers
    venues: Venues

    @handles(m.FollowEvent, "guest", cost=5)
    async def follow_event(self, session: Session, request: m.FollowEvent) -> None:
        log = await self.find(session, request.event, request.code)
        await self.follow(session, log.id, request.code, request.seat, request.boards)

    @handles(evenings.EnterEvent, "guest", cost=5)
    async def enter_uninvited(self, session: Session, request: evenings.EnterEvent) -> None:
        log = await self.find(session, request.event)
        player, event = session.player, log.state
        mine = event.entrant_of(player.id)
        if permissions.may_enter_uninvited(player, event, self.access.private):
            await self._enter(session, log, b"", request.me)
        elif mine:
            # A client repeats this request when it reconnects, which must not undo a withdrawal.
            await self.follow(session, log.id, seat=True)
        else:
            entering.check_not_over(event)
            raise Refusal(
                RefusalCode.NOT_ALLOWED, "only a member enters with no invite: ask the organiser for one"
            )

    @handles(m.Withdraw, "guest", cost=20)
    async def withdraw(self, session: Session, request: m.Withdraw) -> None:
        player, log = session.player, await self.find(session, request.event)
        await self.events.act(
            log, player, lambda it, by: entering.withdraw(it, player.id, request.withdrawn, by)
        )
        await self.director.carry_on(log)

    @handles(m.GetReport, "guest", cost=20)
    async def report(self, session: Session, request: m.GetReport) -> m.Report:
        log = await self.find(session, request.event, request.code)
        await self._recheck_organiser(session, log)
        await self._note_code(session, log)
        deal = log.state.deal_in_play
        race = await self.races.state_of(deal.dealt.race) if deal else None
        event, player = log.state, session.player
        view = views.event_view(event, race)
        standings = views.standings_view(event)
        me = views.rows_by_player(event, standings).get(player.id)
        watch = event.own_watch.get(player.id, b"") if me else b""
        may_enter = permissions.may_enter_uninvited(player, event, self.access.private)
        view = views.personal(view, event, me, watch, permissions.organises(player, event), may_enter)
        return m.Report(view, standings, views.round_reports(event))

    @handles(GetTables, "guest", cost=20)
    async def tables(self, session: Session, request: GetTables) -> Tables:
        event = (await self.find(session, request.event)).state
        standings = views.standings_view(event)
        if request.entrant is not None:
            return Tables([score_card(event, standings, request.entrant)])
        return Tables([standings_table(event, standings), rounds_table(event, standings)])

    @handles(ShowTable, "guest", cost=2)
    async def show_table(self, session: Session, request: ShowTable) -> None:
        if not isinstance(follower := session.subscription, EventFollower):
            raise BadInput("follow an event before naming one of its tables")
        if request.title not in ("", WALL, *titles((await self.events.find(followed_event(session))).state)):
            raise BadInput(f"this event has no table {quoted(request.title)}")
        follower.table = request.title
        await follower.audience.update(follower)

    @handles(m.GetEventLog, "guest", cost=10)
    async def event_log(self, session: Session, request: m.GetEventLog) -> m.EventLog:
        log = await self.find(session, request.event, request.code)
        return m.EventLog(log_lines(log.state, max(request.first, 1), _LOG_PAGE, scores=True))

    async def find(self, session: Session, typed: str, code: bytes = b"") -> EventLog:
        """An event whose results the session may read, by any of its codes or else by its ID."""
        if code:
            grant = await self.invites.look_up(code, session.peer.address)
            if not grant.opens.startswith("event"):
                raise Refusal(RefusalCode.BAD_INVITE, "that invite opens no event")
            log = await self.events.find(grant.target)
            permissions.check_may_follow(session.player, log.state, code, self.access.private)
            await self._note_code(session, log, code)
            return log
        if not RACE_ID.fullmatch(id := typed.strip().lower()):
            raise Refusal(RefusalCode.UNKNOWN, f"{quoted(typed)} is not an event's ID")
        log = await self.events.find(id)
        if log.exists and (
            permissions.may_read_event(session.player, log.state) or code_in_hand(session, id)
        ):
            return log
        raise Refusal(
            RefusalCode.UNKNOWN, f"this server has no event {id}: check the ID", remedy="name-server"
        )

    async def find_own(self, session: Session, typed: str) -> EventLog:
        """An event that the session's player organises."""
        log = await self.find(session, typed)
        permissions.check_organises(session.player, log.state)
        await self._note_code(session, log)
        return log

    async def join(self, session: Session, grant: Grant, code: bytes, me: bool | None) -> None:
        log = await self.events.find(grant.target)
        await self._note_code(session, log, code)
        if grant.opens == "event-organise":
            await self.entries.add_organiser(log, session.player, code)
            await self.follow(session, log.id, code)
        else:
            await self._enter(session, log, code, me)

    async def say(self, session: Session, typed: str) -> None:
        if not (event := followed_event(session)):
            raise Refusal(RefusalCode.NO_RACE, "you are not at a race or an event")
        log, player, text = await self.events.find(event), session.player, clean_chat(typed)
        mine = log.state.entrant_of(player.id)
        if not (mine or permissions.organises(player, log.state)):
            raise Refusal(RefusalCode.NOT_ENTERED, "only entrants and organisers write in the event's chat")
        await self.sanctions.check_may_speak(player.id, mine.person if mine else "")
        name = mine.name if mine else player.name
        await log.submit(lambda event, _: entering.say(event, name, text))

    async def follow(
        self, session: Session, event: str, code: bytes = b"", seat: bool = False, boards: bool = False
    ) -> None:
        log, player = await self.events.find(event), session.player.id
        code = code or code_in_hand(session, event)
        await self._recheck_organiser(session, log)
        permissions.check_may_follow(session.player, log.state, code, self.access.private)
        seat = seat and log.state.entrant_of(player) is not None
        if seat and entering.connect(log.state, player, session.token):
            self.limits.count_return(session, log.name)
            await log.submit(lambda event, _: entering.connect(event, player, session.token))
        await self._note_code(session, log, code)
        if not (
            permissions.organises(session.player, log.state) or codes.watch_code(log.state, player, code)
        ):
            # A ban may have been carried into the event before this connection has heard of it.
            await self.access.recheck(session)
            await self.entries.give_watch_code(log, codes.holder(log.state, player, code))
        await self.followers.admit(session, log, code, seat, boards)

    async def _enter(self, session: Session, log: EventLog, in_hand: bytes, me: bool | None) -> None:
        """Those who belong to the club may still enter with a join code that a ban has retired."""
        belongs = session.player.member or permissions.sees_all_events(session.player, self.access.private)
        code = log.state.plan.join if not in_hand or (belongs and in_hand in log.state.retired) else in_hand
        for entrant in log.state.entrants:
            if entrant.offered and entrant.code == code and entrant.player != session.player.id:
                await self.venues.of(log.state).check_seat_may_move(log.state, entrant)
        permissions.check_may_enter(session.player, log.state, code)
        if await self.entries.enter(log, session.player, code, me):
            await self.director.carry_on(log)
        await self.follow(session, log.id, in_hand, seat=True)

    async def _note_code(self, session: Session, log: EventLog, code: bytes = b"") -> None:
        """Note the code with which a player has come. An organiser is shown them all."""
        player = session.player
        if permissions.organises(player, log.state):
            code = log.state.plan.organise
        if codes.note(log.state, player.id, code):
            await log.submit(lambda event, _: codes.note(event, player.id, code))

    async def _recheck_organiser(self, session: Session, log: EventLog) -> None:
        """An organiser is shown the event's codes, which may just have been replaced to shut them out."""
        if permissions.organises(session.player, log.state):
            await self.access.recheck(session)
