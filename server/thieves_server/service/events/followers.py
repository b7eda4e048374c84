"""The connections that one node has at each event: keeping them up to date, and taking them to its races."""

import asyncio
from collections.abc import Iterator
from functools import partial

from thieves_protocol import codec
from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages.events import LiveScores
from thieves_protocol.messages.session import Notice

from ...domain.event import codes
from ...domain.event import facts as f
from ...domain.event.state import Entrant
from ...domain.race import facts as race_facts
from ...domain.race.state import Race
from ...eventlog.log import EventLog, RaceLog
from ...runtime import logging
from ...runtime.context import Runtime
from ...runtime.tasks import PassingError, nap
from .. import permissions
from ..accounts.access import Access
from ..live.delivery import Frames, Recipient, Throttle
from ..live.frames import RaceFrames
from ..live.presence import Presence
from ..live.rooms import Rooms
from ..live.viewer import Viewer
from ..races.races import Races
from ..session import Session
from ..windows.following import WindowFollower, WindowFollowers
from ..windows.windows import Windows
from .frames import LIVE_SCORES, EventFrames

_LIVE_SECONDS = 1.0
_QUIET_SECONDS = 600.0
# The rest after a pass is this long for each follower, so a bigger event sends more changes together.
_REST_SECONDS = 0.002
# In an event with more entrants than this, a player gets only the scores that the race itself sends.
_LIVE_SCORES_FOR_PLAYERS = 64


class Followers:
    """The audience of each event that has one on this node."""

    def __init__(
        self,
        runtime: Runtime,
        races: Races,
        rooms: Rooms,
        presence: Presence,
        windows: Windows,
        window_followers: WindowFollowers,
        access: Access,
    ) -> None:
        self.windows, self.window_followers = windows, window_followers
        self.access = access
        self.runtime = runtime
        self.races = races
        self.rooms = rooms
        self.presence = presence
        self.audiences: dict[str, Audience] = {}

    async def admit(self, session: Session, log: EventLog, code: bytes, seat: bool, boards: bool) -> None:
        """Have the session follow an event. With `seat`, its connection must be the entrant's latest."""
        visit = session.visit
        elsewhere = isinstance(visit, Viewer) and visit.room.log.state.setup.event != log.id
        if elsewhere or not (seat or boards):
            session.go_to(None)
        if session.closed:
            return
        if log.id not in self.audiences:
            self.audiences[log.id] = Audience(log, self)
        await self.audiences[log.id].admit(session, code, seat, boards)


def followed_event(session: Session) -> str:
    """The ID of the event that the session follows. Empty if there is none."""
    return session.subscription.audience.id if isinstance(session.subscription, Follower) else ""


def code_in_hand(session: Session, event: str) -> bytes:
    """The invite with which the session follows this event, if it does."""
    follower = session.subscription
    return follower.code if isinstance(follower, Follower) and follower.audience.id == event else b""


class Follower(Recipient):
    """A session at an event. It may be taken to its `seat` in each race, and shown the `boards`."""

    __slots__ = ("audience", "boards", "code", "led_to", "rechecking", "seat", "watch", "window")

    def __init__(self, audience: "Audience", session: Session, code: bytes, seat: bool, boards: bool) -> None:
        super().__init__(session)
        self.audience = audience
        self.code = code  # the invite that it came with, if any
        self.watch = b""  # the watch code that it is shown
        self.seat, self.boards = seat, boards
        self.rechecking = False  # it is sent nothing until its account has been checked
        self.window: WindowFollower | None = None  # of the latest deal, in a league
        self.led_to = ""  # the latest race that it has been taken to, or has had no place in

    def race_changed(self, race: Race) -> None:
        """The audience listens to a round's race itself, but not to each attempt at a window."""
        if self.window:
            self.window.race_changed(race)

    def role_changed(self) -> None:
        self.audience.check(self)

    def stop(self) -> None:
        if self.window:
            self.window.stop()
        self.audience.remove(self)


class Audience:
    """One event's followers on this node."""

    def __init__(self, log: EventLog, followers: Followers) -> None:
        self.id = log.id
        self._log = log
        self._services = followers
        self._followers: dict[Session, Follower] = {}
        self._race: RaceLog | None = None  # the latest deal's
        self._frames: EventFrames | None = None
        self._alarm = asyncio.Event()
        self._throttle = Throttle(followers.runtime.clock, self._serve_all, self._rest)
        log.listeners.append(self._hear)
        followers.runtime.tasks.start(self._run())

    async def admit(self, session: Session, code: bytes, seat: bool, boards: bool) -> None:
        """Call this while holding the session's lock."""
        follower = self._followers[session] = Follower(self, session, code, seat, boards)
        # The follower is listed first, so that ending an earlier subscription here does not close this.
        session.subscribe(follower)
        follower.watch = codes.watch_code(self._log.state, session.player.id, code)
        await self._find_race()
        self._update(follower)
        await self._lead(follower)
        self._alarm.set()

    def remove(self, follower: Follower) -> None:
        if self._followers.get(follower.session) is follower:
            del self._followers[follower.session]
            if not self._followers:
                self._log.listeners.remove(self._hear)
                self._listen_to(None)
                self._throttle.stop()
                del self._services.audiences[self.id]
                self._alarm.set()

    def check(self, follower: Follower) -> None:
        """Dismiss a follower whose invite or role no longer lets them follow."""
        follower.watch = codes.watch_code(self._log.state, follower.session.player.id, follower.code)
        try:
            permissions.check_may_follow(
                follower.session.player, self._log.state, follower.code, self._services.access.private
            )
        except Refusal as refusal:
            follower.session.dismiss(refusal.code, refusal.reason)
        self._alarm.set()

    def _hear(self, fact: f.EventFact | None) -> None:
        if fact is None:
            for session in list(self._followers):
                session.drop("store lost facts")
            return
        if isinstance(fact, f.Announced | f.PutOff | f.CalledOff) and fact.by:
            text = f"{fact.by.name}: {fact.text}" if isinstance(fact, f.Announced) else fact.notice
            for session in self._followers:
                session.send(Notice(text))
        if isinstance(fact, f.Removed):
            for session, follower in list(self._followers.items()):
                if follower.seat and not self._log.state.entrant_of(session.player.id):
                    session.dismiss(RefusalCode.NOT_ENTERED, "the organiser has removed you from this event")
        if isinstance(fact, f.InvitesReplaced):
            for follower in list(self._followers.values()):
                self.check(follower)
                if permissions.organises(follower.session.player, self._log.state):
                    # The codes may have been replaced to shut out this very organiser.
                    follower.rechecking = True
                    follower.session.later(partial(self._recheck, follower))
        if not isinstance(fact, f.Connected | f.CodesNoted):
            self._frames = None
        self._alarm.set()

    async def _recheck(self, follower: Follower) -> None:
        await self._services.access.recheck(follower.session)
        follower.rechecking = False
        self._alarm.set()

    def _hear_race(self, fact: race_facts.RaceFact | None) -> None:
        if not isinstance(fact, race_facts.SeatFact | race_facts.Said):
            self._frames = None
            self._alarm.set()

    async def _run(self) -> None:
        while self._followers:
            await nap(self._alarm, _LIVE_SECONDS if self._log.state.deal_in_play else _QUIET_SECONDS)
            try:
                await self._find_race()
                self._throttle.changed()
            except Exception as error:
                # One event's trouble is no reason for the whole node to fail its health check.
                if not isinstance(error, PassingError):
                    logging.bug(error, log=self._log.name)
                await asyncio.sleep(_LIVE_SECONDS)
                self._alarm.set()

    def _serve_all(self) -> Iterator[bool]:
        live = self._live_scores()
        crowd = len(self._log.state.entrants) > _LIVE_SCORES_FOR_PLAYERS
        for session, follower in list(self._followers.items()):
            if session.subscription is follower:
                self._update(follower, {} if follower.behind or (crowd and follower.seat) else live)
                if leading := bool(self._race_to_lead_to(follower) or self._window_to_lead_to(follower)):
                    session.later(partial(self._lead, follower))
                # Taking a seat in a crowd is slow, so others' moves get a turn after each.
                yield leading

    def _rest(self) -> float:
        return _REST_SECONDS * len(self._followers)

    def _update(self, follower: Follower, live_scores: Frames | None = None) -> None:
        session, me = follower.session, self._entrant(follower.session)
        if follower.seat and (me is None or me.connection != session.token) and not self._log.state.archived:
            session.dismiss(RefusalCode.REPLACED, "your seat has moved to another terminal")
        elif not follower.rechecking:
            due = self._current().for_follower(session.player, follower.seat, follower.watch)
            last: Frames = {LIVE_SCORES: follower.sent[LIVE_SCORES]} if LIVE_SCORES in follower.sent else {}
            follower.deliver({**due, **last, **(live_scores or {})})

    def _current(self) -> EventFrames:
        self._frames = self._frames or EventFrames(
            self._log.state, self._race_state(), self._services.access.private
        )
        return self._frames

    def _entrant(self, session: Session) -> Entrant | None:
        row = self._current().rows.get(session.player.id)
        return self._log.state.entrants[row.entrant] if row else None

    def _race_state(self) -> Race | None:
        deal, log = self._log.state.deal, self._race
        return log.state if deal and log and log.id == deal.dealt.race and log.exists else None

    async def _find_race(self) -> None:
        while (deal := self._log.state.deal) and not (self._race and self._race.id == deal.dealt.race):
            if self._race:
                # Players must get the last race's result before they are taken from it.
                await self._race.refresh()
            log = await self._services.races.find(deal.dealt.race)
            if not self._followers:
                return
            self._listen_to(log)

    def _listen_to(self, race: RaceLog | None) -> None:
        if self._race:
            self._race.listeners.remove(self._hear_race)
        self._race, self._frames = race, None
        if race:
            race.listeners.append(self._hear_race)

    def _live_scores(self) -> Frames:
        race = self._race_state()
        if race is None or not self._log.state.deal_in_play:
            return {}
        everyone = RaceFrames(race, self._services.presence.crowd(race.id)).everyone
        return {LIVE_SCORES: codec.encode(LiveScores(race.id, everyone))}

    def _race_to_lead_to(self, follower: Follower) -> Race | None:
        """The latest deal's race, if the follower has yet to be taken to it."""
        race = self._race_state()
        return race if race and (follower.seat or follower.boards) and follower.led_to != race.id else None

    def _window_to_lead_to(self, follower: Follower) -> str:
        """The ID of the latest deal's window, if the follower has yet to be sent it."""
        event = self._log.state
        return (
            event.deal.dealt.race
            if event.plan.window and event.deal and follower.led_to != event.deal.dealt.race
            else ""
        )

    async def _lead_to_window(self, follower: Follower, id: str) -> None:
        log, followers = await self._services.windows.find(id), self._services.window_followers
        if not log.exists or follower.session.subscription is not follower:
            # The director has yet to open it. Followers are served each second while a deal is in play.
            return
        if follower.window:
            # The last round's final result must come before the next round.
            await follower.window.log.refresh()
            await followers.update(follower.window)
            follower.window.stop()
        self._update(follower)
        if follower.session.subscription is follower:
            follower.led_to, follower.window = id, WindowFollower(followers, follower.session, log)
            await followers.arrive(follower.window, follower.seat)

    async def _lead(self, follower: Follower) -> None:
        if window := self._window_to_lead_to(follower):
            await self._lead_to_window(follower, window)
        session, log, race = follower.session, self._race, self._race_to_lead_to(follower)
        if session.subscription is not follower or log is None or race is None:
            return
        self._update(follower)
        if session.closed:
            return
        if isinstance(session.visit, Viewer):
            session.visit.room.flush(session.visit)
        if follower.seat and race.seat_of(session.player.id) is not None:
            follower.led_to = race.id
            await self._services.rooms.seat(session, log)
        elif follower.seat and self._seat_is_on_its_way(session, race):
            return
        elif not follower.boards:
            follower.led_to = race.id
            session.go_to(None)
        elif not race.still_has(session.player.id):
            follower.led_to = race.id
            self._services.rooms.show(session, log)

    def _seat_is_on_its_way(self, session: Session, race: Race) -> bool:
        """Whether the event has given this identity a seat that the race has yet to hear of."""
        deal, me = self._log.state.deal, self._entrant(session)
        return bool(deal and me and not race.closed and any(it == me.number for _, it in deal.dealt.seats))
