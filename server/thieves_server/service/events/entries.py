"""Ways into an event: entering, being listed, taking over a seat, and the invites for each."""

from collections.abc import Callable, Collection
from random import Random

from thieves_protocol.errors import Refusal, RefusalCode, ThievesError
from thieves_protocol.messages.events import Pass
from thieves_protocol.text import name_key

from ...domain.careers import Career
from ...domain.event import codes, entering
from ...domain.event import facts as f
from ...domain.event.state import Entrant, Event
from ...eventlog.log import EventLog
from ...store import key_of, stored
from ...store.base import Store
from ...store.stored import Grant
from ..accounts.invites import new_code
from ..accounts.names import holder, holders, member_names
from ..limits import RACE_COST, Limits
from ..session import Player
from .events import ENTRANTS_A_UNIT, Decide, Events


class Entries:
    def __init__(self, store: Store, random: Random, limits: Limits, events: Events) -> None:
        self._store, self._random, self._limits, self._events = store, random, limits, events

    async def replace_invites(
        self,
        log: EventLog,
        actor: Player | None,
        keep: Callable[[str], bool],
        only: Collection[bytes] | None = None,
        leavers: Collection[str] = (),
    ) -> None:
        """Replace all the codes or `only` some, and end the own watch codes of `leavers`. Raises Refusal.

        `keep` says which organisers remain. The old codes' records stay, because an entrant's client comes
        back with the code that it has.
        """
        old = log.state
        every = sorted({*old.issued_codes, *old.own_watch.values()})
        new = {code: new_code(self._random) for code in every if only is None or code in only}
        personal = {it.number: new[it.code] if it.offered else b"" for it in old.entrants if it.code in new}
        own_watch = {player: new[code] for player, code in old.own_watch.items() if code in new}
        if actor:
            entering.check_not_over(old)
            self._limits.spend(actor, RACE_COST + len(personal) + len(own_watch) // ENTRANTS_A_UNIT)
        grants = await self._store.get([key_of.code(code) for code in new]) if new else []
        await self._store.commit({}, dict(zip(map(key_of.code, new.values()), grants, strict=True)))

        def decide(event: Event, by: f.Actor) -> f.InvitesReplaced | None:
            if leavers and event.revision != old.revision:
                return None
            # Another rotation may have landed meanwhile, and its codes must not be put back.
            join = new.get(old.plan.join, event.plan.join)
            watch = new.get(old.plan.watch, event.plan.watch)
            organise = new.get(old.plan.organise, event.plan.organise)
            organisers = tuple(filter(keep, sorted(event.organisers)))
            return f.InvitesReplaced(
                by if new else None,
                join,
                watch,
                organise,
                personal,
                organisers,
                own_watch,
                tuple(sorted(leavers)),
            )

        await self._events.act(log, actor, decide)

    async def give_watch_code(self, log: EventLog, player: str) -> None:
        code = new_code(self._random)

        def decide(event: Event, _: int) -> f.CodesNoted | None:
            return None if player in event.own_watch else codes.note(event, player, b"", code)

        if decide(log.state, 0):
            await self._store.commit({}, {key_of.code(code): stored.encode(Grant("event-watch", log.id))})
            await log.submit(decide)

    async def enter(self, log: EventLog, player: Player, code: bytes, me: bool | None) -> bool:
        """Enter and check in with an invite. Returns whether that changed anything. Raises Refusal."""
        career = await stored.fetch(self._store, key_of.career(player.id), Career) or Career()
        entry = f.Entry(player.name, player.id, rating=career.skill(log.state.plan.options.game).rating)
        account = (await holder(self._store, player.name)).account

        def decide(event: Event, by: f.Actor) -> f.EventFact | None:
            return entering.join(event, entry, code, by, me, account.names if account else ())

        return await self._take_part(log, player, decide)

    async def as_listed(self, event: Event, *names: str) -> list[str]:
        """Each name as it is, unless the event lists its owner under an earlier or a later one."""
        found = {}
        if unknown := [name for name in names if name and not event.entrant_named(name)]:
            for name, (id, account, _) in zip(unknown, await holders(self._store, unknown), strict=True):
                if account and (entrant := event.entrant_once_called(id, account.names)):
                    found[name] = entrant.name
        return [found.get(name, name) for name in names]

    async def add_organiser(self, log: EventLog, player: Player, code: bytes) -> None:
        """Raises Refusal."""
        await self._take_part(log, player, lambda it, by: entering.add_organiser(it, player.id, code, by))

    async def add(self, log: EventLog, organiser: Player, names: list[str], check_in: bool) -> list[Pass]:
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

    async def owner_of(self, entrant: Entrant, organiser: Player, banned: Collection[str]) -> tuple[str, str]:
        """The ID of the person whose seat is to move, if known, and the name that stands for them.

        A seat that a banned player had taken goes to the owner of its name. Raises Refusal.
        """
        person, named = entrant.person, await holder(self._store, entrant.name)
        if named.id in banned and (not person or person in banned):
            raise Refusal(RefusalCode.NOT_ALLOWED, f"{entrant.name} is banned, or no longer a member")
        # Only a member is trusted with a listed name, or anyone could put games into anyone's history.
        if person in banned or (not person and named.account and organiser.member):
            person = named.id
        return person, (await member_names(self._store)).get(person, entrant.name)

    async def move_seat(
        self, log: EventLog, organiser: Player, name: str, person: str, sign_in_as: str
    ) -> Pass:
        """Raises Refusal."""
        entrant, code = entering.named(log.state, name), new_code(self._random)
        await self._issue(
            log, organiser, {code: sign_in_as}, lambda it, by: entering.offer_seat(it, name, code, person, by)
        )
        if entrant.code:
            await self._store.commit({}, {key_of.code(entrant.code): None})
        return Pass(name=entrant.name, code=code)

    async def _take_part(self, log: EventLog, player: Player, decide: Decide) -> bool:
        """Store each step that `decide` gives. Returns whether there was any."""
        if decide(log.state, f.Actor(player.name, 0)) is None:
            return False
        await self._events.note_part_in(log.state, player.id)
        while await self._events.act(log, player, decide):
            pass
        return True

    async def _issue(self, log: EventLog, organiser: Player, names: dict[bytes, str], decide: Decide) -> None:
        """A personal invite is stored before the fact that names it, so that each in the log works."""
        self._limits.spend(organiser, len(names))
        grants = {key_of.code(code): stored.encode(Grant("event", log.id, it)) for code, it in names.items()}
        await self._store.commit({}, grants)
        try:
            await self._events.act(log, organiser, decide)
        except ThievesError:
            await self._store.commit({}, dict.fromkeys(grants))
            raise
