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

    async def tend(self, log: WindowLog) -> int | None:
        """Returns when the window is next due. While its date is far off, that is never."""
        await self.windows.check_date(log)
        if not log.state.closed:
            await self.calendar.set(log.name, log.state.closes_at)
            return await self._keep_open(log)
        if not log.state.finished:
            tally = await self.windows.seal(log)
            for attempt in await self.windows.attempts(log, racing_only=True):
                race = await self.windows.race_of(log, attempt)
                if reason := log.state.called_off:
                    await race.submit(partial(_call_off, reason))
            if tally.racing:
                # The end of each of those attempts makes the window due again.
                return None
            # The view that says that it is over must have the ratings.
            if not log.state.called_off:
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
        plan = log.state.plan
        begins = await self._begin_unattended(log) if plan.rated or plan.kind == "round" else []
        if plan.seats and not plan.rated:
            await self._remind(log)
        return self.calendar.due_near(min([log.state.closes_at, *begins]))

    async def _begin_unattended(self, log: WindowLog) -> list[int]:
        """A bot begins at once, and nobody can hold a place in a rated duel without playing it.

        Returns the dates of those that are yet to begin by themselves.
        """
        dates = []
        for it in [it for it in await self.windows.attempts(log) if it.bot or log.state.plan.rated]:
            if it.status == "racing":
                # After a crash, no player may ever come back to open the race.
                await self.windows.race_of(log, it)
            elif it.status == "waiting" and it.begins_at > self.clock.date():
                await self.calendar.set(log.name, it.begins_at)
                dates.append(it.begins_at)
            elif it.status == "waiting":
                # It may have been withdrawn meanwhile, or the window closed.
                with contextlib.suppress(Refusal):
                    await self.windows.begin(log, it.player, it.name)
        return dates

    async def _remind(self, log: WindowLog) -> None:
        """Whoever has yet to play is told when a quarter of the time is left, or a day if that is less."""
        plan, closes_at = log.state.plan, log.state.closes_at
        at = closes_at - min((closes_at - plan.date) // 4, DAY_SECONDS)
        if self.clock.date() < at:
            await self.calendar.set(log.name, at)
        else:
            late = [it for it in await self.windows.attempts(log) if it.status == "waiting"]
            await self._tell(late, plan, "closing", str(closes_at), closes_at)

    async def _tell(self, whom: list[Attempt], plan: f.Plan, code: str, occasion: str, until: int) -> None:
        id, slot = f"{plan.id} {occasion}", plan.event or plan.id
        tiding = Tiding(id, code, plan.id, until, {"title": plan.title}, slot)
        await self.inboxes.tell([it.player for it in whom if it.has_account], tiding)

    async def _file_away(self, log: WindowLog) -> None:
        window, plan = log.state, log.state.plan
        changes: dict[str, bytes | None] = {key_of.open_challenge(plan.opener, plan.id): None}
        if offer := (await self.store.get([waiting := key_of.waiting_duel(plan.opener, plan.id)]))[0]:
            changes |= dict.fromkeys([waiting, offer.decode()])
        if plan.seats and not window.called_off:
            changes |= history(window, everyone := await self.windows.attempts(log))
            # A league tells of its own rounds.
            if not plan.event:
                until = self.clock.date() + _RESULT_NEWS_SECONDS
                await self._tell([it for it in everyone if it.played], plan, "window-over", "over", until)
        await self.store.commit({}, changes)
        await self.on_finished(window)
        await self.store.pack(log.name, await self.store.read(log.name))


def _call_off(reason: Cause | str, race: Race, now: int) -> race_facts.Cancelled | None:
    return None if race.closed else race_facts.Cancelled(reason)
