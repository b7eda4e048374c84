"""What an event's organisers can do with its entrants and its rounds."""

from functools import partial
from itertools import chain

from msgspec.structs import replace

from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.messages import events as m
from thieves_protocol.messages.evenings import ChangeEntrant, PairByHand
from thieves_protocol.text import likeness, name_key, quoted

from ...domain.event import deals, editing, entering, organising
from ...domain.event import facts as f
from ...domain.event.state import Event
from ...domain.race.options import check_level
from ...eventlog.log import EventLog
from ...runtime.context import Runtime
from .. import permissions
from ..accounts.accounts import Accounts, check_name
from ..accounts.sanctions import Sanctions
from ..limits import Limits
from ..races.races import Races
from ..session import Player
from .bans import EventBans
from .director import Director
from .events import Events
from .league import League


class OrganiserActions:
    """Callers check that the player organises the event. Every method may raise ThievesError."""

    def __init__(
        self,
        runtime: Runtime,
        limits: Limits,
        accounts: Accounts,
        sanctions: Sanctions,
        races: Races,
        events: Events,
        director: Director,
        league: League,
        bans: EventBans,
    ) -> None:
        self._clock, self._limits = runtime.clock, limits
        self._accounts, self._sanctions, self._bans = accounts, sanctions, bans
        self._races = races
        self._events, self._director, self._league = events, director, league

    async def act(self, player: Player, log: EventLog, request: m.Organise) -> None:
        if request.action == "start":
            await self._director.start_round(log, request.round, f.Actor(player.name, self._clock.date()))
            self._director.prepare(log.state)
        else:
            (name,) = await self._events.as_listed(log.state, request.name)
            request = replace(request, name=name)
            if request.action == "no-show":
                await self._check_no_show(log.state, request.name)
            elif request.action == "check-in":
                await self._check_not_banned(log.state, [entering.named(log.state, request.name).name])
            elif request.action == "announce":
                await self._sanctions.check_may_speak(player, "announcing")
            await self._events.act(log, player, lambda event, by: organising.act(event, request, by))
        await self._director.carry_on(log)

    async def add_entrants(self, player: Player, log: EventLog, typed: list[str], check_in: bool) -> m.Passes:
        if not 1 <= len(typed) <= m.MOST_ENTRANTS:
            raise BadInput(f"a roster has 1 to {m.MOST_ENTRANTS} names")
        typed = list(map(check_name, typed))
        names: dict[str, str] = {}
        for name in await self._events.as_listed(log.state, *typed):
            if name_key(name) in names:
                raise BadInput(f"{quoted(name)} is on the roster twice")
            names[name_key(name)] = name
        if check_in:
            await self._check_not_banned(log.state, list(names.values()))
        earlier = {
            key: it.name for it in log.state.listed if it.key not in names for key in likeness(it.name)
        }
        passes = await self._events.add(log, player, list(names.values()), check_in)
        for name in names.values() if check_in else ():
            await self._events.act(log, player, partial(_check_in, name))
        # A roster's other columns are matched to these by name, so a renamed member's is given as typed.
        like = {
            name: min((earlier[key] for key in likeness(name) if key in earlier), default="")
            for name in typed
        }
        return m.Passes(
            [replace(it, name=name, like=like[name]) for it, name in zip(passes, typed, strict=True)]
        )

    async def pair_by_hand(self, player: Player, log: EventLog, request: PairByHand) -> None:
        by = f.Actor(player.name, self._clock.date())
        listed = iter(await self._events.as_listed(log.state, *chain.from_iterable(request.tables)))
        tables = [[next(listed) for _ in names] for names in request.tables]
        await self._director.start_round(log, request.round, by, tables)
        await self._director.carry_on(log)

    async def change_entrant(self, player: Player, log: EventLog, request: ChangeEntrant) -> None:
        name, other = await self._events.as_listed(log.state, request.name, request.other)

        def decide(event: Event, by: f.Actor) -> f.EventFact | None:
            if request.action == "rename":
                return editing.rename(event, name, check_name(request.other), by)
            if request.action == "remove":
                return editing.remove(event, name, by)
            return editing.keep_apart(event, name, other, request.action == "keep-apart", by)

        await self._events.act(log, player, decide)
        await self._director.carry_on(log)

    async def add_bots(self, player: Player, log: EventLog, typed_level: str, fill: int) -> None:
        level = check_level(typed_level)
        if planned := entering.add_bots(log.state, level, fill, f.Actor(player.name, 0)):
            await self._events.check_bots(log.state.plan.organiser, len(planned.entries))
            self._limits.spend(player, len(planned.entries))
        await self._events.act(log, player, lambda event, by: entering.add_bots(event, level, fill, by))

    async def move_seat(self, player: Player, log: EventLog, name: str) -> m.Passes:
        (name,) = await self._events.as_listed(log.state, name)
        entrant = entering.named(log.state, name)
        await self._league.check_seat_may_move(log.state, entrant)
        # The name's secret is on the old laptop, and an event's organiser may not give a name away.
        # So the new laptop signs in under another name, and plays on under the entrant's.
        person, owner = await self._events.owner_of(entrant, player, await self._sanctions.banned())
        sign_in_as = await self._accounts.free_name(owner)
        return m.Passes([await self._events.move_seat(log, player, name, person, sign_in_as)])

    async def extend_window(self, player: Player, log: EventLog, by: int) -> None:
        await self._league.extend(player, log, by)
        await self._director.carry_on(log)

    async def rotate_invites(self, player: Player, log: EventLog) -> None:
        """The series' later events have taken over this one's organisers, so theirs are replaced too."""
        keep = {player.id, log.state.plan.organiser}.__contains__
        await self._events.replace_invites(log, player, keep)
        while log.state.next_event:
            log = await self._events.find(log.state.next_event)
            if not log.state.finished and permissions.organises(player, log.state):
                await self._events.replace_invites(log, player, keep)

    async def _check_not_banned(self, event: Event, names: list[str]) -> None:
        for entrant in await self._bans.shut_out(event):
            if entrant.key in map(name_key, names):
                raise Refusal(RefusalCode.NOT_ALLOWED, f"{entrant.name} is banned, or no longer a member")

    async def _check_no_show(self, event: Event, name: str) -> None:
        if (deal := event.deal_in_play) and event.plan.window:
            await self._league.check_not_begun(deal, entering.named(event, name))
        elif deal and (race := await self._races.find(deal.dealt.race)).exists:
            deals.check_no_show(deal, race.state, entering.named(event, name))


def _check_in(name: str, event: Event, by: f.Actor) -> f.CheckedIn | None:
    return entering.check_in(event, entering.named(event, name), by)
