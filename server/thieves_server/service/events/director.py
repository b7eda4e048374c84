"""Keeps an event going: pairs its rounds, opens their races, and takes in their results."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass

from thieves_protocol.errors import Refusal, RefusalCode

from ...domain.causes import Cause
from ...domain.event import deals, editing, organising, schedule, timetable
from ...domain.event import facts as f
from ...domain.event.formats import format_of
from ...domain.event.formats.duels import repeats
from ...domain.event.state import Event
from ...domain.race.state import Race
from ...domain.window.state import Window
from ...eventlog.log import EventLog
from ...runtime import logging
from ...runtime.context import Runtime
from ...runtime.process_pool import ProcessPool
from ...store.base import Store
from ..limits import Limits, cost_of_deal
from .bans import EventBans
from .events import Events
from .series import Series
from .telling import Teller
from .venue import Venues

_LOOK_AGAIN_AFTER = 300
_REPEAT_AGAIN_AFTER = 10_000


@dataclass
class Director:
    """Each step may be repeated, run on two nodes at once or be cut short: the event stays due."""

    store: Store
    runtime: Runtime
    limits: Limits
    events: Events
    venues: Venues
    series: Series
    bans: EventBans
    teller: Teller
    pairer: ProcessPool  # of its own, so that a round does not wait behind the search for a deal

    async def tend(self, log: EventLog) -> int | None:
        """Returns when the event is next due."""
        if schedule.is_abandoned(log.state, self.store.now()):
            return await self._close(log)
        # The event may have been finished at the time of a ban, and reopened since.
        await self.bans.end_known_codes(log)
        await self.carry_on(log)
        # With no break, this is the only moment at which a round is over and the next has not begun.
        await self.teller.tell(log)
        if schedule.round_is_due(log.state, self.store.now()) or await self.series.is_time_to_start(log):
            await self._start_by_itself(log)
        await self.teller.tell(log)
        await self.series.repeat(log)
        event = log.state
        await self.events.note_whether_live(event)
        if (
            event.paused
            and (deal := event.deal_in_play)
            and await self.venues.of(event).has_yet_to_pause(deal)
        ):
            return self.store.now() + _LOOK_AGAIN_AFTER
        if timetable.waits_to_start(event):
            # A start that was refused is tried again until it is put off.
            return self.series.calendar.due_near(event.starts_at)
        due = schedule.next_at(event)
        if timetable.owes_repeat(event):
            return min(filter(None, (due, self.store.now() + _REPEAT_AGAIN_AFTER)))
        return event.changed_at + schedule.ABANDONED_AFTER if due is None else due

    async def race_closed(self, race: Race) -> None:
        if race.setup.event and (log := await self.events.find(race.setup.event)).exists:
            await log.submit(lambda event, _: deals.score(event, race))

    async def window_finished(self, window: Window) -> None:
        if window.plan.event and (log := await self.events.find(window.plan.event)).exists:
            await self.carry_on(log)

    async def start_round(
        self, log: EventLog, number: int, by: f.Actor | None, by_hand: list[list[str]] | None = None
    ) -> None:
        """Pair this round, or with 0 the next, unless it has started. Raises ThievesError."""
        number = number or len(log.state.rounds) + (log.state.phase != "playing")
        if organising.may_start(log.state, number):
            # They may have been listed after their ban, or banned while the event was finished.
            await self.bans.withdraw_shut_out(log)
        while organising.may_start(before := log.state, number):
            format = format_of(before)
            given = editing.tables_by_hand(before, by_hand) if by_hand is not None else ()
            rest = [it for it in format.field(before) if not any(it in table.players for table in given)]
            pairing = format.complete(before, given, rest) if given else format.pair(before)
            self._pay_for_round(before)
            drawn = given + (await self.pairer.run(log.id, pairing) if callable(pairing) else pairing)
            if by is None and format.duels and repeats(before.rounds, drawn):
                # Only what has an actor is logged, and players should be told of a repeat.
                by = self.events.actor()
            if await self._submit_if_unchanged(log, before, f.Paired(by, drawn, bool(given))):
                logging.info("round started", id=log.id, round=number, tables=len(drawn))

    def prepare(self, event: Event) -> None:
        """Starting the pairing process takes longer than a pairing, so do that while a round is played."""

        async def run(work: Callable[[], None]) -> None:
            with contextlib.suppress(Refusal):
                await self.pairer.run(event.id, work)

        if work := format_of(event).preparation():
            self.runtime.tasks.start(run(work))

    async def carry_on(self, log: EventLog) -> None:
        """Do all that is due within the round, and make its race obey the event."""
        date = self.runtime.clock.date
        while True:
            deal = log.state.deal_in_play
            if deal and await self.venues.of(log.state).steer(log, deal):
                # Another node may have stored the opposite meanwhile, and found nothing to undo.
                await log.refresh()
            elif not await log.submit(lambda event, now: schedule.next_step(event, now, date())):
                return

    def _pay_for_round(self, event: Event) -> None:
        cost = cost_of_deal(event) * event.plan.options.best_of
        if not self.limits.spend_for(event.plan.organiser, cost):
            reason = "the organiser has started too many large rounds lately: start this one in a few minutes"
            raise Refusal(RefusalCode.TOO_MANY, reason)

    async def _close(self, log: EventLog) -> int | None:
        """Finish an abandoned event with its results as they stand, and pack its log.

        Returns when to try again, if its last deal has yet to be called off.
        """
        by = self.events.actor()
        while not log.state.archived:
            if not await log.submit(lambda event, _: schedule.closing_step(event, by)):
                deal = log.state.deal_in_play
                if deal and not await self.venues.of(log.state).steer(log, deal):
                    return self.store.now() + _LOOK_AGAIN_AFTER
        await self.events.note_whether_live(log.state)
        await self.store.pack(log.name, await self.store.read(log.name))
        return None

    async def _start_by_itself(self, log: EventLog) -> None:
        before = log.state
        stuck: Cause | None = None
        if before.rounds and not before.attended:
            stuck = Cause("nobody-came", {"round": str(len(before.rounds))})
        else:
            try:
                await self.start_round(log, len(before.rounds) + 1, None)
            except Refusal as refusal:
                if refusal.code == RefusalCode.TOO_FEW and refusal.fields:
                    stuck = Cause("stuck/one-left", refusal.fields)
                elif refusal.code in (RefusalCode.TOO_FEW, RefusalCode.NO_PAIRING, RefusalCode.TOO_MANY):
                    stuck = Cause(f"stuck/{refusal.code}")
        if stuck and not before.stuck:
            await self._submit_if_unchanged(log, before, f.Stuck(stuck))
        self.prepare(log.state)
        await self.carry_on(log)

    @staticmethod
    async def _submit_if_unchanged(log: EventLog, before: Event, fact: f.EventFact) -> bool:
        return bool(await log.submit(lambda event, _: fact if event.revision == before.revision else None))
