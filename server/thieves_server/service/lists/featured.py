"""The front page's race. A node chooses it and encodes it once for all its viewers, on a slow tick."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress

from thieves_protocol import codec
from thieves_protocol.messages.lobby import Featured, Lists

from ...domain.race import featuring
from ...domain.race.secrecy import Holdback
from ...domain.race.state import Race
from ...eventlog.kinds import RACE
from ...eventlog.log import RaceLog
from ...runtime.context import Runtime
from ...store import key_of, stored
from ...store.base import Store, Unavailable
from .. import permissions
from ..accounts.access import Access
from ..accounts.preferences import hiding
from ..live.audience import Audience, Follower
from ..live.delivery import Frames
from ..live.presence import Presence
from ..races.races import Races
from ..session import Session

_TICK_SECONDS = 1.0
_REST_SECONDS_EACH = 0.0005
_CHOOSE_SECONDS = 2
_RESULT_SECONDS = 4
_MOST_LIVE, _MOST_PAST = 100, 10
_MOVES_WORTH_A_RERUN = 20
_NOTHING = codec.encode(Lists(featured=featuring.NOTHING))
_OWN_RACE = codec.encode(Lists(featured=Featured()))


class FeaturedRace(Audience[Follower]):
    """Its viewers are not at the race, so racers are sent nothing more for them."""

    def __init__(
        self, store: Store, runtime: Runtime, access: Access, presence: Presence, races: Races
    ) -> None:
        super().__init__(runtime, permanent=True)
        self._store, self._access, self._presence, self._races = store, access, presence, races
        self._now = runtime.clock.monotonic
        self._race: Race | None = None  # as it is shown
        self._live: RaceLog | None = None
        self._rerun: Iterator[Race] = iter(())
        self._last_rerun = ""
        self._holdback = Holdback()
        self._frame = _NOTHING
        self._racing: set[str] = set()
        self._tick_at = self._choose_at = 0.0
        self._loading = asyncio.Lock()

    async def follow(self, session: Session) -> None:
        session.featured = follower = Follower(self, session)
        # The pass that comes next tries again.
        with suppress(Unavailable):
            await self.update(follower)
        self._keep_time()

    def remove(self, follower: Follower) -> None:
        super().remove(follower)
        if not self.followers:
            self._live = self._race = None
            self._rerun, self._tick_at, self._choose_at = iter(()), 0, 0

    def due(self, follower: Follower) -> Frames:
        player = follower.session.player
        if follower.behind or permissions.RANKS[player.role] < permissions.RANKS["watcher"]:
            return follower.sent
        return {Featured: _OWN_RACE if player.id in self._racing else self._frame}

    def every(self) -> float:
        return _TICK_SECONDS

    def rest(self) -> float:
        return _REST_SECONDS_EACH * len(self.followers)

    async def load(self) -> None:
        async with self._loading:
            if (now := self._now()) < self._tick_at:
                return
            if self._live and not self._live.exists:
                self._live = self._race = None
            if self._race and not self._race.closed:
                self._race = self._live.state if self._live else next(self._rerun, None)
                if self._race and self._race.closed:
                    self._choose_at = now + _RESULT_SECONDS
            if now >= self._choose_at:
                await self._choose()
                self._choose_at = now + _CHOOSE_SECONDS
            # Timers are not exact, and a tick that came a moment early would be skipped.
            self._tick_at = now + _TICK_SECONDS * 0.9
            self._draw()

    def _draw(self) -> None:
        race, self._frame, self._racing = self._race, _NOTHING, set()
        if race and not race.cancelled:
            present = self._presence.crowd(race.id).players if self._live else None
            self._frame = codec.encode(Lists(featured=featuring.featured(race, self._holdback, present)))
            self._racing = {seat.who.player for seat in race.seats if self._live and not seat.ended}

    async def _choose(self) -> None:
        if live := await self._best_live():
            if live is not self._live:
                self._holdback = Holdback()
            self._live, self._race = live, live.state
        elif self._live or not self._race or self._race.closed or not await self._is_welcome(self._race):
            self._rerun = await self._next_rerun()
            self._live, self._race = None, next(self._rerun, None)

    async def _best_live(self) -> RaceLog | None:
        def merit(log: RaceLog) -> tuple[object, ...]:
            crowd = self._presence.crowd(log.id)
            appeal = featuring.appeal(log.state, crowd.players)
            return appeal, log is self._live, featuring.promise(log.state, crowd.watchers), log.id

        found = await self._store.scan(key_of.PUBLIC_STARTED, _MOST_LIVE)
        logs = {await self._races.find(id.decode()) for _, id in found} | {self._live}
        public = [it for it in logs if it and it.exists and featuring.may_feature(it.state)]
        for log in sorted(public, key=merit, reverse=True):
            race, present = log.state, self._presence.crowd(log.id).players
            if featuring.is_live(race, present, self._store.now()) and await self._is_welcome(race):
                return log
        return None

    async def _next_rerun(self) -> Iterator[Race]:
        """The latest races take turns. One with hardly a move is played only if there is no other."""
        moves = await stored.scan(self._store, key_of.PUBLIC_PAST, int, _MOST_PAST)
        ids = list(moves)
        turn = ids.index(self._last_rerun) + 1 if self._last_rerun in ids and not self._live else 0
        for id in sorted(ids[turn:] + ids[:turn], key=lambda it: moves[it] < _MOVES_WORTH_A_RERUN):
            log = await self._races.find(id)
            if log.exists and await self._is_welcome(log.state):
                self._last_rerun = id
                return featuring.rerun(RACE.decode(it)[1:] for it in await self._store.read(log.name))
        return iter(())

    async def _is_welcome(self, race: Race) -> bool:
        """Nobody who hides, or is shut out, is put before every visitor."""
        people = [seat.who.owner for seat in race.seats if seat.who.has_account]
        records = await self._access.records()
        return not (any(map(records.shut_out, people)) or await hiding(self._store, people))
