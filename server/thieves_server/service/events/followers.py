"""The connections that one node has at each event: keeping them up to date, and taking them to its deals."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from thieves_protocol import codec
from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages.actions import Needs
from thieves_protocol.messages.events import LiveScores
from thieves_protocol.messages.race import Racer
from thieves_protocol.messages.session import Notice
from thieves_protocol.messages.tables import WALL, Wall

from ...domain.event import codes, wall
from ...domain.event import facts as f
from ...domain.event.needs import needs
from ...domain.event.news import line_id
from ...domain.race.facts import Said, SeatFact
from ...domain.race.state import Race
from ...domain.window.state import Changed
from ...eventlog.log import EventLog, RaceLog, WindowLog
from ...runtime.context import Runtime
from ...runtime.process_pool import ProcessPool
from .. import permissions
from ..accounts.access import Access
from ..live.audience import Audience
from ..live.delivery import Frames
from ..live.frames import RaceFrames
from ..live.presence import Presence
from ..live.room import SEAT_MOVED
from ..live.viewer import Viewer
from ..session import Session
from .forecast import Forecast
from .frames import LIVE_SCORES, NEEDS, TABLE, EventFrames
from .tables import DealSeen, EventTables
from .venue import EventFollower, Venues

_LIVE_SECONDS = 1.0
_WALL_SECONDS = 3.0
# In an event with more entrants than this, a player gets only the scores that the race itself sends.
_LIVE_SCORES_FOR_PLAYERS = 64


@dataclass
class Followers:
    """The audience of each event that has one on this node."""

    runtime: Runtime
    venues: Venues
    presence: Presence
    access: Access
    pairer: ProcessPool
    audiences: dict[str, "EventAudience"] = field(default_factory=dict)

    async def admit(self, session: Session, log: EventLog, code: bytes, seat: bool, boards: bool) -> None:
        """Have the session follow an event. With `seat`, its connection must be the entrant's latest."""
        visit = session.visit
        elsewhere = isinstance(visit, Viewer) and visit.room.log.state.setup.event != log.id
        if elsewhere or not (seat or boards):
            session.go_to(None)
        if session.closed:
            return
        audience = self.audiences.get(log.id) or EventAudience(log, self)
        follower = EventFollower(audience, session)
        follower.code, follower.seat, follower.boards = code, seat, boards
        follower.watch = codes.watch_code(log.state, session.player.id, code)
        session.subscribe(follower)
        await audience.update(follower)
        await audience.lead(follower)


def followed_event(session: Session) -> str:
    """The ID of the event that the session follows. Empty if there is none."""
    audience = session.subscription.audience if isinstance(session.subscription, EventFollower) else None
    return audience.log.id if isinstance(audience, EventAudience) else ""


def code_in_hand(session: Session, event: str) -> bytes:
    """The invite with which the session follows this event, if it does."""
    follower = session.subscription
    return follower.code if isinstance(follower, EventFollower) and followed_event(session) == event else b""


class EventAudience(Audience[EventFollower]):
    def __init__(self, log: EventLog, services: Followers) -> None:
        super().__init__(services.runtime)
        self.log, self._services = log, services
        self._played_in: RaceLog | WindowLog | None = None  # the latest deal's
        self._frames: EventFrames | None = None
        self._live_scores: Frames | None = None
        self._live: RaceFrames | None = None  # those from which the live scores were made
        self._tables = EventTables()
        self._forecast = Forecast(services.runtime.tasks, services.pairer)
        services.audiences[log.id] = self
        self.on_empty.callback(services.audiences.pop, log.id)
        self.on_empty.callback(self._listen_to, None)
        self.listen(log, self._hear)

    async def load(self) -> None:
        self._live_scores = None
        while (deal := self.log.state.deal) and not self._latest():
            if self._played_in:
                # Players must get the last deal's result before they are taken from it.
                await self._played_in.refresh()
            log = await self._services.venues.of(self.log.state).find(deal)
            if not self.followers:
                return
            self._listen_to(log)
        for audience in {it.window.audience for it in self.followers if it.window}:
            if audience.log.state.finished:
                await audience.load()

    def due(self, follower: EventFollower) -> Frames:
        if follower.rechecking:
            return follower.sent
        event, due, race = self.log.state, self._current().for_follower(follower), self._race()
        organiser = permissions.organises(follower.session.player, event)
        in_a_crowd = follower.seat and not organiser and len(event.entrants) > _LIVE_SCORES_FOR_PLAYERS
        live: Sequence[Racer] = ()
        if race and event.deal_in_play and not in_a_crowd:
            if follower.behind:
                return due
            if not (self._live and self._live_scores):
                self._live = RaceFrames(race, self._services.presence.crowd(race.id))
                self._live_scores = {LIVE_SCORES: codec.encode(LiveScores(race.id, self._live.everyone))}
            due, live = due | self._live_scores, self._live.everyone
        seen = follower.window if organiser or follower.table else None
        deal = DealSeen(live, seen.audience.seen_by(follower.session.player.id) if seen else None)
        if organiser:
            due[NEEDS] = Needs(event.id, list(needs(event, live, deal.turns)))
        if follower.table == WALL:
            due[TABLE] = self._wall(follower, deal)
        elif follower.table:
            due[TABLE] = self._tables.frame(follower.table, event, self._current().standings, deal)
        return due

    def every(self) -> float:
        if self._race() and self.log.state.deal_in_play:
            return _LIVE_SECONDS
        timed = wall.changes_with_time(self.log.state, self._runtime.clock.date())
        return _WALL_SECONDS if timed and any(it.table == WALL for it in self.followers) else 0

    def check(self, follower: EventFollower) -> None:
        event, player = self.log.state, follower.session.player
        follower.watch = codes.watch_code(event, player.id, follower.code)
        try:
            permissions.check_may_follow(player, event, follower.code, self._services.access.private)
        except Refusal as refusal:
            follower.session.dismiss(refusal.code, refusal.reason)
        self.hurry(follower)

    def send(self, follower: EventFollower) -> None:
        session, event = follower.session, self.log.state
        row = self._current().rows.get(session.player.id)
        latest = row and event.entrants[row.entrant].connection == session.token
        if follower in self.followers and follower.seat and not (latest or event.archived):
            session.dismiss(RefusalCode.REPLACED, SEAT_MOVED)
        if follower.window:
            follower.window.audience.send_result(follower.window)
        super().send(follower)

    def serve(self, follower: EventFollower) -> bool:
        self.send(follower)
        if leading := self._must_lead(follower):
            follower.session.later(partial(self.lead, follower))
        # Taking a seat in a crowd is slow, so others' moves get a turn after each.
        return leading and (follower.seat or follower.boards)

    async def lead(self, follower: EventFollower) -> None:
        """Take the follower to the latest deal, if need be. Call this while holding the session's lock."""
        self.send(follower)
        if self._must_lead(follower):
            await self._services.venues.of(self.log.state).lead(follower, self.log.state, self._played_in)

    def _wall(self, follower: EventFollower, deal: DealSeen) -> Wall:
        event, date = self.log.state, self._runtime.clock.date()
        coming = self._forecast.tables(event, self.changed)
        shown = self._tables.wall(event, self._current().standings, date, deal, coming)
        open_to_all = event.plan.options.public and not self._services.access.private
        organises = permissions.organises(follower.session.player, event)
        watch = event.plan.watch if organises or open_to_all else follower.watch
        shown.call, shown.code = wall.code_to_scan(event, follower.code, watch)
        shown.comment = self._live.in_brief if deal.live and self._live else ""
        return shown

    def _hear(self, fact: f.EventFact) -> None:
        event = self.log.state
        if isinstance(fact, f.Announced | f.PutOff | f.CalledOff) and fact.by:
            for follower in self.followers:
                follower.session.send(_notice(fact, fact.by.name, line_id(event, len(event.audit_log) - 1)))
        if isinstance(fact, f.Removed):
            for session in [it.session for it in self.followers if it.seat]:
                if not event.entrant_of(session.player.id):
                    session.dismiss(RefusalCode.NOT_ENTERED, "the organiser has removed you from this event")
        if isinstance(fact, f.InvitesReplaced):
            for follower in list(self.followers):
                self.check(follower)
                if permissions.organises(follower.session.player, event):
                    # The codes may have been replaced to shut out this very organiser.
                    follower.rechecking = True
                    follower.session.later(partial(self._recheck, follower))
        if not isinstance(fact, f.Connected | f.CodesNoted):
            self._frames = None
        if isinstance(fact, f.Entered | f.Claimed | f.CheckedIn | f.Withdrew | f.Connected):
            self._hear_of_entrants(fact)
        elif not isinstance(fact, f.CodesNoted):
            self.changed()

    def _hear_of_entrants(self, fact: f.Entered | f.Claimed | f.CheckedIn | f.Withdrew | f.Connected) -> None:
        """Hundreds of these come together, so only the entrant and the organisers hear of each at once."""
        event = self.log.state
        concerned = event.entrants[-1 if isinstance(fact, f.Entered) else fact.entrant].player
        for follower in self.followers:
            player = follower.session.player
            replaced = isinstance(fact, f.Claimed) and follower.seat and player.id not in self._current().rows
            if player.id == concerned or replaced or permissions.organises(player, event):
                self.hurry(follower)
        if not isinstance(fact, f.Connected):
            self.changed_slightly()

    async def _recheck(self, follower: EventFollower) -> None:
        await self._services.access.recheck(follower.session)
        follower.rechecking = False
        self.hurry(follower)

    def _hear_deal(self, fact: object) -> None:
        if not isinstance(fact, SeatFact | Said | Changed):
            self._frames = None
            self.changed()

    def _listen_to(self, log: RaceLog | WindowLog | None) -> None:
        if self._played_in:
            self._played_in.listeners.remove(self._hear_deal)
        self._played_in, self._frames, self._live_scores = log, None, None
        if log:
            log.listeners.append(self._hear_deal)

    def _current(self) -> EventFrames:
        self._frames = self._frames or EventFrames(
            self.log.state, self._race(), self._services.access.private
        )
        return self._frames

    def _latest(self) -> RaceLog | WindowLog | None:
        """The latest deal's log, once it is listened to. It may have yet to be opened."""
        return log if (log := self._played_in) and log.id == self.log.state.deal_id else None

    def _race(self) -> Race | None:
        return log.state if (log := self._latest()) and log.exists and isinstance(log.state, Race) else None

    def _must_lead(self, follower: EventFollower) -> bool:
        log = self._latest()
        return bool(log and log.exists and follower in self.followers and follower.led_to != log.id)


def _notice(fact: f.Announced | f.PutOff | f.CalledOff, by: str, item: str) -> Notice:
    if isinstance(fact, f.Announced):
        return Notice(f"{by}: {fact.text}", "announced", {"by": by, "text": fact.text}, item)
    return Notice(str(fact.notice), "put-off" if isinstance(fact, f.PutOff) else "called-off", item=item)
