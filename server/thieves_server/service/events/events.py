"""Making events and entering them: the log, and the records by which an event is found."""

import time
from collections.abc import Callable

import msgspec

from thieves_protocol.errors import Refusal, RefusalCode, ThievesError
from thieves_protocol.messages.events import Pass
from thieves_protocol.text import name_key
from thieves_protocol.times import HOUR

from ...domain.careers import Career
from ...domain.event import deals, entering
from ...domain.event import facts as f
from ...domain.event.state import Event, apply
from ...eventlog.runner import Kind, Log, Runner
from ...runtime import logging
from ...store import stored
from ...store.stored import Ticket
from ..accounts.access import new_code
from ..races.races import Races
from ..session import Player

EVENT: Kind[Event, f.EventFact] = Kind(
    "event", msgspec.msgpack.Decoder(tuple[bytes, int, f.EventFact]).decode, apply
)
EventLog = Log[Event, f.EventFact]
Decide = Callable[[Event, f.Stamp], f.EventFact | None]

# After this long with nothing happening, an event no longer keeps a local server running.
DORMANT_AFTER = 12 * HOUR
_MOST_LISTED = 50
_MOST_SCANNED = 5000


class Registry:
    def __init__(self, runner: Runner, races: Races, most_open: int) -> None:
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
            stored.code(plan.join): stored.encode(Ticket("event", plan.id)),
            stored.code(plan.watch): stored.encode(Ticket("event-watch", plan.id)),
            stored.code(plan.organise): stored.encode(Ticket("event-organise", plan.id)),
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
        """Store what `decide` makes of the event and a stamp in this name. Raises ThievesError."""
        game = log.state.game_in_play
        race = await self._races.find(game.dealt.race) if game else None

        def stamped(event: Event, _: int) -> f.EventFact | None:
            home = deals.cards_home(game, race.state) if game and race and race.exists else {}
            return decide(event, f.Stamp(name, int(time.time()), home))

        return await log.submit(stamped)

    async def enter(self, log: EventLog, player: Player, code: bytes) -> bool:
        """Enter and check in with an invite. Returns whether that changed anything. Raises Refusal."""
        career = await stored.fetch(self._store, stored.career(player.id), Career) or Career()
        entry = f.Entry(player.name, player.id, rating=career.skill(log.state.plan.options.game).rating)
        if entering.join(log.state, entry, code, f.Stamp(player.name, 0)) is None:
            return False
        await self._note_member(log.state, player)
        while await self.act(log, player.name, lambda event, by: entering.join(event, entry, code, by)):
            pass
        return True

    async def add_organiser(self, log: EventLog, player: Player) -> None:
        def decide(event: Event, by: f.Stamp) -> f.OrganiserAdded | None:
            return None if player.id in event.organisers else f.OrganiserAdded(by, player.id)

        await self._note_member(log.state, player)
        await self.act(log, player.name, decide)

    async def add(self, log: EventLog, organiser: str, names: list[str], check_in: bool) -> list[Pass]:
        """List these names, and give each one's invite. Raises Refusal."""
        listed = {entrant.key for entrant in log.state.entrants}
        entries = [f.Entry(name, code=new_code()) for name in names if name_key(name) not in listed]
        tickets = {entry.code: entry.name for entry in entries}
        await self._issue(log, organiser, tickets, lambda it, by: entering.add(it, entries, check_in, by))
        # Someone who entered by themselves has no invite of their own: the event's takes them back.
        codes = {entrant.key: entrant.code or log.state.plan.join for entrant in log.state.entrants}
        return [Pass(name=name, code=codes[name_key(name)]) for name in names]

    async def move_seat(self, log: EventLog, organiser: str, name: str, sign_in_as: str) -> Pass:
        """Raises Refusal."""
        entrant, code = entering.named(log.state, name), new_code()
        tickets = {code: sign_in_as}
        await self._issue(log, organiser, tickets, lambda it, by: entering.offer_seat(it, name, code, by))
        if entrant.code:
            await self._store.commit({}, {stored.code(entrant.code): None})
        return Pass(name=entrant.name, code=code)

    async def _issue(self, log: EventLog, organiser: str, names: dict[bytes, str], decide: Decide) -> None:
        """A personal invite is stored before the fact that names it, so that each in the log works."""
        tickets = {
            stored.code(code): stored.encode(Ticket("event", log.id, it)) for code, it in names.items()
        }
        await self._store.commit({}, tickets)
        try:
            await self.act(log, organiser, decide)
        except ThievesError:
            await self._store.commit({}, dict.fromkeys(tickets))
            raise

    async def _note_member(self, event: Event, player: Player) -> None:
        await self._store.commit({}, {stored.membership(player.id, event.plan.date, event.id): b""})

    async def _listed(self, keys: list[str]) -> list[Event]:
        logs = [await self.find(key.rpartition("/")[2]) for key in keys]
        return [log.state for log in logs if log.exists]
