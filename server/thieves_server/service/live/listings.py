"""Lists of races: the public ones, and a player's own."""

import asyncio

from thieves_protocol.messages.lobby import Listing

from ...domain.race import views
from ...domain.race.state import Race
from ...runtime.clock import Clock
from ...store import stored
from ...store.base import Store
from ..races.races import Races
from .frames import RaceFrames
from .presence import Presence

_MOST_LISTED = 100
_FRESH_SECONDS = 0.5


class Listings:
    def __init__(self, store: Store, clock: Clock, races: Races, presence: Presence) -> None:
        self._now = clock.monotonic
        self._store = store
        self._races = races
        self._presence = presence
        self._public: list[Listing] = []
        self._fresh_until = 0.0
        self._listing = asyncio.Lock()

    async def public(self) -> list[Listing]:
        """Everyone who asks within a moment shares one reading."""
        async with self._listing:
            if self._now() >= self._fresh_until:
                found = await self._store.scan(stored.PUBLIC, _MOST_LISTED)
                races = await self._open_races([race.decode() for _, race in found])
                self._public = [self._listing_of(race) for race in races]
                self._fresh_until = self._now() + (_FRESH_SECONDS if len(races) > 1 else 0)
            return self._public

    async def of(self, player: str) -> list[Listing]:
        races = await self._open_races(list(await self._races.seats(player)))
        mine = [race for race in races if race.seat_of(player) is not None]
        return [self._listing_of(race) for race in sorted(mine, key=lambda race: -race.opened_at)]

    async def _open_races(self, ids: list[str]) -> list[Race]:
        logs = [await self._races.find(id) for id in ids]
        return [log.state for log in logs if log.exists and not log.state.closed]

    def _listing_of(self, race: Race) -> Listing:
        frames = RaceFrames(race, self._presence.crowd(race.id))
        return views.listing(race, frames.present, frames.crowd.watchers)
