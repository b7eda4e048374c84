"""Events that start by themselves at a date, and the series in which they repeat."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from msgspec.structs import replace

from thieves_protocol import dates
from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.text import name_key
from thieves_protocol.times import DAY, SECOND, spell_time

from ...domain.causes import Cause
from ...domain.event import editing, entering, timetable
from ...domain.event import facts as f
from ...domain.event.state import Event
from ...eventlog.calendar import Calendar
from ...eventlog.log import EventLog
from ...runtime.context import Runtime
from ...store import key_of
from ...store.base import Store
from ..accounts.invites import new_code
from ..accounts.names import holders
from ..accounts.server_key import ServerIdentity
from ..limits import RACE_COST, Limits
from ..session import Player
from .events import Events
from .seasons import Seasons

SHORTEST_REPEAT = 5 * SECOND
LONGEST_REPEAT = 28 * DAY
MOST_SKIPPED = 60


def make_timetable(series: str, start: str, zone: str, every: int, date: int) -> f.Timetable | None:
    """From what an organiser typed. Raises ThievesError."""
    if every and not start:
        raise Refusal(
            RefusalCode.BAD_INPUT, "an event that repeats needs a time to start", remedy="give-start"
        )
    if every and not SHORTEST_REPEAT <= every <= LONGEST_REPEAT:
        raise BadInput(
            f"an event repeats every {spell_time(SHORTEST_REPEAT)} to {spell_time(LONGEST_REPEAT)}"
        )
    if not start:
        return None
    zone = dates.parse_zone(zone)
    first = dates.parse_start(start, zone, date)
    at = dates.instant(first, zone)
    return f.Timetable(first=first.isoformat(), zone=zone, starts_at=at, every=every, series=series)


def dates_after(table: f.Timetable, date: int) -> Iterator[int]:
    """Those of its series, skipped or not, without end."""
    while True:
        yield (date := dates.next_repeat(table.first, table.zone, table.every, date))


def next_start(table: f.Timetable, after: int) -> int:
    coming = dates_after(table, after)
    return next(at for at in coming if dates.local_day(at, table.zone) not in table.skipped)


@dataclass
class Series:
    """Each step may be repeated, run on two nodes at once or be cut short: the event stays due."""

    store: Store
    runtime: Runtime
    server: ServerIdentity
    limits: Limits
    calendar: Calendar
    events: Events
    seasons: Seasons

    async def is_time_to_start(self, log: EventLog) -> bool:
        """If it is time but the event cannot start, this puts it off or calls it off."""
        by, up_since = self.events.actor(), self.calendar.up_since
        await log.submit(lambda event, _: timetable.postponement(event, by, up_since))
        if timetable.waits_to_start(log.state) and by.date < log.state.starts_at:
            await self.calendar.set(log.name, log.state.starts_at)
        return timetable.is_due(log.state, by.date)

    async def repeat(self, log: EventLog) -> None:
        """Make the next event of the series, once this one has started or been called off."""
        if not timetable.owes_repeat(log.state):
            return
        fact: f.EventFact
        try:
            if not (next_event := await self._make_next(log.state)):
                return
            fact = f.Repeated(next_event)
        except Refusal as refusal:
            cause = Cause(f"series/{refusal.fields.get('limit', 'refused')}", {"code": refusal.code})
            fact = f.SeriesEnded(self.events.actor(), cause)
        await log.submit(lambda event, _: fact if timetable.owes_repeat(event) else None)

    async def latest(self, log: EventLog) -> EventLog:
        """The newest event of this one's series. Raises Refusal."""
        if not (table := log.state.plan.timetable) or not table.every:
            raise Refusal(RefusalCode.NOT_ALLOWED, "this event does not repeat")
        if (newest := (await self.store.get([key_of.series(table.series)]))[0]) is not None:
            log = await self.events.find(newest.decode())
        await self.repeat(log)
        while log.state.next_event:
            log = await self.events.find(log.state.next_event)
        return log

    async def skip(self, player: Player, log: EventLog, typed_day: str) -> None:
        """`log` is the series' newest event. Raises ThievesError."""

        def decide(event: Event, by: f.Actor) -> f.EventFact | None:
            table = event.plan.timetable
            if table is None or event.phase != "check-in":
                raise Refusal(RefusalCode.OVER, "this series has ended")
            coming = dates.local_day(table.starts_at, table.zone)
            day = dates.parse_day(typed_day).isoformat() if typed_day else coming
            if day == coming:
                return f.CalledOff(by, Cause("called-off/skipped"))
            midnight = dates.instant(datetime.fromisoformat(day), table.zone)
            at = dates.next_repeat(table.first, table.zone, table.every, midnight - 1)
            if day < coming or dates.local_day(at, table.zone) != day:
                raise BadInput(f"the series has no event to come on {day}; its next is on {coming}")
            if len(skipped := sorted({day, *(it for it in table.skipped if it > coming)})) > MOST_SKIPPED:
                raise Refusal(RefusalCode.TOO_MANY, f"a series skips at most {MOST_SKIPPED} dates ahead")
            plan = replace(event.plan, timetable=replace(table, skipped=tuple(skipped)))
            edited = editing.edit(event, plan, by)
            return edited and replace(edited, what=Cause("skipping", {"day": day}))

        await self.events.act(log, player, decide)
        await self.repeat(log)

    async def end(self, player: Player, log: EventLog) -> None:
        """`log` is the series' newest event. Raises Refusal."""

        def decide(event: Event, by: f.Actor) -> f.EventFact | None:
            if not event.series_ended:
                return f.SeriesEnded(by, Cause("series/ended"))
            return f.CalledOff(by, Cause("called-off/ended")) if event.phase == "check-in" else None

        while await self.events.act(log, player, decide):
            pass

    async def _make_next(self, event: Event) -> str:
        """Returns its ID, or none until its maker's allowance is back. Raises Refusal if the series ends."""
        old, date = event.plan, self.runtime.clock.date()
        assert old.timetable
        log = await self.events.find(self.server.secret_id(f"after {event.id}".encode()))
        regulars = await self._regulars(event)
        if not log.exists:
            starts_at = next_start(old.timetable, max(date, old.starts_at))
            if not (table := timetable.next_timetable(event, starts_at)):
                raise Refusal(RefusalCode.TOO_FEW, "nobody has come to it for too long", limit="unattended")
            if not self.limits.spend_for(old.organiser, RACE_COST + len(regulars)):
                return ""
            join, watch, organise = (new_code(self.runtime.random) for _ in range(3))
            plan = replace(
                old, id=log.id, date=date, join=join, watch=watch, organise=organise, timetable=table
            )
            await self.seasons.note(plan)
            await self.events.create(log, plan)
        for player in {*event.organisers, *(entry.player for entry in regulars)}:
            await self.events.note_part_in(log.state, player)
        while await log.submit(lambda new, _: _carry_over(event, regulars, new)):
            pass
        await self.store.commit({}, {key_of.series(old.timetable.series): log.id.encode()})
        return log.id

    async def _regulars(self, event: Event) -> tuple[f.Entry, ...]:
        """Someone who is listed under their former name goes on under the present one, if it is free."""
        entries = timetable.regulars(event)
        found = await holders(self.store, [entry.name for entry in entries])
        taken = {name_key(entry.name) for entry in entries}
        return tuple(
            replace(entry, name=account.name)
            if account and id == entry.player and name_key(account.name) not in taken
            else entry
            for entry, (id, account, _) in zip(entries, found, strict=True)
        )


def _carry_over(old: Event, regulars: tuple[f.Entry, ...], new: Event) -> f.EventFact | None:
    """The next thing that a new event takes from the one before it."""
    if new.phase != "check-in":
        return None
    if organisers := old.organisers - new.organisers:
        return f.OrganiserAdded(None, min(organisers))
    missing = tuple(it for it in regulars if not (new.entrant_of(it.player) or new.entrant_named(it.name)))
    return entering.first_bots(new) or (f.Entered(None, missing, checked_in=False) if missing else None)
