"""Keeping a connection up to date with a window, and taking it to its attempt."""

from weakref import WeakKeyDictionary

from thieves_protocol.messages.windows import WindowView

from ...domain.race.state import Race
from ...domain.window import views
from ...domain.window.daily import DAY_SECONDS, Streak
from ...domain.window.state import Changed, WindowFact
from ...domain.window.views import Sheet
from ...eventlog.log import WindowLog
from ...runtime.clock import Clock
from ...store import key_of, stored
from ...store.base import Store
from ..live.delivery import Recipient
from ..live.rooms import Rooms
from ..live.viewer import Viewer
from ..session import Session
from .windows import Windows


class WindowFollowers:
    def __init__(self, store: Store, clock: Clock, windows: Windows, rooms: Rooms) -> None:
        self._store, self._clock = store, clock
        self._windows, self._rooms = windows, rooms
        # Followers of one window share a reading of its attempts, until its tally changes.
        self._sheets: WeakKeyDictionary[WindowLog, Sheet] = WeakKeyDictionary()

    async def follow(self, session: Session, log: WindowLog, seat: bool = True) -> None:
        """For a window by itself, with no event. Call this while holding the session's lock."""
        if not session.closed:
            follower = WindowFollower(self, session, log)
            session.subscribe(follower)
            await self.arrive(follower, seat)

    async def arrive(self, follower: "WindowFollower", seat: bool) -> None:
        """Send the window, and with `seat` take the session to its attempt if that is under way."""
        session, log = follower.session, follower.log
        if isinstance(session.visit, Viewer) and session.visit.room.log.state.setup.window != log.id:
            session.go_to(None)
        await self.update(follower)
        mine = await self._windows.attempt(log.id, session.player.id)
        if seat and mine and mine.status == "racing":
            await self._rooms.seat(session, await self._windows.race_of(log, mine))

    async def update(self, follower: "WindowFollower") -> None:
        follower.due = False
        if not follower.stopped:
            player = follower.session.player.id
            view = await self._view(follower.log, player)
            follower.deliver({WindowView: view})
            if view.phase == "over" and view.turn:
                key = key_of.pending_window(player, follower.log.state.plan)
                await self._store.commit({key: b""}, {key: None})

    async def _view(self, log: WindowLog, player: str) -> WindowView:
        # The state is read first, so that a window that is over is never shown with unfinished scores.
        window, tally = log.state, await self._windows.tally(log)
        sheet = self._sheets.get(log)
        if sheet is None or sheet.tally != tally:
            sheet = self._sheets[log] = await self._windows.sheet(log, tally)
        mine = next((attempt for attempt, _ in sheet.rows if attempt.player == player), None)
        if window.plan.seats:
            return views.window_view(window, sheet, mine)
        if mine is None and (mine := await self._windows.attempt(log.id, player)) and mine.ended:
            sheet = Sheet(tally, [*sheet.rows, (mine, await self._windows.place(log, mine))])
        streak = await stored.fetch(self._store, key_of.streak(player), Streak) or Streak()
        return views.window_view(window, sheet, mine, streak.on(self._clock.date() // DAY_SECONDS))


class WindowFollower(Recipient):
    """A session at a window. It is the session's subscription, or part of its following of an event."""

    __slots__ = ("_followers", "due", "log", "stopped")

    def __init__(self, followers: WindowFollowers, session: Session, log: WindowLog) -> None:
        super().__init__(session)
        self._followers = followers
        self.log = log
        self.due = self.stopped = False
        log.listeners.append(self._hear)

    def race_changed(self, race: Race) -> None:
        if race.setup.window == self.log.id:
            self._update_soon()

    def role_changed(self) -> None:
        """No role gives a view of a window that a lower one lacks."""

    def stop(self) -> None:
        if not self.stopped:
            self.stopped = True
            self.log.listeners.remove(self._hear)

    def _hear(self, fact: WindowFact | None) -> None:
        if fact is None:
            self.session.drop("store lost facts")
        elif self.log.state.plan.seats or not isinstance(fact, Changed):
            self._update_soon()

    def _update_soon(self) -> None:
        if not self.due:
            self.due = True
            self.session.later(lambda: self._followers.update(self))
