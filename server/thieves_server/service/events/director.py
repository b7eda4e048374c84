"""Keeps an event going: pairs its rounds, opens their races, and takes in their results."""

import contextlib
from collections.abc import Callable

from thieves_protocol.errors import Refusal, RefusalCode

from ...domain.event import deals, editing, organising, schedule, timetable
from ...domain.event import facts as f
from ...domain.event.formats import format_of
from ...domain.event.formats.duels import repeats
from ...domain.event.state import Event, RoundDeal
from ...domain.race import facts as race_facts
from ...domain.race.state import Race
from ...domain.window.state import Window
from ...eventlog.log import EventLog, RaceLog
from ...runtime import logging
from ...runtime.context import Runtime
from ...store import key_of, stored
from ...store.base import Store
from ..limits import Limits, cost_of_deal
from ..races.races import Races
from .bans import EventBans
from .events import SERVER, Events
from .league import League
from .series import Series

_LOOK_AGAIN_AFTER = 300
_REPEAT_AGAIN_AFTER = 10_000


class Director:
    """Each step may be repeated, run on two nodes at once or be cut short: the event stays due."""

    def __init__(
        self,
        store: Store,
        runtime: Runtime,
        limits: Limits,
        events: Events,
        races: Races,
        league: League,
        series: Series,
        bans: EventBans,
    ) -> None:
        self._league, self._series, self._bans = league, series, bans
        self._limits = limits
        self._runtime = runtime
        self._store = store
        self._events = events
        self._races = races
        # Pairing has its own process, so that a round does not wait behind the search for a deal.
        self._pairer = runtime.process_pool(1, 100)

    async def tend(self, id: str) -> int | None:
        """Returns when the event is next due."""
        log = await self._events.find(id)
        if not log.exists:
            return None
        if schedule.is_abandoned(log.state, self._store.now()):
            return await self._close(log)
        # The event may have been finished at the time of a ban, and reopened since.
        await self._bans.end_known_codes(log)
        await self.carry_on(log)
        if schedule.round_is_due(log.state, self._store.now()) or await self._series.is_time_to_start(log):
            await self._start_by_itself(log)
        await self._series.repeat(log)
        event = log.state
        await self._events.note_whether_live(event)
        if event.paused and not event.plan.window and (deal := event.deal_in_play):
            # A race that waits for its winnable deal cannot be paused yet.
            race = await self._races.find(deal.dealt.race)
            if not race.exists or race.state.phase != "paused":
                return self._store.now() + _LOOK_AGAIN_AFTER
        if timetable.waits_to_start(event):
            return self._series.due_to_start(event)
        due = schedule.next_at(event)
        if timetable.owes_repeat(event):
            return min(filter(None, (due, self._store.now() + _REPEAT_AGAIN_AFTER)))
        return event.changed_at + schedule.ABANDONED_AFTER if due is None else due

    async def race_closed(self, race: Race) -> None:
        if race.setup.event and (log := await self._events.find(race.setup.event)).exists:
            await log.submit(lambda event, _: deals.score(event, race))

    async def window_finished(self, window: Window) -> None:
        if window.plan.event and (log := await self._events.find(window.plan.event)).exists:
            await self.carry_on(log)

    async def start_round(
        self, log: EventLog, number: int, by: f.Actor | None, by_hand: list[list[str]] | None = None
    ) -> None:
        """Pair this round, or with 0 the next, unless it has started. Raises ThievesError."""
        number = number or len(log.state.rounds) + (log.state.phase != "playing")
        if organising.may_start(log.state, number):
            # They may have been listed after their ban, or banned while the event was finished.
            await self._bans.withdraw_shut_out(log)
        while organising.may_start(before := log.state, number):
            format = format_of(before)
            given = editing.tables_by_hand(before, by_hand) if by_hand is not None else ()
            rest = [it for it in format.field(before) if not any(it in table.players for table in given)]
            pairing = format.complete(before, given, rest) if given else format.pair(before)
            self._pay_for_round(before)
            drawn = given + (await self._pairer.run(log.id, pairing) if callable(pairing) else pairing)
            if by is None and format.duels and repeats(before.rounds, drawn):
                # Only what has an actor is logged, and players should be told of a repeat.
                by = f.Actor(SERVER, self._runtime.clock.date())
            if await self._submit_if_unchanged(log, before, f.Paired(by, drawn, bool(given))):
                logging.info("round started", id=log.id, round=number, tables=len(drawn))

    def prepare(self, event: Event) -> None:
        """Starting the pairing process takes longer than a pairing, so do that while a round is played."""

        async def run(work: Callable[[], None]) -> None:
            with contextlib.suppress(Refusal):
                await self._pairer.run(event.id, work)

        if work := format_of(event).preparation():
            self._runtime.tasks.start(run(work))

    async def carry_on(self, log: EventLog) -> None:
        """Do all that is due within the round, and make its race obey the event."""
        date = self._runtime.clock.date
        while True:
            deal = log.state.deal_in_play
            if deal and await self._steer(log, deal):
                # Another node may have stored the opposite meanwhile, and found nothing to undo.
                await log.refresh()
            elif not await log.submit(lambda event, now: schedule.next_step(event, now, date())):
                return

    def _pay_for_round(self, event: Event) -> None:
        cost = cost_of_deal(event) * event.plan.options.best_of
        if not self._limits.spend_for(event.plan.organiser, cost):
            reason = "the organiser has started too many large rounds lately: start this one in a few minutes"
            raise Refusal(RefusalCode.TOO_MANY, reason)

    async def _close(self, log: EventLog) -> int | None:
        """Finish an abandoned event with its results as they stand, and pack its log.

        Returns when to try again, if its last deal has yet to be called off.
        """
        by = f.Actor(SERVER, self._runtime.clock.date())
        while not log.state.archived:
            if not await log.submit(lambda event, _: schedule.closing_step(event, by)):
                deal = log.state.deal_in_play
                if deal and not await self._steer(log, deal):
                    return self._store.now() + _LOOK_AGAIN_AFTER
        await self._events.note_whether_live(log.state)
        await self._store.pack(log.name, await self._store.read(log.name))
        return None

    async def _steer(self, log: EventLog, deal: RoundDeal) -> bool:
        """Returns whether anything was stored."""
        if log.state.plan.window:
            return await self._league.steer(log, deal)
        event, race = log.state, await self._races.find(deal.dealt.race)
        if not race.exists:
            race = await self._races.open(deals.setup(event, deal))
        if race.state.closed:
            return bool(await log.submit(lambda event, _: deals.score(event, race.state)))
        before = race.state
        fact = await race.submit(lambda state, _: deals.bring_into_line(log.state, state))
        if isinstance(fact, race_facts.Reseated):
            await self._move_record(race, before.seats[fact.seat].who.player, fact.player)
        return fact is not None

    async def _move_record(self, race: RaceLog, old: str, new: str) -> None:
        seats = {key_of.seat(old, race.id): None, key_of.seat(new, race.id): stored.encode("event")}
        await self._store.commit({key_of.settlement(race.id): None}, seats)

    async def _start_by_itself(self, log: EventLog) -> None:
        before = log.state
        try:
            if before.rounds and not before.attended:
                reason = f"nobody came to round {len(before.rounds)}, so the next waits for the organiser"
                raise Refusal(RefusalCode.TOO_FEW, reason)
            await self.start_round(log, len(before.rounds) + 1, None)
        except Refusal as refusal:
            if (
                refusal.code in (RefusalCode.TOO_FEW, RefusalCode.NO_PAIRING, RefusalCode.TOO_MANY)
                and not before.stuck
            ):
                await self._submit_if_unchanged(log, before, f.Stuck(refusal.reason))
        self.prepare(log.state)
        await self.carry_on(log)

    @staticmethod
    async def _submit_if_unchanged(log: EventLog, before: Event, fact: f.EventFact) -> bool:
        return bool(await log.submit(lambda event, _: fact if event.revision == before.revision else None))
