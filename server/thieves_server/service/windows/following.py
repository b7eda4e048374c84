"""Keeping connections up to date with a window, and taking each to its attempt."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from thieves_protocol.messages.windows import WindowView

from ...domain.event.audit_log import correction
from ...domain.race.state import Race
from ...domain.window.state import Changed, WindowFact
from ...eventlog.log import WindowLog
from ...runtime.context import Runtime
from ...store import key_of
from ..live.audience import Audience, Follower
from ..live.delivery import Frames
from ..live.rooms import Rooms
from ..live.viewer import Viewer
from ..session import Session
from .frames import Row, WindowFrames
from .windows import Windows

# A daily race has too many players for its table to be sent after each of their games.
_DAILY_TABLE_SECONDS = 30


class WindowFollower(Follower):
    """A session at a window. It is the session's subscription, or part of its following of an event."""

    audience: "WindowAudience"
    # A daily race's sheet has only the best rows, so these two are read for each follower.
    own: Row | None = None
    streak = 0
    seen: WindowFrames | None = None  # what those two were read for
    # In a league, the event sends whichever table has been named, and this has it do so.
    send_table: Callable[[], None] | None = None

    def race_changed(self, race: Race) -> None:
        if race.setup.window == self.audience.log.id:
            self.session.later(partial(self.audience.update, self))


@dataclass
class WindowFollowers:
    """The audience of each window that has one on this node."""

    runtime: Runtime
    windows: Windows
    rooms: Rooms
    audiences: dict[str, "WindowAudience"] = field(default_factory=dict)

    def add(self, session: Session, log: WindowLog) -> WindowFollower:
        return WindowFollower(self.audiences.get(log.id) or WindowAudience(log, self), session)

    async def follow(self, session: Session, log: WindowLog, seat: bool = True) -> None:
        """For a window by itself, with no event. Call this while holding the session's lock."""
        if not session.closed:
            session.subscribe(follower := self.add(session, log))
            await self.arrive(follower, seat)

    async def arrive(self, follower: WindowFollower, seat: bool) -> None:
        """Send the window, and with `seat` take the session to its attempt if that is under way."""
        session, log = follower.session, follower.audience.log
        if isinstance(session.visit, Viewer) and session.visit.room.log.state.setup.window != log.id:
            session.go_to(None)
        await follower.audience.update(follower)
        mine = await self.windows.attempt(log.id, session.player.id) if seat else None
        if mine and mine.status == "racing":
            await self.rooms.seat(session, await self.windows.race_of(log, mine))


class WindowAudience(Audience[WindowFollower]):
    def __init__(self, log: WindowLog, services: WindowFollowers) -> None:
        super().__init__(services.runtime)
        self.log, self._windows = log, services.windows
        self._frames: WindowFrames | None = None
        self._loading = asyncio.Lock()
        services.audiences[log.id] = self
        self.on_empty.callback(services.audiences.pop, log.id)
        self.listen(log, self._hear)

    async def load(self) -> None:
        async with self._loading:
            # The state is read first, so that a window that is over is never shown with unfinished scores.
            window, tally, old = self.log.state, await self._windows.tally(self.log), self._frames
            event = await self._windows.event_of(self.log) if window.finished else None
            corrected = correction(event, window.id) if event else ""
            if not old or (old.sheet.tally, old.window, old.correction) != (tally, window, corrected):
                self._frames = WindowFrames(window, await self._windows.sheet(self.log, tally), corrected)

    def due(self, follower: WindowFollower) -> Frames:
        assert self._frames
        own = self._frames.rows.get(follower.session.player.id, follower.own)
        return self._frames.for_follower(own, follower.streak, with_table=not follower.send_table)

    def send(self, follower: WindowFollower) -> None:
        super().send(follower)
        if follower.send_table:
            follower.send_table()

    def send_result(self, follower: WindowFollower) -> None:
        """For an event, whose standings must not overtake the result of the round that they count."""
        if self._frames and self._frames.window.finished:
            super().send(follower)

    def seen_by(self, player: str) -> WindowView | None:
        return self._frames.shared(self._frames.rows.get(player)).view if self._frames else None

    def every(self) -> float:
        return _DAILY_TABLE_SECONDS if self.log.state.plan.day and not self.log.state.finished else 0

    def serve(self, follower: WindowFollower) -> bool:
        seen, played = follower.seen, follower.own and follower.own[0].ended
        if seen and seen.window == self.log.state and (seen is self._frames or not played):
            return False
        needs_store = self.log.state.finished or not self.log.state.plan.seats
        if needs_store:
            follower.session.later(partial(self.update, follower))
        else:
            self.send(follower)
        return needs_store

    async def update(self, follower: WindowFollower) -> None:
        await self.load()
        frames, player, plan = self._frames, follower.session.player.id, self.log.state.plan
        assert frames
        if not plan.seats:
            follower.seen, follower.own = frames, frames.rows.get(player)
            if not follower.own and (mine := await self._windows.attempt(plan.id, player)):
                follower.own = mine, await self._windows.place(self.log, mine) if mine.ended else 0
            follower.streak = (await self._windows.streak(player)).on(self._runtime.clock.date())
        self.send(follower)
        if frames.window.finished and follower in self.followers and (follower.own or player in frames.rows):
            key = key_of.pending_window(player, plan)
            await self._windows.store.commit({key: b""}, {key: None})

    def _hear(self, fact: WindowFact) -> None:
        if not isinstance(fact, Changed):
            self.changed()
        elif self.log.state.plan.seats:
            self.changed_slightly()
