"""Windows in the store: each one's log, and the records of its attempts."""

import asyncio
from collections.abc import Awaitable, Callable
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from thieves_protocol.invites import make_id
from thieves_protocol.times import DAY_SECONDS

from ...domain.event.state import Event
from ...domain.race.facts import UNCLAIMED_MARK
from ...domain.window import attempts, closing
from ...domain.window import state as f
from ...domain.window.attempts import Attempt, Tally
from ...domain.window.daily import Streak
from ...domain.window.views import Sheet
from ...eventlog.calendar import Calendar
from ...eventlog.kinds import EVENT, WINDOW
from ...eventlog.log import RaceLog, WindowLog
from ...eventlog.runner import Logs, Runner
from ...runtime import logging
from ...runtime.clock import Clock
from ...store import key_of, stored
from ...store.transaction import Transaction, revise, update
from ..races.races import Races

DAILY_ROWS = 20

Decide = Callable[[f.Window, Tally, Attempt | None], Attempt | None]
Note = Callable[[Transaction], Awaitable[None]]


class Windows(Logs[f.Window, f.WindowFact]):
    def __init__(self, runner: Runner, clock: Clock, calendar: Calendar, races: Races) -> None:
        super().__init__(runner, WINDOW)
        self._clock = clock
        self._calendar = calendar
        self._races = races
        # Every change rewrites the window's tally, so this node's changes take turns rather than collide.
        self._locks: WeakKeyDictionary[WindowLog, asyncio.Lock] = WeakKeyDictionary()

    async def open(self, plan: f.Plan, note: Note | None = None) -> WindowLog:
        """Open a window, unless one with its ID exists. `note` adds the records by which it is found."""

        async def make(records: Transaction) -> f.Opened:
            if plan.day:
                records.changes[key_of.daily(plan.options.game, plan.day)] = plan.id.encode()
            if note:
                await note(records)
            return f.Opened(plan, await self._races.new_deal(plan.options))

        log = await self.find(plan.id)
        if await log.begin(make):
            logging.info("window opened", window=plan.id, kind=plan.kind)
        return log

    async def event_of(self, log: WindowLog) -> Event | None:
        return await Logs(self._runner, EVENT).state_of(log.state.plan.event)

    async def wake(self, window: str) -> None:
        await (await self.find(window)).submit(lambda it, _: None if it.finished else f.Changed())

    async def check_date(self, log: WindowLog) -> None:
        """Close the window if its time has come, or extend it if the server was down then."""
        tally, date = await self.tally(log), self._clock.date()
        await log.submit(lambda window, _: closing.next_step(window, tally, date, self._calendar.up_since))

    async def tally(self, log: WindowLog) -> Tally:
        return await stored.fetch(self.store, key_of.tally(log.id), Tally) or Tally()

    async def streak(self, player: str) -> Streak:
        return await stored.fetch(self.store, key_of.streak(player), Streak) or Streak()

    async def attempt(self, window: str, player: str) -> Attempt | None:
        return await stored.fetch(self.store, key_of.attempt(window, player), Attempt)

    async def attempts(self, log: WindowLog, racing_only: bool = False) -> list[Attempt]:
        """A daily race may have any number, so there ask only for those that are racing."""
        prefix = key_of.racing(log.id) if racing_only else key_of.attempt(log.id)
        return list((await stored.scan(self.store, prefix, Attempt)).values())

    async def sheet(self, log: WindowLog, tally: Tally) -> Sheet:
        if log.state.plan.seats:
            return Sheet(tally, attempts.ranked(await self.attempts(log)))
        best = await stored.scan(self.store, key_of.ranking(log.id), Attempt, DAILY_ROWS)
        return Sheet(tally, attempts.ranked(best.values()))

    async def place(self, log: WindowLog, attempt: Attempt) -> int:
        """The place of an attempt that has ended, among all that have."""
        return 1 + await self.store.count(key_of.ranking(log.id), key_of.ranking(log.id, attempt))

    async def change(
        self, log: WindowLog, player: str, decide: Decide, note: Note | None = None
    ) -> Attempt | None:
        """Store what `decide` makes of a player's attempt, and whatever `note` adds, in one commit.

        Returns the attempt as it then stands. Raises Refusal if `decide` does.
        """
        keys = key_of.tally(log.id), key_of.attempt(log.id, player), key_of.streak(player)
        tally_key, attempt_key, streak_key = keys

        async def change(records: Transaction) -> Attempt | None:
            await records.read(*keys)
            tally = await records.get(tally_key, Tally) or Tally()
            old = await records.get(attempt_key, Attempt)
            if (new := decide(log.state, tally, old)) is None:
                return old
            if note:
                await note(records)
            plan = log.state.plan
            records.changes |= attempt_records(plan, old, None) | attempt_records(plan, new, new)
            records.put(tally_key, tally.after(old, new))
            if plan.day and new.race:
                streak = await records.get(streak_key, Streak) or Streak()
                records.put(streak_key, streak.after_playing(plan.date // DAY_SECONDS, self._clock.date()))
            return new

        async with self._locks.setdefault(log, asyncio.Lock()):
            return await update(self.store, change)

    async def tell(self, log: WindowLog) -> None:
        """Have followers and the scheduler look again.

        A daily's log would grow with each player, so there it is done only when the last has ended.
        """
        if log.state.plan.seats or (log.state.closed and not (await self.tally(log)).racing):
            await log.submit(lambda it, _: None if it.finished else f.Changed())

    async def seal(self, log: WindowLog) -> Tally:
        """Turn away every attempt that has yet to begin, also on a node that has not heard of the close."""

        return await revise(self.store, key_of.tally(log.id), Tally(), lambda it: replace(it, sealed=True))

    async def begin(self, log: WindowLog, player: str, name: str) -> RaceLog:
        """Spend the player's attempt, or find the one that is under way. Raises Refusal."""
        if self._clock.date() >= log.state.closes_at:
            await self.check_date(log)

        def decide(window: f.Window, tally: Tally, mine: Attempt | None) -> Attempt | None:
            mine = mine or (None if window.plan.seats else Attempt(player, name))
            # The seed is mixed in, so that the race's ID cannot be worked out from the window's.
            secret = window.deal.seed if window.deal else b""
            return attempts.begin(window, tally, mine, make_id(secret + f"{window.id} {player}".encode()))

        mine = await self.change(log, player, decide)
        assert mine
        return await self.race_of(log, mine)

    async def race_of(self, log: WindowLog, attempt: Attempt) -> RaceLog:
        """The race of an attempt that is under way. Whoever asks first opens it, in case of a crash."""
        if not (race := await self._races.find(attempt.race)).exists:
            others = await self.attempts(log) if log.state.plan.kind == "challenge" else []
            setup = attempts.race_setup(log.state, attempt, others, self._clock.date())
            await self._races.open(setup, log.state.deal)
            await self.tell(log)
        return race


def attempt_records(plan: f.Plan, attempt: Attempt | None, value: Attempt | None) -> dict[str, bytes | None]:
    """Each record that stands for an attempt, set to `value`, or with None removed."""
    if attempt is None:
        return {}
    keys = [key_of.attempt(plan.id, attempt.player)]
    if attempt.status == "racing":
        keys.append(key_of.racing(plan.id, attempt.player))
    if attempt.ended and not plan.seats:
        keys.append(key_of.ranking(plan.id, attempt, attempt.player))
    records: dict[str, bytes | None] = dict.fromkeys(keys, stored.encode(value) if value else None)
    if UNCLAIMED_MARK not in attempt.player:
        records[key_of.pending_window(attempt.player, plan)] = b"" if value else None
    return records
