"""Keeps lists up to date. A list is read again when a record or a log that it rests on has changed."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Set
from contextlib import suppress
from typing import Any

from thieves_protocol import codec
from thieves_protocol.messages import lobby as m
from thieves_protocol.messages.club import Members
from thieves_protocol.messages.devices import Devices

from ...eventlog.log import Log
from ...runtime.context import Runtime
from ...store import key_of
from ...store.base import Unavailable
from ..live.audience import Audience, Follower
from ..live.delivery import Frames
from ..permissions import RANKS, Level, check_role
from ..session import Player, Session
from .featured import FeaturedRace
from .listings import Club, Listings
from .people import read_people

_REST_SECONDS, _REST_SECONDS_EACH = 0.25, 0.01
# Public races change with every move, so they are read by the clock, which costs a move nothing.
_LIVE_SECONDS = 2
# The day turns, and word from another node can be lost. In a crowd, that is looked for less often.
_LONGEST_SECONDS, _LONGEST_SECONDS_EACH = 60, 0.03

_NEEDS: dict[m.ListName, Level] = {
    "live": "watcher",
    "featured": "watcher",
    "people": "player",
    "members": "organiser",
}

# The public races and the people are the same for everybody, and so have no player.
_Key = tuple[m.ListName, Player | None]


class _Reading:
    """One list as it was last read, and the logs of what it lists."""

    def __init__(self, changed: Callable[[], None]) -> None:
        self.frame = b""
        self.fresh_until = 0.0
        self.lock = asyncio.Lock()
        self._logs: dict[str, Log[Any, Any]] = {}
        self._changed = changed

    def doubt(self, fact: object = None) -> None:
        self.fresh_until = 0
        self._changed()

    def forget(self, keep: Iterable[str] = ()) -> None:
        for id in self._logs.keys() - keep:
            self._logs.pop(id).listeners.remove(self.doubt)

    async def listen(self, find: Callable[[str], Awaitable[Log[Any, Any]]], ids: list[str]) -> None:
        self.forget(ids)
        for id in ids:
            if id not in self._logs:
                self._logs[id] = await find(id)
                self._logs[id].listeners.append(self.doubt)
                # It may have changed since it was listed.
                self.doubt()


class _Reader(Follower):
    names: list[m.ListName]

    def wanted(self) -> list[_Key]:
        player = self.session.player
        allowed = [it for it in self.names if RANKS[player.role] >= RANKS[_NEEDS.get(it, "guest")]]
        return [(name, None if name in ("live", "people") else player) for name in allowed]


class ListFollowers(Audience[_Reader]):
    """One audience serves every reader on the node, so that they share its readings and its pace."""

    def __init__(self, runtime: Runtime, listings: Listings, featured: FeaturedRace) -> None:
        super().__init__(runtime, permanent=True)
        self._listings, self._featured = listings, featured
        self._readings: dict[_Key, _Reading] = {}
        self._now = runtime.clock.monotonic
        spread = listings.presence.spread
        listings.store.on_change.append(lambda keys: spread(set(filter(None, map(key_of.topic, keys)))))
        listings.presence.on_topics.append(self._hear)

    async def follow(self, session: Session, names: list[m.ListName]) -> None:
        # A client asks before it knows its role, so this list is left out for others, and not refused.
        for name in set(names) - {"people"}:
            check_role(session.player, _NEEDS.get(name, "guest"))
        session.at_home |= "people" in names and session.player.role in ("player", "organiser")
        for following in filter(None, (session.lists, session.featured)):
            following.stop()
        session.lists = session.featured = None
        if "featured" in names and not session.closed:
            await self._featured.follow(session)
        names = [it for it in dict.fromkeys(names) if it != "featured"]
        if not names or session.closed:
            return
        session.lists = reader = _Reader(self, session)
        reader.names = names
        # The pass that comes next tries again.
        with suppress(Unavailable):
            await self._read_for([reader])
        self.send(reader)
        self.changed()

    def remove(self, follower: _Reader) -> None:
        super().remove(follower)
        if not self.followers:
            self._forget_unread()

    def due(self, follower: _Reader) -> Frames:
        return {key[0]: it.frame for key in follower.wanted() if (it := self._readings.get(key)) and it.frame}

    def rest(self) -> float:
        return _REST_SECONDS + _REST_SECONDS_EACH * len(self.followers)

    def every(self) -> float:
        soonest = min((it.fresh_until for it in self._readings.values()), default=0)
        return max(soonest - self._now(), _LIVE_SECONDS)

    async def load(self) -> None:
        self._forget_unread()
        await self._read_for(list(self.followers))

    async def _read_for(self, followers: list[_Reader]) -> None:
        club: Club = {}
        for follower in followers:
            for key in follower.wanted() if follower in self.followers else ():
                reading = self._readings.setdefault(key, _Reading(self.changed))
                async with reading.lock:
                    if reading.fresh_until <= self._now():
                        await self._read(key, reading, club)

    async def _read(self, key: _Key, reading: _Reading, club: Club) -> None:
        (name, player), listings, lists = key, self._listings, m.Lists()
        reading.fresh_until = self._now() + _LONGEST_SECONDS + _LONGEST_SECONDS_EACH * len(self.followers)
        try:
            if name == "people":
                lists.people = await read_people(listings.store, listings.presence)
            elif player is None:
                lists.live = await listings.read_public()
            elif name == "mine":
                # An attempt is among my turns.
                lists.mine = await listings.races_of(player.id, but_for="attempt")
                await reading.listen(listings.races.find, [it.race for it in lists.mine.races])
            elif name == "members":
                lists.members = Members(await listings.members.listing())
            elif name == "devices":
                lists.devices = Devices(await listings.devices.of(player))
            elif name == "events":
                lists.events = await listings.events_for(player, 0, club)
                await reading.listen(listings.events.find, [it.event for it in lists.events.events])
            else:
                lists.turns = await listings.turns_of(player.id)
                await reading.listen(listings.windows.find, [it.window for it in lists.turns.turns])
        except Unavailable:
            reading.fresh_until = 0
            raise
        finally:
            if self._readings.get(key) is not reading:
                reading.forget()
        if lists.people or (lists.live and lists.live.races):
            reading.fresh_until = min(reading.fresh_until, self._now() + _LIVE_SECONDS)
        reading.frame = codec.encode(lists)

    def _forget_unread(self) -> None:
        for key in self._readings.keys() - {key for it in self.followers for key in it.wanted()}:
            self._readings.pop(key).forget()

    def _hear(self, topics: Set[str]) -> None:
        for (name, player), reading in self._readings.items():
            if name in topics or (player and f"{name}/{player.id}" in topics):
                reading.doubt()
