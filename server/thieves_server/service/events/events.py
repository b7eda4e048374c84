"""Making events, finding them, and acting on their logs."""

from collections.abc import Callable

from msgspec.structs import replace

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.times import HOUR

from ...domain.event import deals, organising, views
from ...domain.event import facts as f
from ...domain.event.state import Event
from ...eventlog.kinds import EVENT
from ...eventlog.log import EventLog
from ...eventlog.runner import Logs, Runner
from ...runtime import logging
from ...runtime.context import Runtime
from ...store import key_of, stored
from ...store.stored import LiveEvent
from ...store.transaction import Transaction
from ..accounts.invites import grants
from ..limits import Limits, cost_of_deal
from ..races.races import Races
from ..session import Player

Decide = Callable[[Event, f.Actor], f.EventFact | None]

# After this long with nothing happening, an event no longer keeps a local server running.
DORMANT_AFTER = 12 * HOUR
# The name under which the server's own actions stand in an event's audit log.
SERVER = "The server"
MOST_LISTED = 50
# With more unfinished events than this, everyone who asks within a few seconds shares one reading of them.
_MANY_EVENTS = 500
_SHARED_SECONDS = 5
# In all the unfinished events that one player has made.
MOST_BOTS = 512
_MOST_SKIPPED = 1_000_000
# Each line of the audit log holds the scores of a deal in play, so its cost grows with the entrants.
ENTRANTS_A_UNIT = 16


class Events(Logs[Event, f.EventFact]):
    def __init__(
        self, runner: Runner, runtime: Runtime, limits: Limits, races: Races, most_open: int
    ) -> None:
        super().__init__(runner, EVENT)
        self._limits = limits
        self._clock = runtime.clock
        self._races = races
        self._most_open = most_open
        self._unfinished: list[tuple[str, LiveEvent]] = []
        self._shared_until = 0.0

    def actor(self, player: Player | None = None) -> f.Actor:
        """With no player, the server."""
        return f.Actor(player.name if player else SERVER, self._clock.date())

    async def create(self, log: EventLog, plan: f.Plan) -> None:
        """Raises Refusal if its organiser has too many that are unfinished."""

        async def make(records: Transaction) -> f.Created:
            await records.exclude_others(key_of.opening(plan.organiser))
            unfinished = key_of.live_event(plan.organiser)
            while len(await self.store.scan(unfinished, self._most_open)) >= self._most_open:
                if not await self._finish_forgotten(plan):
                    reason = f"you have {self._most_open} unfinished events: finish one first"
                    raise Refusal(RefusalCode.TOO_MANY, reason, limit="open-events")
            live = LiveEvent(plan.options.public, opened_at=self.store.now())
            records.put(key_of.live_event(plan.organiser, plan.id), live)
            listings = key_of.membership(plan.organiser, plan.date, plan.id), key_of.event(plan.date, plan.id)
            records.changes |= dict.fromkeys(listings, b"")
            records.changes |= grants(
                plan.id, {"event": plan.join, "event-watch": plan.watch, "event-organise": plan.organise}
            )
            return f.Created(plan, notes_codes=True)

        if await log.begin(make):
            logging.info("event opened", id=plan.id, format=plan.format)

    async def note_whether_live(self, event: Event) -> None:
        key = key_of.live_event(event.plan.organiser, event.id)
        live = LiveEvent(event.plan.options.public, views.is_in_play(event), event.opened_at)
        wanted = None if event.finished else stored.encode(live)
        if await self.store.get([key]) != [wanted]:
            await self.store.commit({}, {key: wanted})

    async def wake(self, event: str) -> None:
        await (await self.find(event)).submit(lambda it, _: None if it.archived else f.Woken())

    async def unfinished_ids(self, public_only: bool = False, organiser: str = "") -> list[str]:
        """Those in play come first, and then the newest."""
        if organiser:
            found = await self._read_unfinished(key_of.live_event(organiser))
        elif len(self._unfinished) > _MANY_EVENTS and self._clock.monotonic() < self._shared_until:
            found = self._unfinished
        else:
            self._shared_until = self._clock.monotonic() + _SHARED_SECONDS
            found = self._unfinished = await self._read_unfinished(key_of.LIVE_EVENTS)
        return [id for id, live in found if live.public or not public_only]

    async def unfinished(self, public_only: bool = False, organiser: str = "") -> list[Event]:
        """The first of them, one more than a list shows."""
        return await self.states_of((await self.unfinished_ids(public_only, organiser))[: MOST_LISTED + 1])

    async def check_bots(self, maker: str, more: int) -> None:
        """Raises Refusal if this many more would take the maker's events past the limit."""
        events = await self.unfinished(organiser=maker) if more else []
        if more + sum(bool(entrant.bot) for event in events for entrant in event.entrants) > MOST_BOTS:
            reason = (
                f"one organiser's unfinished events have at most {MOST_BOTS} bots in all: finish one first"
            )
            raise Refusal(RefusalCode.TOO_MANY, reason)

    async def latest(self, skip: int) -> list[Event]:
        """Finished or not, one more than a list shows."""
        skip = min(max(skip, 0), _MOST_SKIPPED)
        return await self.states_of(
            await stored.scan_ids(self.store, key_of.ALL_EVENTS, MOST_LISTED + 1, skip)
        )

    async def made_or_entered(self, player: str, most: int | None = None) -> list[str]:
        """The IDs of the events that a player has entered or organised, the latest first."""
        return await stored.scan_ids(self.store, key_of.memberships(player), most)

    async def act(self, log: EventLog, actor: Player | None, decide: Decide) -> f.EventFact | None:
        """Store what `decide` makes of the event. With no `actor`, the server acts. Raises ThievesError."""
        deal = log.state.deal_in_play
        race = await self._races.find(deal.dealt.race) if deal else None

        def with_actor(event: Event, _: int) -> f.EventFact | None:
            home = deals.cards_home(deal, race.state) if deal and race and race.exists else {}
            fact = decide(event, replace(self.actor(actor), home=home))
            if fact and actor:
                organising.check_may_record(event, fact)
            return fact

        if actor and (planned := with_actor(log.state, 0)):
            line = 1 + (len(deal.dealt.seats) // ENTRANTS_A_UNIT if deal else 0)
            self._limits.spend(actor, line + cost_of_deal(log.state) * isinstance(planned, f.Voided))
        return await log.submit(with_actor)

    async def _finish_forgotten(self, plan: f.Plan) -> bool:
        """Make room with the series' oldest that waits between rounds. Returns whether there was one."""
        for event in reversed(await self.unfinished(organiser=plan.organiser)):
            mine, its = plan.timetable, event.plan.timetable
            if mine and its and mine.series == its.series and _is_forgotten(event):
                log = await self.find(event.id)
                await self.act(log, None, lambda it, by: f.Finished(by) if _is_forgotten(it) else None)
                await self.note_whether_live(log.state)
                return True
        return False

    async def _read_unfinished(self, prefix: str) -> list[tuple[str, LiveEvent]]:
        found = await stored.scan(self.store, prefix, LiveEvent)
        return sorted(found.items(), key=lambda item: (not item[1].in_play, -item[1].opened_at))

    async def note_part_in(self, event: Event, player: str) -> None:
        """Let the player find the event in their list."""
        await self.store.commit({}, {key_of.membership(player, event.plan.date, event.id): b""})


def _is_forgotten(event: Event) -> bool:
    return bool(event.next_event) and event.phase == "break" and not views.is_in_play(event)
