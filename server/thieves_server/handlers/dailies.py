"""The daily race: one proven winnable deal for each day in UTC and each game with a solver."""

from dataclasses import dataclass

from thieves_protocol.dates import local_day, parse_day
from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages import windows as m
from thieves_protocol.messages.race import Options
from thieves_protocol.times import DAY_SECONDS

from ..domain.race.options import check_options
from ..domain.window.daily import Streak
from ..domain.window.state import Plan
from ..rules.games import find_game
from ..runtime.clock import Clock
from ..service.accounts.server_key import ServerIdentity
from ..service.session import Session
from ..service.windows.following import WindowFollowers
from ..service.windows.windows import Windows
from ..store import key_of
from ..store.base import Store
from ..store.transaction import revise
from .registry import handles


@dataclass
class DailyHandlers:
    store: Store
    clock: Clock
    server: ServerIdentity
    windows: Windows
    followers: WindowFollowers

    @handles(m.Daily, "player", cost=10)
    async def daily(self, session: Session, request: m.Daily) -> None:
        options, now = check_options(Options(game=request.game, winnable=True)), self.clock.date()
        day = parse_day(request.day).isoformat() if request.day else local_day(now, "UTC")
        # Every node comes to the same ID, so however many make today's at once, one deal is stored.
        id = self.server.secret_id(f"daily {options.game} {day}".encode())
        log = await self.windows.find(id)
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
            log = await self.windows.open(plan)
        if request.utc_offset is not None:
            key, offset = key_of.streak(session.player.id), request.utc_offset * 60
            await revise(self.store, key, Streak(), lambda it: it.after_coming(self.clock.date(), offset))
        await self.followers.follow(session, log)

    @handles(m.GetCalendar, "player", cost=20)
    async def get_calendar(self, session: Session, request: m.GetCalendar) -> m.Calendar:
        player, today = session.player, local_day(self.clock.date(), "UTC")
        month = (parse_day(f"{request.month.strip()}-01").isoformat() if request.month else today)[:7]
        days = []
        for key, window in await self.store.scan(key_of.daily(find_game(request.game).name, month), 31):
            mine = await self.windows.attempt(window.decode(), player.id)
            home = len(mine.reached) if mine else 0
            days.append(
                m.CalendarDay(day=key[-len(today) :], window=window.decode(), played=bool(mine), home=home)
            )
        streak = await self.windows.streak(player.id)
        return m.Calendar(month, today, days, streak.on(self.clock.date()))
