"""Making events and entering them: the log, and the records by which an event is found."""

from collections.abc import Callable

from thieves_protocol.errors import Refusal, RefusalCode, ThievesError
from thieves_protocol.messages.events import Pass
from thieves_protocol.text import name_key
from thieves_protocol.times import HOUR

from ...domain.event import deals, entering
from ...domain.event import facts as f
from ...domain.event.state import Event
from ...eventlog.kinds import EVENT
from ...eventlog.log import EventLog
from ...eventlog.runner import Runner
from ...runtime import logging
from ...runtime.context import Runtime
from ...store import stored
from ...store.stored import Grant
from ..accounts.invites import new_code
from ..races.races import Races
from ..session import Player

Decide = Callable[[Event, f.Actor], f.EventFact | None]

# After this long with nothing happening, an event no longer keeps a local server running.
DORMANT_AFTER = 12 * HOUR
_MOST_LISTED = 50
_MOST_SCANNED = 5000


class Events:
    def __init__(self, runner: Runner, runtime: Runtime, races: Races, most_open: int) -> None:
        self._clock, self._random = runtime.clock, runtime.random
        self._runner = runner
        self._store = runner.store
        self._races = races
        self._most_open = most_open

    async def find(self, event: str) -> EventLog:
        """Its `state` raises Refusal if there is no such event."""
        return await self._runner.open(EVENT, event)

    async def create(self, log: EventLog, plan: f.Plan) -> None:
        """Raises Refusal if its organiser has too many that are unfinished."""
        prefix = stored.live_event(plan.organiser)
        if len(await self._store.scan(prefix, self._most_open)) >= self._most_open:
            raise Refusal(
                RefusalCode.TOO_MANY, f"you have {self._most_open} unfinished events: finish one first"
            )
        # The records come first, so that no event exists that its people cannot find.
        records = {
            stored.live_event(plan.organiser, plan.id): stored.encode(plan.options.public),
            stored.membership(plan.organiser, plan.date, plan.id): b"",
            stored.code(plan.join): stored.encode(Grant("event", plan.id)),
            stored.code(plan.watch): stored.encode(Grant("event-watch", plan.id)),
            stored.code(plan.organise): stored.encode(Grant("event-organise", plan.id)),
        }
        await self._store.commit({}, records)
        await log.begin(f.Created(plan))
        logging.info("event opened", id=plan.id, format=plan.format)

    async def note_whether_live(self, event: Event) -> None:
        key = stored.live_event(event.plan.organiser, event.id)
        wanted = None if event.finished else stored.encode(event.plan.options.public)
        if await self._store.get([key]) != [wanted]:
            await self._store.commit({}, {key: wanted})

    async def unfinished(self, public_only: bool = False) -> list[Event]:
        found = await self._store.scan(stored.LIVE_EVENTS, _MOST_SCANNED)
        keys = [key for key, public in found if stored.decode(public, bool) or not public_only]
        return await self._listed(keys[:_MOST_LISTED])

    async def of(self, player: str) -> list[Event]:
        """The latest that a player has entered or organised."""
        found = await self._store.scan(stored.memberships(player), _MOST_LISTED)
        return await self._listed([key for key, _ in found])

    async def act(self, log: EventLog, name: str, decide: Decide) -> f.EventFact | None:
        """Store what `decide` makes of the event and an actor of this name. Raises ThievesError."""
        deal = log.state.deal_in_play
        race = await self._races.find(deal.dealt.race) if deal else None

        def with_actor(event: Event, _: int) -> f.EventFact | None:
            home = deals.cards_home(deal, race.state) if deal and race and race.exists else {}
            return decide(event, f.Actor(name, self._clock.date(), home))

        return await log.submit(with_actor)

    async def enter(self, log: EventLog, player: Player, code: bytes) -> bool:
        """Enter and check in with an invite. Returns whether that changed anything. Raises Refusal."""
        career = await stored.fetch_career(self._store, player.id)
        entry = f.Entry(player.name, player.id, rating=career.skill(log.state.plan.options.game).rating)
        if entering.join(log.state, entry, code, f.Actor(player.name, 0)) is None:
            return False
        await self._note_member(log.state, player)
        while await self.act(log, player.name, lambda event, by: entering.join(event, entry, code, by)):
            pass
        return True

    async def add_organiser(self, log: EventLog, player: Player) -> None:
        def decide(event: Event, by: f.Actor) -> f.OrganiserAdded | None:
            return None if player.id in event.organisers else f.OrganiserAdded(by, player.id)

        await self._note_member(log.state, player)
        await self.act(log, player.name, decide)

    async def add(self, log: EventLog, organiser: str, names: list[str], check_in: bool) -> list[Pass]:
        """List these names, and give each one's invite. Raises Refusal."""
        listed = {entrant.key for entrant in log.state.entrants}
        entries = [
            f.Entry(name, code=new_code(self._random)) for name in names if name_key(name) not in listed
        ]
        grants = {entry.code: entry.name for entry in entries}
        await self._issue(log, organiser, grants, lambda it, by: entering.add(it, entries, check_in, by))
        # Someone who entered by themselves has no invite of their own: the event's takes them back.
        codes = {entrant.key: entrant.code or log.state.plan.join for entrant in log.state.entrants}
        return [Pass(name=name, code=codes[name_key(name)]) for name in names]

    async def move_seat(self, log: EventLog, organiser: str, name: str, sign_in_as: str) -> Pass:
        """Raises Refusal."""
        entrant, code = entering.named(log.state, name), new_code(self._random)
        grants = {code: sign_in_as}
        await self._issue(log, organiser, grants, lambda it, by: entering.offer_seat(it, name, code, by))
        if entrant.code:
            await self._store.commit({}, {stored.code(entrant.code): None})
        return Pass(name=entrant.name, code=code)

    async def _issue(self, log: EventLog, organiser: str, names: dict[bytes, str], decide: Decide) -> None:
        """A personal invite is stored before the fact that names it, so that each in the log works."""
        grants = {stored.code(code): stored.encode(Grant("event", log.id, it)) for code, it in names.items()}
        await self._store.commit({}, grants)
        try:
            await self.act(log, organiser, decide)
        except ThievesError:
            await self._store.commit({}, dict.fromkeys(grants))
            raise

    async def _note_member(self, event: Event, player: Player) -> None:
        await self._store.commit({}, {stored.membership(player.id, event.plan.date, event.id): b""})

    async def _listed(self, keys: list[str]) -> list[Event]:
        logs = [await self.find(key.rpartition("/")[2]) for key in keys]
        return [log.state for log in logs if log.exists]
