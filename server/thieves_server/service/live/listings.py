"""Lists of races: the public ones, and a player's own."""

import asyncio

from msgspec.structs import replace

from thieves_protocol.messages import lobby as m

from ...domain.race import views
from ...domain.race.state import Race
from ...runtime.clock import Clock
from ...store import key_of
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
        self._public = m.Races([])
        self._fresh_until = 0.0
        self._listing = asyncio.Lock()

    async def public(self) -> m.Races:
        """Everyone who asks within a moment shares one reading."""
        async with self._listing:
            if self._now() >= self._fresh_until:
                found = await self._store.scan(key_of.PUBLIC_STARTED, _MOST_LISTED + 1)
                found += await self._store.scan(key_of.PUBLIC, _MOST_LISTED + 1)
                races = await self._open_races(
                    list(dict.fromkeys(id.decode() for _, id in found))[:_MOST_LISTED]
                )
                races.sort(key=lambda race: (race.phase == "waiting", -race.opened_at))
                self._public = m.Races([self._listing_of(race) for race in races], len(found) > _MOST_LISTED)
                self._fresh_until = self._now() + (_FRESH_SECONDS if len(races) > 1 else 0)
            return replace(self._public)

    async def of(self, player: str) -> m.Races:
        races = await self._open_races(list(await self._races.seats(player)))
        mine = [race for race in races if race.seat_of(player) is not None]
        return m.Races([self._listing_of(race) for race in sorted(mine, key=lambda race: -race.opened_at)])

    async def _open_races(self, ids: list[str]) -> list[Race]:
        logs = [await self._races.find(id) for id in ids]
        return [log.state for log in logs if log.exists and not log.state.closed]

    def _listing_of(self, race: Race) -> m.Listing:
        frames = RaceFrames(race, self._presence.crowd(race.id))
        return views.listing(race, frames.present, frames.crowd.watchers)
