"""What a due window needs: a deal, closing, the end of its last attempts and, at last, packing."""

import contextlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from thieves_protocol.errors import Refusal
from thieves_protocol.times import DAY_SECONDS

from ...domain.causes import Cause
from ...domain.news import Tiding
from ...domain.race import facts as race_facts
from ...domain.race.state import Race
from ...domain.window import attempts
from ...domain.window import state as f
from ...domain.window.attempts import Attempt
from ...eventlog.calendar import Calendar
from ...eventlog.log import WindowLog
from ...runtime.clock import Clock
from ...store import key_of
from ...store.base import Store
from ..news.inboxes import Inboxes
from ..races.deal_pool import DealPool
from .settlement import count_games, history
from .windows import Windows

_LOOK_FOR_A_DEAL_EVERY = 300
_RESULT_NEWS_SECONDS = 7 * DAY_SECONDS


@dataclass
class WindowLifecycle:
    """Each step may be repeated, or cut short by a crash: the window stays due until all are done.

    `on_finished` gets each finished window at least once.
    """

    store: Store
    calendar: Calendar
    pool: DealPool
    windows: Windows
    inboxes: Inboxes
    clock: Clock
    on_finished: Callable[[f.Window], Awaitable[None]]

    async def tend(self, id: str) -> int | None:
        """Returns when the window is next due. While its date is far off, that is never."""
        log = await self.windows.find(id)
        if not log.exists:
            return None
        await self.windows.check_date(log)
        if not log.state.closed:
            await self.calendar.set(log.name, log.state.closes_at)
            return await self._keep_open(log)
        if not log.state.finished:
            tally = await self.windows.seal(log)
            for attempt in await self.windows.attempts(log, racing_only=True):
                race = await self.windows.race_of(log, attempt)
                if reason := log.state.closed.cancelled:
                    await race.submit(partial(_call_off, reason))
            if tally.racing:
                # The end of each of those attempts makes the window due again.
                return None
            # The view that says that it is over must have the ratings.
            if not log.state.closed.cancelled:
                await count_games(self.store, log.state, await self.windows.attempts(log), self.clock.date())
            await log.submit(lambda window, _: None if window.finished else f.Finished())
        await self._file_away(log)
        return None

    async def race_closed(self, race: Race) -> None:
        if race.setup.window and (log := await self.windows.find(race.setup.window)).exists:
            await self.windows.change(log, race.setup.attempt, lambda _, __, mine: attempts.end(mine, race))
            # The window may have closed just now, with this attempt still counted as under way.
            await log.refresh()
            await self.windows.tell(log)

    async def _keep_open(self, log: WindowLog) -> int | None:
        if log.state.deal is None:
            if (deal := await self.pool.take(log.state.plan.options.game, needed=True)) is None:
                return self.store.now() + _LOOK_FOR_A_DEAL_EVERY
            await log.submit(lambda window, _: None if window.deal or window.closed else f.Dealt(deal))
        if log.state.plan.kind == "round":
            await self._start_bots(log)
        if log.state.plan.rated:
            return await self._begin_overdue(log)
        if log.state.plan.seats:
            await self._remind(log)
        return self.calendar.due_near(log.state.closes_at)

    async def _begin_overdue(self, log: WindowLog) -> int | None:
        """Nobody can hold a place in a rated duel without playing it."""
        dates = [log.state.closes_at]
        for it in await self.windows.attempts(log):
            if it.status == "racing":
                # After a crash, its player may never come back to open the race.
                await self.windows.race_of(log, it)
            elif it.status == "waiting" and it.begins_at > self.clock.date():
                await self.calendar.set(log.name, it.begins_at)
                dates.append(it.begins_at)
            elif it.status == "waiting":
                with contextlib.suppress(Refusal):
                    await self.windows.begin(log, it.player, it.name)
        return self.calendar.due_near(min(dates))

    async def _remind(self, log: WindowLog) -> None:
        """Whoever has yet to play is told when a quarter of the time is left, or a day if that is less."""
        plan, closes_at = log.state.plan, log.state.closes_at
        at = closes_at - min((closes_at - plan.date) // 4, DAY_SECONDS)
        if self.clock.date() < at:
            await self.calendar.set(log.name, at)
        else:
            late = [it for it in await self.windows.attempts(log) if it.status == "waiting"]
            tiding = Tiding(
                f"{plan.id} {closes_at}",
                "closing",
                plan.id,
                closes_at,
                {"title": plan.title},
                plan.event or plan.id,
            )
            await self.inboxes.tell(_people(late), tiding)

    async def _start_bots(self, log: WindowLog) -> None:
        for attempt in await self.windows.attempts(log):
            if attempt.bot and attempt.status == "racing":
                # After a crash, no player comes back to open a bot's race.
                await self.windows.race_of(log, attempt)
            elif attempt.bot and attempt.status == "waiting":
                # It may have been withdrawn meanwhile, or the window closed.
                with contextlib.suppress(Refusal):
                    await self.windows.begin(log, attempt.player, attempt.name)

    async def _file_away(self, log: WindowLog) -> None:
        window = log.state
        plan, called_off = window.plan, window.closed and window.closed.cancelled
        changes: dict[str, bytes | None] = {key_of.open_challenge(plan.opener, plan.id): None}
        if offer := (await self.store.get([waiting := key_of.waiting_duel(plan.opener, plan.id)]))[0]:
            changes |= dict.fromkeys([waiting, offer.decode()])
        if plan.seats and not called_off:
            changes |= history(window, everyone := await self.windows.attempts(log))
            # A league tells of its own rounds.
            if not plan.event:
                until, title = self.clock.date() + _RESULT_NEWS_SECONDS, {"title": plan.title}
                tiding = Tiding(f"{plan.id} over", "window-over", plan.id, until, title, plan.id)
                await self.inboxes.tell(_people([it for it in everyone if it.played]), tiding)
        await self.store.commit({}, changes)
        await self.on_finished(window)
        await self.store.pack(log.name, await self.store.read(log.name))


def _people(attempts: list[Attempt]) -> list[str]:
    return [it.player for it in attempts if not it.bot and race_facts.UNCLAIMED_MARK not in it.player]


def _call_off(reason: Cause | str, race: Race, now: int) -> race_facts.Cancelled | None:
    return None if race.closed else race_facts.Cancelled(reason)
