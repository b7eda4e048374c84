"""What each list holds: the public races, the members, and a player's races, events, turns and devices."""

import asyncio
from dataclasses import dataclass

from msgspec.structs import replace

from thieves_protocol.messages import events as event_messages
from thieves_protocol.messages import lobby
from thieves_protocol.messages.windows import Turns
from thieves_protocol.times import DAY_SECONDS

from ...domain.event import views as event_views
from ...domain.event.state import Event
from ...domain.race import views as race_views
from ...domain.race.state import Race
from ...domain.window import views as window_views
from ...domain.window.daily import about_today
from ...runtime.clock import Clock
from ...store import key_of
from ...store.base import Store
from .. import permissions
from ..accounts.access import Access
from ..accounts.devices import Devices
from ..accounts.preferences import preferences
from ..club.members import Members
from ..events.events import MOST_LISTED, Events
from ..live.presence import Presence
from ..races.races import Races
from ..session import Player
from ..windows.windows import Windows

_MOST_RACES = 100
_FRESH_SECONDS = 0.5
# A result that has not been looked at drops off the list after this many days. A daily's comes each day.
_NEWS_DAYS = {"daily": 2, "challenge": 60, "round": 31}

# The latest events and the unfinished ones, by whether the reader sees all the club's. Readers can share it.
Club = dict[bool, tuple[list[Event], list[Event]]]


@dataclass
class Listings:
    store: Store
    clock: Clock
    access: Access
    presence: Presence
    races: Races
    events: Events
    windows: Windows
    members: Members
    devices: Devices

    def __post_init__(self) -> None:
        self._public = lobby.Races([])
        self._fresh_until = 0.0
        self._listing = asyncio.Lock()

    async def public(self) -> lobby.Races:
        """Everyone who asks within a moment shares one reading."""
        async with self._listing:
            if self.clock.monotonic() >= self._fresh_until:
                self._public = await self.read_public()
                self._fresh_until = self.clock.monotonic() + _FRESH_SECONDS * (len(self._public.races) > 1)
            return replace(self._public)

    async def read_public(self) -> lobby.Races:
        found = await self.store.scan(key_of.PUBLIC_STARTED, _MOST_RACES + 1)
        found += await self.store.scan(key_of.PUBLIC, _MOST_RACES + 1)
        races = await self._open_races(list(dict.fromkeys(id.decode() for _, id in found))[:_MOST_RACES])
        races.sort(key=lambda race: (race.phase == "waiting", -race.opened_at))
        return lobby.Races([self._listing_of(race) for race in races], len(found) > _MOST_RACES)

    async def races_of(self, player: str, but_for: str = "") -> lobby.Races:
        """`but_for` is a kind of race to leave out."""
        seats = await self.races.seats(player)
        races = await self._open_races([id for id, kind in seats.items() if kind != but_for])
        races.sort(key=lambda race: -race.opened_at)
        return lobby.Races([self._listing_of(race) for race in races if race.seat_of(player) is not None])

    async def events_for(self, player: Player, skip: int, club: Club) -> event_messages.Events:
        """A later page holds only past events, which only those who see the whole club's are shown."""
        private = self.access.private
        sees_club = permissions.sees_all_events(player, private) or player.member
        if sees_club not in club:
            latest = await self.events.latest(skip) if sees_club else []
            club[sees_club] = latest, [] if skip else await self.events.unfinished(not sees_club)
        own = [] if skip else await self.events.made_or_entered(player.id, MOST_LISTED + 1)
        lists = [*club[sees_club], await self.events.states_of(own)]
        found = {it.id: it for part in lists for it in part[:MOST_LISTED]}
        shown = [it for it in found.values() if permissions.may_follow_uninvited(player, it, private)]
        shown.sort(key=lambda it: event_views.listing_order(it, self.clock.date()))

        def listing(it: Event) -> event_messages.EventListing:
            may_enter = permissions.may_enter_uninvited(player, it, private)
            return event_views.listing(it, player.id, permissions.organises(player, it), may_enter)

        return event_messages.Events(
            list(map(listing, shown)), any(len(part) > MOST_LISTED for part in lists)
        )

    async def turns_of(self, player: str) -> Turns:
        date, turns = self.clock.date(), []
        found = await self.store.scan(key_of.pending_window(player), MOST_LISTED + 1)
        for key, _ in found[:MOST_LISTED]:
            it = await self.windows.state_of(key.rpartition("/")[2])
            mine = await self.windows.attempt(it.id, player) if it else None
            stale = it and it.finished and date - it.closes_at > _NEWS_DAYS[it.plan.kind] * DAY_SECONDS
            if it and mine and not stale:
                event = await self.events.state_of(it.plan.event)
                rival = event.rival_of(mine.entrant, it.id) if event else ""
                turns.append(window_views.listing(it, mine, rival))
            else:
                await self.store.commit({}, {key: None})
        turns.sort(key=lambda it: (it.turn not in ("waiting", "playing"), it.phase != "over", it.closes_at))
        streak = await self.windows.streak(player)
        days, played = streak.on(date), streak.last_day == date // DAY_SECONDS
        hidden = (await preferences(self.store, player)).hidden
        return Turns(turns, days, played, len(found) > MOST_LISTED, hidden, about_today(days, played))

    async def _open_races(self, ids: list[str]) -> list[Race]:
        return [race for race in await self.races.states_of(ids) if not race.closed]

    def _listing_of(self, race: Race) -> lobby.Listing:
        crowd = self.presence.crowd(race.id)
        return race_views.listing(race, crowd.players, crowd.watchers)
