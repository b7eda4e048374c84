"""What anyone can do at events: find, enter, follow, withdraw and read the results."""

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.invites import RACE_ID
from thieves_protocol.messages import events as m
from thieves_protocol.text import quoted

from ...domain.event import entering, views
from ...eventlog.log import EventLog
from ...store.stored import Grant
from .. import permissions
from ..accounts.invites import Invites
from ..races.races import Races
from ..session import Player, Session
from .director import Director
from .events import Events
from .followers import Followers, is_following


class Attending:
    """Every method may raise ThievesError."""

    def __init__(
        self, invites: Invites, races: Races, events: Events, director: Director, followers: Followers
    ) -> None:
        self._invites = invites
        self._races = races
        self._events = events
        self._director = director
        self._followers = followers

    async def find(self, session: Session, typed: str, code: bytes = b"") -> EventLog:
        """An event whose results the session may read, by any of its codes or else by its ID."""
        if code:
            grant = await self._invites.look_up(code, session.peer.address)
            if not grant.opens.startswith("event"):
                raise Refusal(RefusalCode.BAD_INVITE, "that invite opens no event")
            return await self._events.find(grant.target)
        if not RACE_ID.fullmatch(id := typed.strip().lower()):
            raise Refusal(RefusalCode.UNKNOWN, f"{quoted(typed)} is not an event's ID")
        log = await self._events.find(id)
        if log.exists and (permissions.may_read_any_event(session.player) or self._may_follow(session, log)):
            return log
        raise Refusal(
            RefusalCode.UNKNOWN, f"this server has no event {id}: check the ID, and give its --server"
        )

    async def join(self, session: Session, grant: Grant, code: bytes) -> None:
        log = await self._events.find(grant.target)
        if organiser := grant.opens == "event-organise":
            await self._events.add_organiser(log, session.player)
        elif await self._events.enter(log, session.player, code):
            await self._director.carry_on(log)
        await self.follow(session, log.id, seat=not organiser)

    async def ask_to_follow(self, session: Session, request: m.FollowEvent) -> None:
        log = await self.find(session, request.event, request.code)
        if not (request.code or self._may_follow(session, log)):
            raise Refusal(RefusalCode.PRIVATE, "that event is private: follow it with one of its invites")
        await self.follow(session, log.id, request.seat, request.boards)

    async def follow(self, session: Session, event: str, seat: bool = False, boards: bool = False) -> None:
        """The caller has checked that the session may."""
        log, player = await self._events.find(event), session.player.id
        seat = seat and log.state.entrant_of(player) is not None
        if seat:
            await log.submit(lambda event, _: entering.connect(event, player, session.token))
        await self._followers.admit(session, log, seat, boards)

    async def withdraw(self, player: Player, log: EventLog, withdrawn: bool) -> None:
        await self._events.act(
            log, player.name, lambda it, by: entering.withdraw(it, player.id, withdrawn, by)
        )
        await self._director.carry_on(log)

    async def report(self, player: Player, log: EventLog) -> m.Report:
        deal = log.state.deal_in_play
        race = await self._races.find(deal.dealt.race) if deal else None
        event = log.state
        view = views.event_view(event, race.state if race and race.exists else None)
        standings = views.standings_view(event)
        me = views.rows_by_player(event, standings).get(player.id)
        view = views.personal(view, event, me, permissions.organises(player, event))
        return m.Report(view, standings, views.round_reports(event))

    async def listing(self, player: Player) -> m.Events:
        private = self._invites.private
        others = await self._events.unfinished(public_only=not permissions.sees_all_events(player, private))
        found = {event.id: event for event in [*await self._events.of(player.id), *others]}
        shown = [
            event for event in found.values() if permissions.may_follow_uninvited(player, event, private)
        ]
        shown.sort(key=lambda event: (event.finished, -event.plan.date))
        return m.Events([views.listing(it, player.id, permissions.organises(player, it)) for it in shown])

    def _may_follow(self, session: Session, log: EventLog) -> bool:
        uninvited = permissions.may_follow_uninvited(session.player, log.state, self._invites.private)
        return uninvited or is_following(session, log.id)
