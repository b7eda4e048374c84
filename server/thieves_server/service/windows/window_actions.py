"""What a connection can do with any window: find it, begin, see its turns, and watch others' games."""

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.invites import RACE_ID
from thieves_protocol.messages import windows as m
from thieves_protocol.text import quoted

from ...domain.window import views
from ...domain.window.daily import DAY_SECONDS, Streak
from ...eventlog.log import RaceLog, WindowLog
from ...runtime.clock import Clock
from ...store import key_of, stored
from ...store.base import Store
from .. import permissions
from ..limits import RACE_COST, Limits
from ..live.rooms import Rooms
from ..session import Player, Session
from .following import WindowFollowers
from .windows import Windows

_MOST_LISTED = 50
# A result that has not been looked at drops off the list after this many days. A daily's comes each day.
_NEWS_DAYS = {"daily": 2, "challenge": 60, "round": 31}


class WindowActions:
    """Every method may raise ThievesError."""

    def __init__(
        self,
        store: Store,
        clock: Clock,
        limits: Limits,
        windows: Windows,
        followers: WindowFollowers,
        rooms: Rooms,
    ) -> None:
        self._store, self._clock, self._limits = store, clock, limits
        self._windows, self._followers, self._rooms = windows, followers, rooms

    async def find(self, session: Session, typed: str) -> WindowLog:
        """A window that the session's player is in, or a daily race."""
        id, player = typed.strip().lower(), session.player
        if RACE_ID.fullmatch(id) and (log := await self._windows.find(id)).exists:
            if log.state.plan.day:
                permissions.check_role(player, "player")
            if log.state.plan.day or await self._windows.attempt(id, player.id):
                return log
        raise Refusal(RefusalCode.UNKNOWN, f"you are in no challenge or round with the ID {quoted(typed)}")

    async def begin(self, session: Session, log: WindowLog) -> None:
        player = session.player
        if log.state.plan.day and not await self._windows.attempt(log.id, player.id):
            self._limits.spend(player, RACE_COST)
        await self._rooms.seat(session, await self._windows.begin(log, player.id, player.name))

    async def resume(self, session: Session, race: RaceLog) -> None:
        """Return to my own attempt, also if it has ended meanwhile."""
        await self._followers.follow(session, await self._windows.find(race.state.setup.window))
        if race.state.closed:
            await self._rooms.seat(session, race)

    async def watch(self, session: Session, race: RaceLog) -> None:
        """Watch someone's attempt."""
        log = await self._windows.find(race.state.setup.window)
        mine = await self._windows.attempt(log.id, session.player.id)
        permissions.check_may_see_attempts(log.state, mine)
        await self._windows.check_may_look_back(session.player, log, mine)
        self._rooms.show(session, race)

    async def turns(self, player: Player) -> m.Turns:
        found, date = (
            await self._store.scan(key_of.pending_window(player.id), _MOST_LISTED + 1),
            self._clock.date(),
        )
        turns = []
        for key, _ in found[:_MOST_LISTED]:
            log = await self._windows.find(key.rpartition("/")[2])
            mine = await self._windows.attempt(log.id, player.id) if log.exists else None
            window = log.state if mine else None
            stale = (
                window
                and window.finished
                and date - window.closes_at > _NEWS_DAYS[window.plan.kind] * DAY_SECONDS
            )
            if window and mine and not stale:
                turns.append(views.listing(window, mine))
            else:
                await self._store.commit({}, {key: None})
        turns.sort(key=lambda it: (it.turn not in ("waiting", "playing"), it.phase != "over", it.closes_at))
        streak = await stored.fetch(self._store, key_of.streak(player.id), Streak) or Streak()
        today = date // DAY_SECONDS
        return m.Turns(turns, streak.on(today), streak.last_day == today, len(found) > _MOST_LISTED)
