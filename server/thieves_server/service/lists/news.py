"""Keeps connections up to date with their players' news."""

import asyncio
from collections.abc import Set

from thieves_protocol.messages.news import News

from ...domain.news import Tiding, unseen
from ...runtime.context import Runtime
from ...store import key_of, stored
from ...store.base import Store
from ..live.audience import Audience, Follower
from ..live.delivery import Frames
from ..live.presence import Presence
from ..session import Session

# Word from another node can be lost.
_LONGEST_SECONDS = 60
_READ_AT_A_TIME = 200


class NewsFollowers(Audience[Follower]):
    """One audience serves every player on the node, since a round's news reaches hundreds together."""

    def __init__(self, store: Store, runtime: Runtime, presence: Presence) -> None:
        super().__init__(runtime, permanent=True)
        self._store, self._clock = store, runtime.clock
        self._by_key: dict[str, dict[Follower, None]] = {}
        self._inboxes: dict[str, list[Tiding]] = {}
        self._stale: set[str] = set()
        self._read_all_at = 0.0
        # Otherwise an earlier reading could be kept in place of a later one.
        self._reading = asyncio.Lock()
        presence.on_topics.append(self._hear)

    async def follow(self, session: Session) -> None:
        if not (session.news or session.closed):
            session.news = follower = Follower(self, session)
            self._by_key.setdefault(key := key_of.news(session.player.id), {})[follower] = None
            self._stale.add(key)
            self.hurry(follower)

    def remove(self, follower: Follower) -> None:
        super().remove(follower)
        others = self._by_key.get(key := key_of.news(follower.session.player.id), {})
        others.pop(follower, None)
        if not others:
            self._by_key.pop(key, None)
            self._inboxes.pop(key, None)

    def due(self, follower: Follower) -> Frames:
        player = follower.session.player
        inbox = self._inboxes.get(key_of.news(player.id), [])
        return {News: News(unseen(inbox, player.device, self._clock.date()))}

    def rest(self) -> float:
        return 0.05

    def every(self) -> float:
        return _LONGEST_SECONDS

    async def load(self) -> None:
        async with self._reading:
            if self._clock.monotonic() >= self._read_all_at:
                self._read_all_at = self._clock.monotonic() + _LONGEST_SECONDS / 2
                self._stale |= self._by_key.keys()
            while keys := [self._stale.pop() for _ in range(min(len(self._stale), _READ_AT_A_TIME))]:
                try:
                    values = await self._store.get(keys)
                except BaseException:
                    self._stale.update(keys)
                    raise
                for key, value in zip(keys, values, strict=True):
                    if key in self._by_key:
                        self._inboxes[key] = stored.decode(value, list[Tiding]) if value else []

    def _hear(self, topics: Set[str]) -> None:
        for key in topics & self._by_key.keys():
            self._stale.add(key)
            for follower in self._by_key[key]:
                self.hurry(follower)
