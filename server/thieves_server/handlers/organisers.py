"""What an event's organisers can do with its entrants and its rounds."""

from dataclasses import dataclass
from functools import partial
from itertools import chain

from msgspec.structs import replace

from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.messages import evenings
from thieves_protocol.messages import events as m
from thieves_protocol.messages.actions import Act
from thieves_protocol.messages.base import Request
from thieves_protocol.messages.tables import GetWallCode, WallCode
from thieves_protocol.text import likeness, name_key, quoted

from ..domain.event import codes, editing, entering, organising
from ..domain.event import facts as f
from ..domain.event.state import Event
from ..domain.race.options import check_level
from ..service import permissions
from ..service.accounts.accounts import Accounts, check_name
from ..service.accounts.sanctions import Sanctions
from ..service.events.actions import request_for
from ..service.events.bans import EventBans
from ..service.events.director import Director
from ..service.events.entries import Entries
from ..service.events.events import Events
from ..service.events.venue import Venues
from ..service.limits import Limits
from ..service.session import Session
from .entrants import EntrantHandlers
from .registry import handles


@dataclass
class OrganiserHandlers:
    limits: Limits
    accounts: Accounts
    sanctions: Sanctions
    events: Events
    entries: Entries
    director: Director
    venues: Venues
    bans: EventBans
    entrants: EntrantHandlers

    @handles(Act, "guest", cost=20)
    async def act(self, session: Session, request: Act) -> Request:
        return request_for((await self.entrants.find_own(session, request.event)).state, request)

    @handles(m.Organise, "guest", cost=5, recheck=True)
    async def organise(self, session: Session, request: m.Organise) -> None:
        player, log = session.player, await self.entrants.find_own(session, request.event)
        if request.action == "start":
            await self.director.start_round(log, request.round, self.events.actor(player))
            self.director.prepare(log.state)
        else:
            (name,) = await self.entries.as_listed(log.state, request.name)
            request = replace(request, name=name)
            if request.action == "no-show" and (deal := log.state.deal_in_play):
                await self.venues.of(log.state).check_not_begun(deal, entering.named(log.state, name))
            elif request.action == "check-in":
                await self._check_not_banned(log.state, [entering.named(log.state, request.name).name])
            elif request.action == "announce":
                await self.sanctions.check_may_speak(player.id, doing="announcing")
            await self.events.act(log, player, lambda event, by: organising.act(event, request, by))
        await self.director.carry_on(log)

    @handles(m.AddEntrants, "guest", cost=20, recheck=True)
    async def add_entrants(self, session: Session, request: m.AddEntrants) -> m.Passes:
        player, log = session.player, await self.entrants.find_own(session, request.event)
        if not 1 <= len(request.names) <= m.MOST_ENTRANTS:
            raise BadInput(f"a roster has 1 to {m.MOST_ENTRANTS} names")
        typed, check_in = list(map(check_name, request.names)), request.check_in
        names: dict[str, str] = {}
        for name in await self.entries.as_listed(log.state, *typed):
            if name_key(name) in names:
                raise BadInput(f"{quoted(name)} is on the roster twice")
            names[name_key(name)] = name
        if check_in:
            await self._check_not_banned(log.state, list(names.values()))
        earlier = {
            key: it.name for it in log.state.listed if it.key not in names for key in likeness(it.name)
        }
        passes = await self.entries.add(log, player, list(names.values()), check_in)
        for name in names.values() if check_in else ():
            await self.events.act(log, player, partial(_check_in, name))
        # A roster's other columns are matched to these by name, so a renamed member's is given as typed.
        like = {
            name: min((earlier[key] for key in likeness(name) if key in earlier), default="")
            for name in typed
        }
        return m.Passes(
            [replace(it, name=name, like=like[name]) for it, name in zip(passes, typed, strict=True)]
        )

    @handles(evenings.PairByHand, "guest", cost=20, recheck=True)
    async def pair_by_hand(self, session: Session, request: evenings.PairByHand) -> None:
        player, log = session.player, await self.entrants.find_own(session, request.event)
        listed = iter(await self.entries.as_listed(log.state, *chain.from_iterable(request.tables)))
        tables = [[next(listed) for _ in names] for names in request.tables]
        await self.director.start_round(log, request.round, self.events.actor(player), tables)
        await self.director.carry_on(log)

    @handles(evenings.ChangeEntrant, "guest", cost=5, recheck=True)
    async def change_entrant(self, session: Session, request: evenings.ChangeEntrant) -> None:
        player, log = session.player, await self.entrants.find_own(session, request.event)
        name, other = await self.entries.as_listed(log.state, request.name, request.other)

        def decide(event: Event, by: f.Actor) -> f.EventFact | None:
            if request.action == "rename":
                return editing.rename(event, name, check_name(request.other), by)
            if request.action == "remove":
                return editing.remove(event, name, by)
            return editing.keep_apart(event, name, other, request.action == "keep-apart", by)

        await self.events.act(log, player, decide)
        await self.director.carry_on(log)

    @handles(m.AddBots, "guest", cost=20, recheck=True)
    async def add_bots(self, session: Session, request: m.AddBots) -> None:
        player, log = session.player, await self.entrants.find_own(session, request.event)
        level, fill = check_level(request.level), request.fill
        if planned := entering.add_bots(log.state, level, fill, f.Actor(player.name, 0)):
            await self.events.check_bots(log.state.plan.organiser, len(planned.entries))
            self.limits.spend(player, len(planned.entries))
        await self.events.act(log, player, lambda event, by: entering.add_bots(event, level, fill, by))

    @handles(GetWallCode, "guest", cost=5, recheck=True)
    async def wall_code(self, session: Session, request: GetWallCode) -> WallCode:
        log = await self.entrants.find_own(session, request.event)
        holder = codes.wall_holder(log.state, enters := log.state.phase == "check-in")
        await self.entries.give_watch_code(log, holder)
        # An event that is archived, or has noted all that it can, makes no more codes.
        code = log.state.own_watch.get(holder)
        return WallCode(code, enters) if code else WallCode(log.state.plan.watch)

    @handles(m.MoveSeat, "guest", cost=20, recheck=True)
    async def move_seat(self, session: Session, request: m.MoveSeat) -> m.Passes:
        player, log = session.player, await self.entrants.find_own(session, request.event)
        (name,) = await self.entries.as_listed(log.state, request.name)
        entrant = entering.named(log.state, name)
        await self.venues.of(log.state).check_seat_may_move(log.state, entrant)
        # The name's secret is on the old laptop, and an event's organiser may not give a name away.
        # So the new laptop signs in under another name, and plays on under the entrant's.
        person, owner = await self.entries.owner_of(entrant, player, await self.sanctions.banned())
        sign_in_as = await self.accounts.free_name(owner)
        return m.Passes([await self.entries.move_seat(log, player, name, person, sign_in_as)])

    @handles(m.ExtendWindow, "guest", cost=5, recheck=True)
    async def extend_window(self, session: Session, request: m.ExtendWindow) -> None:
        player, log = session.player, await self.entrants.find_own(session, request.event)
        await self.venues.of(log.state).extend(player, log, request.by)
        await self.director.carry_on(log)

    @handles(m.RotateInvites, "guest", cost=20, recheck=True)
    async def rotate_invites(self, session: Session, request: m.RotateInvites) -> None:
        """The series' later events have taken over this one's organisers, so theirs are replaced too."""
        player, log = session.player, await self.entrants.find_own(session, request.event)
        keep = {player.id, log.state.plan.organiser}.__contains__
        await self.entries.replace_invites(log, player, keep)
        while log.state.next_event:
            log = await self.events.find(log.state.next_event)
            if not log.state.finished and permissions.organises(player, log.state):
                await self.entries.replace_invites(log, player, keep)

    async def _check_not_banned(self, event: Event, names: list[str]) -> None:
        for entrant in await self.bans.shut_out(event):
            if entrant.key in map(name_key, names):
                raise Refusal(RefusalCode.NOT_ALLOWED, f"{entrant.name} is banned, or no longer a member")


def _check_in(name: str, event: Event, by: f.Actor) -> f.CheckedIn | None:
    return entering.check_in(event, entering.named(event, name), by)
