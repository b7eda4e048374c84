"""The daily race: one proven winnable deal for each day in UTC and each game with a solver."""

from thieves_protocol.dates import local_day, parse_day
from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.invites import make_id
from thieves_protocol.messages import windows as m
from thieves_protocol.messages.race import Options
from thieves_protocol.times import DAY_SECONDS

from ...domain.race.options import check_options
from ...domain.window.daily import Streak
from ...domain.window.state import Plan
from ...rules.games import find_game
from ...runtime.clock import Clock
from ...store import key_of, stored
from ...store.base import Store
from ...store.transaction import Transaction, update
from ..accounts.server_key import ServerIdentity
from ..session import Player, Session
from .following import WindowFollowers
from .windows import Windows


class Dailies:
    """Every method may raise ThievesError."""

    def __init__(
        self, store: Store, clock: Clock, server: ServerIdentity, windows: Windows, followers: WindowFollowers
    ) -> None:
        self._store, self._clock, self._server = store, clock, server
        self._windows, self._followers = windows, followers

    async def follow(self, session: Session, request: m.Daily) -> None:
        options, now = check_options(Options(game=request.game, winnable=True)), self._clock.date()
        day = parse_day(request.day).isoformat() if request.day else local_day(now, "UTC")
        # Every node comes to the same ID, so however many make today's at once, one deal is stored.
        id = make_id(self._server.key.pem + f"daily {options.game} {day}".encode())
        log = await self._windows.find(id)
        if not log.exists and day != local_day(now, "UTC"):
            raise Refusal(RefusalCode.UNKNOWN, f"this server has no daily race for {day}")
        if not log.exists:
            start, title = now - now % DAY_SECONDS, f"Daily {find_game(options.game).title}, {day}"
            plan = Plan(
                id=id,
                kind="daily",
                title=title,
                options=options,
                date=start,
                closes_at=start + DAY_SECONDS,
                day=day,
            )
            log = await self._windows.open(plan)
        if request.utc_offset is not None:
            await self._note_visit(session.player, request.utc_offset * 60)
        await self._followers.follow(session, log)

    async def _note_visit(self, player: Player, offset: int) -> None:
        async def note(records: Transaction) -> None:
            streak = await records.get(key := key_of.streak(player.id), Streak) or Streak()
            records.put(key, streak.after_coming(self._clock.date(), offset))

        await update(self._store, note)

    async def calendar(self, player: Player, game: str, typed_month: str) -> m.Calendar:
        today = local_day(self._clock.date(), "UTC")
        month = (parse_day(f"{typed_month.strip()}-01").isoformat() if typed_month else today)[:7]
        days = []
        for key, window in await self._store.scan(key_of.daily(find_game(game).name, month), 31):
            mine = await self._windows.attempt(window.decode(), player.id)
            home = len(mine.reached) if mine else 0
            days.append(
                m.CalendarDay(day=key[-len(today) :], window=window.decode(), played=bool(mine), home=home)
            )
        streak = await stored.fetch(self._store, key_of.streak(player.id), Streak) or Streak()
        return m.Calendar(month, today, days, streak.on(self._clock.date()))
