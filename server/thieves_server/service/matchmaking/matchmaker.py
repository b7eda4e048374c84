"""Quick match. The queue is one record, which each node with someone waiting rewrites in turn."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from thieves_protocol.errors import RefusalCode
from thieves_protocol.invites import make_id
from thieves_protocol.messages.lobby import Queued, Waiting
from thieves_protocol.messages.race import Options
from thieves_protocol.times import SECOND

from ...domain.careers import Career
from ...domain.connections import check_not_abandoned
from ...domain.lobby import Booking, Lobby, QueueEntry, updated
from ...domain.news import Tiding
from ...domain.race import facts as f
from ...domain.race.deadlines import IDLE_LIMIT
from ...domain.race.options import check_options
from ...domain.race.state import Race
from ...eventlog.log import RaceLog
from ...runtime.context import Runtime
from ...runtime.tasks import nap
from ...store import key_of, stored
from ...store.base import Store, Unavailable
from ...store.transaction import revise
from ..accounts.invites import new_code
from ..accounts.preferences import preferences
from ..limits import RACE_COST, Limits
from ..live.rooms import Rooms
from ..live.viewer import Viewer
from ..news.inboxes import Inboxes
from ..races.races import Races
from ..session import Session

READY_WITHIN = 30 * SECOND
_TURN_SECONDS = 0.25
_GATHER_SECONDS = 0.05
# The whole queue is one record, so each entry must stay small.
_MOST_AVOIDED = 20


@dataclass(eq=False)
class _Seeker:
    """A session that wants a duel. After a no-show it goes back to the queue's front."""

    matchmaker: "Matchmaker"
    session: Session
    entry: QueueEntry
    may_duel: bool
    told: int = 0

    def tell(self, length: int) -> None:
        self.told = length
        if not self.is_elsewhere:
            self.session.send(Queued(self.entry.game, self.entry.since, length, self.may_duel))

    @property
    def is_elsewhere(self) -> bool:
        """Whether it practises or watches while it waits."""
        return self.session.waiting is self

    @property
    def is_on_the_clock(self) -> bool:
        visit = self.session.visit
        race = visit.room.log.state if isinstance(visit, Viewer) else None
        return race is not None and race.policy.timed and race.still_has(self.entry.player)

    def race_changed(self, race: Race) -> None:
        if race.cancelled and not race.began and self.entry.player not in race.cancelled.no_shows:
            self.entry = replace(self.entry, front=True)
            self.session.later(self._return)

    def role_changed(self) -> None:
        """No role that could queue is ever lowered to one that cannot."""

    def stop(self) -> None:
        self.matchmaker.withdraw(self)

    async def _return(self) -> None:
        if self.session.subscription is self:
            self.matchmaker.enqueue(self)


@dataclass(eq=False)
class Matchmaker:
    store: Store
    runtime: Runtime
    limits: Limits
    races: Races
    rooms: Rooms
    inboxes: Inboxes
    may_open_duel: Callable[[str], Awaitable[bool]]

    def __post_init__(self) -> None:
        self._clock, self._random = self.runtime.clock, self.runtime.random
        self._waiting: dict[str, _Seeker] = {}
        self._departed: set[str] = set()  # players whose stored entries are to be dropped
        # Each is a player, and a race that they are done with.
        self._used_bookings: set[tuple[str, str]] = set()
        self._alarm = asyncio.Event()
        # For each session that was paired while it did something else: the race, and how it had queued.
        self._called: WeakKeyDictionary[Session, tuple[str, QueueEntry, bool]] = WeakKeyDictionary()

    def __len__(self) -> int:
        return len(self._waiting)

    async def queue(self, session: Session, game: str, ticket: str = "") -> None:
        """Queue the session, or return it to the quick match that it is in already."""
        player, seeker = session.player, await self._seeker(session, game, ticket)
        self._stop_waiting(session)
        for race, kind in (await self.races.seats(player.id)).items():
            if kind == "quick" and _still_in(log := await self.races.find(race), player.id):
                session.subscribe(seeker)
                await self.rooms.seat(session, log)
                return
        self.limits.spend_on_game(player, RACE_COST // 2)
        if not session.closed:
            session.subscribe(seeker)
            self.enqueue(seeker)

    async def wait(self, session: Session, game: str) -> None:
        """Queue the session while it does other things or, with no game, stop that."""
        seeker = await self._seeker(session, game) if game else None
        if seeker:
            self.limits.spend_on_game(session.player, RACE_COST // 2)
        self._stop_waiting(session)
        if seeker and not session.closed:
            if isinstance(session.subscription, _Seeker):
                session.subscribe(None)
            session.waiting = seeker
            self.enqueue(seeker)

    def came_to(self, session: Session, race: str) -> None:
        """Whoever answers a call goes back to the queue too, if their rival does not get ready."""
        if session in self._called and self._called[session][0] == race:
            session.subscribe(_Seeker(self, session, *self._called.pop(session)[1:]))

    async def _seeker(self, session: Session, game: str, ticket: str = "") -> _Seeker:
        player, now = session.player, self.store.now()
        session.at_home = True
        career = await stored.fetch(self.store, key_of.career(player.id), Career) or Career()
        lobby = await stored.fetch(self.store, key_of.LOBBY, Lobby) if ticket else None
        others = [it for it in lobby.waiting(now) if it.player != player.id] if lobby else []
        wants = next((it.player for it in others if it.ticket == ticket), "")
        avoids = (await preferences(self.store, player.id)).blocked[:_MOST_AVOIDED]
        may_duel = await self.may_open_duel(player.id)
        if old := self._waiting.get(player.id):
            check_not_abandoned(session.token, old.session.token)
        entry = QueueEntry(player.id, player.name, game, career.skill(game).rating, now, wants=wants)
        entry = replace(entry, ticket=make_id(self._random.randbytes(16)), avoids=avoids)
        if old and old.entry.game == game:
            entry = replace(entry, since=old.entry.since, ticket=old.entry.ticket)
        return _Seeker(self, session, entry, may_duel)

    def _stop_waiting(self, session: Session) -> None:
        if seeker := session.waiting:
            session.waiting = None
            seeker.stop()
            session.send(Waiting())

    def enqueue(self, seeker: _Seeker) -> None:
        player = seeker.entry.player
        if (old := self._waiting.get(player)) and old.is_elsewhere:
            self._stop_waiting(old.session)
        elif old and old is not seeker:
            old.session.dismiss(RefusalCode.REPLACED, "you have joined the queue somewhere else")
        if not seeker.is_elsewhere:
            seeker.session.go_to(None)
        self._waiting[player] = seeker
        # Whatever entry the player had before may be for another game.
        self._departed.add(player)
        seeker.tell(1)
        self._alarm.set()

    def withdraw(self, seeker: _Seeker) -> None:
        if self._waiting.get(seeker.entry.player) is seeker:
            del self._waiting[seeker.entry.player]
            self._departed.add(seeker.entry.player)
            self._alarm.set()

    async def run(self) -> None:
        while True:
            if self._waiting or self._departed:
                await nap(self._alarm, _TURN_SECONDS)
            else:
                await self._alarm.wait()
            try:
                await self._take_turn()
            except Unavailable:
                await asyncio.sleep(_TURN_SECONDS)
            await asyncio.sleep(_GATHER_SECONDS)

    async def _take_turn(self) -> None:
        for seeker in [it for it in self._waiting.values() if it.is_elsewhere and it.is_on_the_clock]:
            self._stop_waiting(seeker.session)
        gone, spent = self._departed, self._used_bookings
        self._departed, self._used_bookings = set(), set()
        try:
            lobby = await revise(self.store, key_of.LOBBY, Lobby(), partial(self._updated, gone, spent))
        except Unavailable:
            self._departed |= gone
            self._used_bookings |= spent
            raise
        for player in sorted(gone - self._waiting.keys()):
            if booking := lobby.bookings.get(player):
                await self._call_off(booking, player)
        lengths = Counter(entry.game for entry in lobby.entries.values())
        for player, seeker in list(self._waiting.items()):
            if booking := lobby.bookings.get(player):
                del self._waiting[player]
                self._departed.discard(player)
                self._send_to(seeker, booking)
            elif (length := max(lengths[seeker.entry.game], 1)) != seeker.told:
                seeker.tell(length)

    def _updated(self, gone: set[str], spent: set[tuple[str, str]], lobby: Lobby) -> Lobby:
        here, salt = [seeker.entry for seeker in self._waiting.values()], self._random.randbytes(16)
        return updated(lobby, here, gone | self._departed, spent, self.store.now(), salt)

    async def _call_off(self, booking: Booking, player: str) -> None:
        """They left just as they were paired. Unless they came by another node, their rival is freed."""
        log = await self.races.open(self._setup(booking))
        if _still_in(log, player) and not log.state.seats[log.state.seat_of(player) or 0].connection:
            await self.races.leave(log, player)

    def _send_to(self, seeker: _Seeker, booking: Booking) -> None:
        async def go() -> None:
            log = await self.races.open(self._setup(booking))
            if seeker.session.subscription is not seeker and not seeker.is_elsewhere:
                await self._call_off(booking, seeker.entry.player)
            elif _still_in(log, seeker.entry.player) and seeker.is_elsewhere:
                self._stop_waiting(seeker.session)
                self._called[seeker.session] = booking.race, seeker.entry, seeker.may_duel
                await self._call(seeker.entry, booking)
            elif _still_in(log, seeker.entry.player):
                await self.rooms.seat(seeker.session, log)
            else:
                self._used_bookings.add((seeker.entry.player, booking.race))
                self._waiting[seeker.entry.player] = seeker
                self._alarm.set()

        seeker.session.later(go)

    async def _call(self, mine: QueueEntry, booking: Booking) -> None:
        rival = next(it.name for it in booking.pair if it.player != mine.player)
        until = self._clock.date() + READY_WITHIN // SECOND
        await self.inboxes.tell(
            [mine.player], Tiding(booking.race, "paired", booking.race, until, {"name": rival})
        )

    def _setup(self, booking: Booking) -> f.Setup:
        return f.Setup(
            id=booking.race,
            options=check_options(Options(game=booking.pair[0].game), usual_watch="fair"),
            date=self._clock.date(),
            occupants=tuple(
                f.Occupant(entry.player, entry.name, rating=entry.rating) for entry in booking.pair
            ),
            watch=new_code(self._random),
            rated=True,
            expires_within=READY_WITHIN,
            idle_limit=IDLE_LIMIT,
        )


def _still_in(log: RaceLog, player: str) -> bool:
    return log.exists and log.state.still_has(player)
