"""The connections that one node has at one event: what each is told, and taking them from race to race."""

import asyncio
from collections.abc import Callable
from functools import partial

from thieves_protocol import codec
from thieves_protocol.errors import RefusalCode
from thieves_protocol.messages.events import EventView, LiveScores
from thieves_protocol.messages.session import Notice

from ...domain.event import facts as f
from ...domain.event import views
from ...domain.event.state import Entrant, Event
from ...domain.race import facts as race_facts
from ...domain.race.state import Race
from ...runtime.tasks import Tasks, nap
from ...store.base import Unavailable
from ..live.frames import Scores
from ..live.presence import Presence
from ..live.room import Guest
from ..live.rooms import Rooms
from ..races.races import RaceLog, Races
from ..session import Player, Session
from .events import EventLog

_LIVE_SECONDS = 1.0
_QUIET_SECONDS = 600.0
# After each pass, for each follower: the bigger the event, the more changes go out together.
_REST_SECONDS = 0.002
# Taking a seat in a crowd is dear, so others' moves get their turn in between.
_SERVED_AT_A_TIME = 4
_BREATH_SECONDS = 0.004
# In a bigger event, a player sees only their own table and its neighbours, as the race sends them.
_LIVE_SCORES_FOR_PLAYERS = 64
_BEHIND_BYTES = 16 * 1024


def organises(event: Event, player: Player) -> bool:
    return player.id in event.organisers or player.role == "organiser"


class Follower:
    """A session at an event, and what it has been told."""

    __slots__ = ("boards", "hall", "led_to", "live", "seat", "session", "standings", "view")

    def __init__(self, hall: "Hall", session: Session, seat: bool, boards: bool) -> None:
        self.hall = hall
        self.session = session
        self.seat, self.boards = seat, boards
        self.view: EventView | None = None
        self.standings = self.live = b""
        self.led_to = ""  # the latest race that it has been taken to, or has had no place in

    def race_changed(self, race: Race) -> None:
        """The hall hears of that by itself."""

    def stop(self) -> None:
        self.hall.remove(self)


class Bulletin:
    """What everyone at an event is told, worked out once for a state."""

    def __init__(self, event: Event, race: Race | None) -> None:
        self.event = event
        self.view = views.event_view(event, race)
        standings = views.standings_view(event)
        self.standings = codec.encode(standings)
        self.rows = views.rows_by_player(event, standings)


class Hall:
    def __init__(self, log: EventLog, halls: "Halls", on_empty: Callable[[str], object]) -> None:
        self.id = log.id
        self._log = log
        self._halls = halls
        self._on_empty = on_empty
        self._followers: dict[Session, Follower] = {}
        self._race: RaceLog | None = None  # the latest deal's
        self._bulletin: Bulletin | None = None
        self._alarm = asyncio.Event()
        log.listeners.append(self._hear)
        halls.tasks.start(self._run())

    async def admit(self, session: Session, seat: bool, boards: bool) -> None:
        """Call it in the session's turn."""
        follower = self._followers[session] = Follower(self, session, seat, boards)
        # After it is listed here: leaving an earlier stay in this same hall must not close it.
        session.pursue(follower)
        await self._find_race()
        self._tell(follower)
        await self._lead(follower)
        self._alarm.set()

    def remove(self, follower: Follower) -> None:
        if self._followers.get(follower.session) is follower:
            del self._followers[follower.session]
            if not self._followers:
                self._log.listeners.remove(self._hear)
                self._listen_to(None)
                self._on_empty(self.id)
                self._alarm.set()

    def _hear(self, fact: f.EventFact | None) -> None:
        if fact is None:
            for session in list(self._followers):
                session.peer.cut("store lost facts")
                session.close()
            return
        if isinstance(fact, f.Announced) and fact.by:
            notice = codec.encode(Notice(f"{fact.by.name}: {fact.text}"))
            for session in self._followers:
                session.peer.push(notice)
        if not isinstance(fact, f.Came):
            self._bulletin = None
        self._alarm.set()

    def _hear_race(self, fact: race_facts.RaceFact | None) -> None:
        if not isinstance(fact, race_facts.SeatFact | race_facts.Said):
            self._bulletin = None
            self._alarm.set()

    async def _run(self) -> None:
        while self._followers:
            await nap(self._alarm, _LIVE_SECONDS if self._log.state.game_in_play else _QUIET_SECONDS)
            try:
                await self._find_race()
            except Unavailable:
                await asyncio.sleep(_LIVE_SECONDS)
                self._alarm.set()
                continue
            await self._serve_all()
            await asyncio.sleep(_REST_SECONDS * len(self._followers))

    async def _serve_all(self) -> None:
        live, served = self._live_scores(), 0
        crowd = len(self._log.state.entrants) > _LIVE_SCORES_FOR_PLAYERS
        for session, follower in list(self._followers.items()):
            if session.pursuit is not follower:
                continue
            busy = self._tell(follower)
            if live and live != follower.live and not (crowd and follower.seat):
                follower.live = live if session.peer.backlog <= _BEHIND_BYTES else b""
                if follower.live:
                    session.peer.push(live)
                    busy = True
            if self._way_for(follower):
                session.later(partial(self._lead, follower))
                busy = True
            served += busy
            if busy and served % _SERVED_AT_A_TIME == 0:
                await asyncio.sleep(_BREATH_SECONDS)

    def _tell(self, follower: Follower) -> bool:
        """Send a follower whatever it lacks. Returns whether there was anything."""
        session, bulletin = follower.session, self._current()
        if follower.seat and self._replaced(follower):
            session.dismiss(RefusalCode.REPLACED, "your seat has moved to another terminal")
            return False
        event, me = bulletin.event, bulletin.rows.get(session.player.id)
        view = views.personal(bulletin.view, event, me, organises(event, session.player))
        view.playing, view.watch = follower.seat, event.plan.watch
        news = view != follower.view
        if news:
            session.send(view)
            follower.view = view
        if bulletin.standings != follower.standings:
            session.peer.push(bulletin.standings)
            follower.standings, news = bulletin.standings, True
        return news

    def _current(self) -> Bulletin:
        if self._bulletin is None:
            self._bulletin = Bulletin(self._log.state, self._race_state())
        return self._bulletin

    def _entrant(self, session: Session) -> Entrant | None:
        row = self._current().rows.get(session.player.id)
        return self._log.state.entrants[row.entrant] if row else None

    def _replaced(self, follower: Follower) -> bool:
        me = self._entrant(follower.session)
        return me is None or me.connection != follower.session.token

    def _race_state(self) -> Race | None:
        game, log = self._log.state.game, self._race
        return log.state if game and log and log.id == game.dealt.race and log.exists else None

    async def _find_race(self) -> None:
        while (game := self._log.state.game) and not (self._race and self._race.id == game.dealt.race):
            if self._race:
                # So that its result is told before anyone is taken from it.
                await self._race.refresh()
            log = await self._halls.races.find(game.dealt.race)
            if not self._followers:
                return
            self._listen_to(log)

    def _listen_to(self, race: RaceLog | None) -> None:
        if self._race:
            self._race.listeners.remove(self._hear_race)
        self._race, self._bulletin = race, None
        if race:
            race.listeners.append(self._hear_race)

    def _live_scores(self) -> bytes:
        race = self._race_state()
        if race is None or not self._log.state.game_in_play:
            return b""
        tables = Scores(race, self._halls.presence.crowd(race.id)).tables
        return codec.encode(LiveScores(race.id, [racer for table in tables.values() for racer in table]))

    def _way_for(self, follower: Follower) -> Race | None:
        """The latest deal's race, if the follower has yet to be taken to it."""
        race = self._race_state()
        return race if race and (follower.seat or follower.boards) and follower.led_to != race.id else None

    async def _lead(self, follower: Follower) -> None:
        session, log, race = follower.session, self._race, self._way_for(follower)
        if session.pursuit is not follower or log is None or race is None:
            return
        self._tell(follower)
        if session.closed:
            return
        if isinstance(session.visit, Guest):
            session.visit.room.finish_telling(session.visit)
        if follower.seat and race.seat_of(session.player.id) is not None:
            follower.led_to = race.id
            await self._halls.rooms.seat(session, log)
        elif follower.seat and self._seat_is_on_its_way(session, race):
            return
        elif not follower.boards:
            follower.led_to = race.id
            session.go_to(None)
        elif not race.still_has(session.player.id):
            follower.led_to = race.id
            self._halls.rooms.show(session, log)

    def _seat_is_on_its_way(self, session: Session, race: Race) -> bool:
        """The event has given this identity a seat, and the race has yet to hear of it."""
        game, me = self._log.state.game, self._entrant(session)
        return bool(game and me and not race.closed and any(it == me.number for _, it in game.dealt.seats))


class Halls:
    def __init__(self, races: Races, rooms: Rooms, presence: Presence, tasks: Tasks) -> None:
        self.races = races
        self.rooms = rooms
        self.presence = presence
        self.tasks = tasks
        self._halls: dict[str, Hall] = {}

    async def admit(self, session: Session, log: EventLog, seat: bool, boards: bool) -> None:
        """Have the session follow an event. With `seat`, its connection must be the entrant's latest."""
        visit = session.visit
        elsewhere = isinstance(visit, Guest) and visit.room.log.state.setup.event != log.id
        if elsewhere or not (seat or boards):
            session.go_to(None)
        if session.closed:
            return
        if log.id not in self._halls:
            self._halls[log.id] = Hall(log, self, self._halls.pop)
        await self._halls[log.id].admit(session, seat, boards)
