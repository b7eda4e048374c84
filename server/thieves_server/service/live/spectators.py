"""Sending a race to those who watch it, in a way that cannot slow those who play.

Only the newest frame of each kind is kept, encoded once. Watchers are served on a tick, a few at a
time, and one who has not taken the last frames is passed over, and so skips ahead.
"""

import asyncio
import time
from collections.abc import Callable
from typing import NamedTuple

from thieves_protocol import codec

from ...domain.race import views
from ...domain.race.options import MOST_SEATS
from ...domain.race.secrecy import Holdback
from ...domain.race.state import Race
from ...runtime.tasks import Tasks
from ..session import Session
from .frames import Scores

_TICK_SECONDS = 0.1
_BIG_TICK_SECONDS = 1.0
# A tick is followed by a rest of this many times its length, which bounds the gallery's share of the CPU.
_REST_FACTOR = 3
_SLICE_SECONDS = 0.001
_BEHIND_BYTES = 16 * 1024
_STALLED_SECONDS = 20

# Frames go out in this order.
_RACE, _BOARD, _PROGRESS, _CHAT, _RESULT = range(5)


class _Frame(NamedTuple):
    version: int
    data: bytes


class Watcher:
    __slots__ = ("behind_since", "focus", "own_seat", "seen", "session")

    def __init__(self, session: Session, own_seat: int | None = None) -> None:
        self.session = session
        self.own_seat = own_seat  # of a racer who has ended, and so lacks only the others' boards
        self.focus: frozenset[int] = frozenset()
        self.seen = 0
        self.behind_since = 0.0

    def wants(self, kind: int, number: int) -> bool:
        if kind != _BOARD:
            return self.own_seat is None
        return number != self.own_seat and (not self.focus or number in self.focus)


class Gallery:
    def __init__(self, scores: Callable[[], Scores], tasks: Tasks) -> None:
        self.watchers: dict[Session, Watcher] = {}
        self._scores = scores
        self._tasks = tasks
        self._holdback = Holdback()
        self._frames: dict[tuple[int, int], _Frame] = {}
        self._version = 0
        self._drawn: Scores | None = None
        self._since: dict[int, list[tuple[int, int, bytes]]] = {}
        self._serving = self._stale = False

    def add(self, watcher: Watcher) -> None:
        self.watchers[watcher.session] = watcher
        self.show(watcher)

    def show(self, watcher: Watcher) -> None:
        """Send one watcher everything, now."""
        watcher.seen = 0
        self.update(watcher)

    def update(self, watcher: Watcher) -> None:
        """Send one watcher what is new, now."""
        self._draw()
        self._serve(watcher)

    def changed(self) -> None:
        self._stale = True
        if self.watchers and not self._serving:
            self._serving = True
            self._tasks.start(self._serve_all())

    async def _serve_all(self) -> None:
        try:
            while self._stale and self.watchers:
                self._stale = False
                spent, began = 0.0, time.monotonic()
                big = len(self._draw().seats) > MOST_SEATS
                for watcher in list(self.watchers.values()):
                    if self.watchers.get(watcher.session) is watcher:
                        self._serve(watcher)
                    if (taken := time.monotonic() - began) > _SLICE_SECONDS:
                        await asyncio.sleep(0)
                        spent, began = spent + taken, time.monotonic()
                await asyncio.sleep(max(_BIG_TICK_SECONDS if big else _TICK_SECONDS, spent * _REST_FACTOR))
        finally:
            self._serving = False

    def _serve(self, watcher: Watcher) -> None:
        peer = watcher.session.peer
        if watcher.seen and peer.backlog > _BEHIND_BYTES:
            watcher.behind_since = watcher.behind_since or time.monotonic()
            if time.monotonic() - watcher.behind_since > _STALLED_SECONDS:
                peer.cut("not reading")
            self._stale = True
            return
        if watcher.seen not in self._since:
            self._since[watcher.seen] = [
                (*key, frame.data)
                for key, frame in sorted(self._frames.items())
                if frame.version > watcher.seen
            ]
        for kind, number, data in self._since[watcher.seen]:
            if watcher.wants(kind, number):
                peer.push(data)
        # Here, so that the writing counts against the gallery's slice of time.
        peer.flush()
        watcher.seen, watcher.behind_since = self._version, 0.0

    def _draw(self) -> Race:
        """Bring the frames up to date."""
        scores, before = self._scores(), self._drawn
        race = scores.race
        if scores is before:
            return race
        self._drawn, self._since = scores, {}
        self._version += 1
        self._put(_RACE, 0, codec.encode(views.race_view(race, None)))
        for board in views.watched_boards(
            race, self._holdback, _to_redraw(race, before.race if before else None)
        ):
            self._put(_BOARD, board.seat, codec.encode(board))
        self._put(_PROGRESS, 0, scores.progress_of_all())
        for line in views.chat(race, before.race.chat_count if before else 0, spoilers=True):
            self._put(_CHAT, line.number, codec.encode(line))
        forgotten = race.chat_count - len(race.chat)
        for key in [key for key in self._frames if key[0] == _CHAT and key[1] <= forgotten]:
            del self._frames[key]
        if result := scores.result(None):
            self._put(_RESULT, 0, result)
        return race

    def _put(self, kind: int, number: int, data: bytes) -> None:
        old = self._frames.get((kind, number))
        if old is None or old.data != data:
            self._frames[kind, number] = _Frame(self._version, data)


def _to_redraw(race: Race, before: Race | None) -> list[int]:
    everyone = range(len(race.seats))
    if before is None or before.phase != race.phase or not before.began:
        return list(everyone)
    if race.options.watch == "fair" and Holdback.seen_by_all(race) != Holdback.seen_by_all(before):
        return list(everyone)
    return [index for index in everyone if race.seats[index].patience is not before.seats[index].patience]
