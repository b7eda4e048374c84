"""What nodes tell each other and never store: who is online or at a race, and which lists have changed."""

import asyncio
import contextlib
from collections.abc import Callable, Set

import msgspec
from msgspec import Struct

from ...runtime.context import Runtime
from ...runtime.tasks import nap
from ...store.base import Store, Unavailable

_REPEAT_SECONDS = 3
_FORGET_SECONDS = 8
_GATHER_SECONDS = 0.05


class Crowd(Struct, frozen=True, array_like=True, gc=False):
    players: frozenset[str] = frozenset()
    watchers: int = 0


class Online(Struct, frozen=True, array_like=True):
    names: dict[str, str] = {}  # of some of them, by ID
    more: int = 0


class _Report(Struct, array_like=True):
    node: bytes
    whole: bool  # or only what has changed
    races: dict[str, Crowd]
    topics: list[str] = []
    online: Online | None = None  # with each whole report


_NOBODY = Crowd()


class Presence:
    def __init__(self, store: Store, runtime: Runtime) -> None:
        self.listeners: list[Callable[[str], None]] = []  # called with a race whose crowd changed elsewhere
        self.on_topics: list[Callable[[Set[str]], None]] = []  # called with what any node has spread
        self._topics: set[str] = set()
        self._now = runtime.clock.monotonic
        self._store = store
        self._node = runtime.random.randbytes(8)
        self._here: dict[str, Crowd] = {}
        self._untold: set[str] = set()
        self._news = asyncio.Event()
        self._others: dict[bytes, dict[str, Crowd]] = {}
        self._heard_at: dict[bytes, float] = {}
        self._repeat_at = 0.0
        self.online_here: Callable[[], Online] = Online
        self._online: dict[bytes, Online] = {}

    def online(self) -> list[Online]:
        """One for each node."""
        return [self.online_here(), *self._online.values()]

    def crowd(self, race: str) -> Crowd:
        crowd = self._here.get(race, _NOBODY)
        for races in self._others.values():
            if more := races.get(race):
                crowd = Crowd(crowd.players | more.players, crowd.watchers + more.watchers)
        return crowd

    def set(self, race: str, crowd: Crowd) -> None:
        if crowd == _NOBODY:
            self._here.pop(race, None)
        else:
            self._here[race] = crowd
        self._untold.add(race)
        self._news.set()

    def spread(self, topics: Set[str]) -> None:
        if topics:
            self._topics |= topics
            self._news.set()

    def hear(self, message: bytes) -> None:
        report = msgspec.msgpack.decode(message, type=_Report)
        if report.node not in self._others:
            # That node is new, and so knows nothing of this node's crowds.
            self._repeat_at = 0
            self._news.set()
        self._heard_at[report.node] = self._now()
        if report.online:
            self._online[report.node] = report.online
        self._update(report.node, report.races, report.whole)
        self._tell(set(report.topics))

    async def run(self) -> None:
        while True:
            now = self._now()
            whole = now >= self._repeat_at
            races = self._here if whole else {race: self._here.get(race, _NOBODY) for race in self._untold}
            self._untold, topics, self._topics = set(), self._topics, set()
            self._tell(topics)
            if whole:
                self._repeat_at = now + _REPEAT_SECONDS
            report = _Report(self._node, whole, races, sorted(topics), self.online_here() if whole else None)
            with contextlib.suppress(Unavailable):
                await self._store.announce(msgspec.msgpack.encode(report))
            for node in [node for node, at in self._heard_at.items() if now - at > _FORGET_SECONDS]:
                self._update(node, {}, whole=True)
                del self._others[node], self._heard_at[node]
                self._online.pop(node, None)
            await nap(self._news, self._repeat_at - now)
            await asyncio.sleep(_GATHER_SECONDS)

    def _tell(self, topics: Set[str]) -> None:
        for listener in self.on_topics if topics else ():
            listener(topics)

    def _update(self, node: bytes, races: dict[str, Crowd], whole: bool) -> None:
        known = self._others.setdefault(node, {})
        changed = {race: crowd for race, crowd in races.items() if known.get(race, _NOBODY) != crowd}
        if whole:
            changed |= {race: _NOBODY for race in known if race not in races}
        for race, crowd in sorted(changed.items()):
            if crowd == _NOBODY:
                del known[race]
            else:
                known[race] = crowd
            for listener in self.listeners:
                listener(race)
