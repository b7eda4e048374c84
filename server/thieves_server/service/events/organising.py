"""Making an event, and what its organisers can do with it."""

from functools import partial

from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.invites import make_id
from thieves_protocol.messages import events as m
from thieves_protocol.text import clean_name, name_key, quoted
from thieves_protocol.times import MINUTE

from ...domain.event import deals, entering, organising
from ...domain.event import facts as f
from ...domain.event.state import Event
from ...domain.race.deadlines import IDLE_LIMIT
from ...domain.race.options import check_level, check_window
from ...eventlog.log import EventLog
from ...runtime.context import Runtime
from ..accounts.accounts import Accounts, check_name
from ..accounts.invites import new_code
from ..accounts.sanctions import Sanctions
from ..accounts.server_key import ServerIdentity
from ..limits import RACE_COST, Limits
from ..races.deal_pool import DealPool
from ..races.races import Races
from ..session import Player
from .director import Director
from .events import Events
from .league import League

ABSENT_AFTER = 2 * MINUTE
# In all the unfinished events that one player has made.
MOST_BOTS = 512


class Organising:
    """Callers check that the player organises the event. Every method may raise ThievesError."""

    def __init__(
        self,
        runtime: Runtime,
        server: ServerIdentity,
        limits: Limits,
        accounts: Accounts,
        sanctions: Sanctions,
        pool: DealPool,
        races: Races,
        events: Events,
        director: Director,
        league: League,
    ) -> None:
        self._clock, self._random = runtime.clock, runtime.random
        self._server, self._limits = server, limits
        self._accounts, self._sanctions = accounts, sanctions
        self._pool, self._races = pool, races
        self._events, self._director, self._league = events, director, league

    async def open(self, player: Player, request: m.OpenEvent) -> str:
        """Returns the event's ID."""
        name = clean_name(request.name, "title", m.MAX_EVENT_NAME)
        options = organising.check_terms(request.format, request.rounds, request.break_time, request.options)
        source = f"event {player.id}".encode() + (request.key or self._random.randbytes(16))
        # The server's secret is mixed in, so that the ID cannot be guessed. Format 1's IDs lack it, and an
        # organiser's client that reconnects asks for such an event by the same key.
        old_id = make_id(source)
        known = old_id in await self._events.made_or_entered(player.id)
        log = await self._events.find(old_id if known else make_id(self._server.key.pem + source))
        if not log.exists:
            await self._check_bots(player.id, len(options.bots))
            self._limits.spend(player, RACE_COST + len(options.bots))
            plan = f.Plan(
                id=log.id,
                name=name,
                format=request.format,
                options=options,
                date=self._clock.date(),
                organiser=player.id,
                join=new_code(self._random),
                watch=new_code(self._random),
                organise=new_code(self._random),
                rounds=request.rounds,
                break_time=request.break_time,
                absent_limit=ABSENT_AFTER,
                idle_limit=IDLE_LIMIT,
                window=request.window and check_window(request.window),
            )
            await self._events.create(log, plan)
            if options.winnable:
                self._pool.fill(options.game, at_least=1)
        await log.submit(lambda event, _: entering.first_bots(event))
        return log.id

    async def act(self, player: Player, log: EventLog, request: m.Organise) -> None:
        if request.action == "start":
            await self._director.start_round(log, request.round, f.Actor(player.name, self._clock.date()))
            self._director.prepare(log.state)
        else:
            if request.action == "no-show":
                await self._check_no_show(log.state, request.name)
            elif request.action == "check-in":
                await self._check_not_banned(log.state, [request.name])
            elif request.action == "announce":
                await self._sanctions.check_may_speak(player, "announcing")
            await self._events.act(log, player, lambda event, by: organising.act(event, request, by))
        await self._director.carry_on(log)

    async def add_entrants(self, player: Player, log: EventLog, typed: list[str], check_in: bool) -> m.Passes:
        if not 1 <= len(typed) <= m.MOST_ENTRANTS:
            raise BadInput(f"a roster has 1 to {m.MOST_ENTRANTS} names")
        names: dict[str, str] = {}
        for name in map(check_name, typed):
            if name_key(name) in names:
                raise BadInput(f"{quoted(name)} is on the roster twice")
            names[name_key(name)] = name
        if check_in:
            await self._check_not_banned(log.state, list(names.values()))
        passes = await self._events.add(log, player, list(names.values()), check_in)
        for name in names.values() if check_in else ():
            await self._events.act(log, player, partial(_check_in, name))
        return m.Passes(passes)

    async def add_bots(self, player: Player, log: EventLog, typed_level: str, fill: int) -> None:
        level = check_level(typed_level)
        if planned := entering.add_bots(log.state, level, fill, f.Actor(player.name, 0)):
            await self._check_bots(log.state.plan.organiser, len(planned.entries))
            self._limits.spend(player, len(planned.entries))
        await self._events.act(log, player, lambda event, by: entering.add_bots(event, level, fill, by))

    async def move_seat(self, player: Player, log: EventLog, name: str) -> m.Passes:
        # The name's secret is on the old laptop, and an event's organiser may not give a name away.
        # So the new laptop signs in under another name, and plays on under the entrant's.
        sign_in_as = await self._accounts.free_name(entering.named(log.state, name).name)
        return m.Passes([await self._events.move_seat(log, player, name, sign_in_as)])

    async def extend_window(self, player: Player, log: EventLog, by: int) -> None:
        await self._league.extend(player, log, by)
        await self._director.carry_on(log)

    async def rotate_invites(self, player: Player, log: EventLog) -> None:
        await self._events.replace_invites(log, player, {player.id, log.state.plan.organiser}.__contains__)

    async def _check_bots(self, maker: str, more: int) -> None:
        events = await self._events.unfinished(organiser=maker) if more else []
        if more + sum(bool(entrant.bot) for event in events for entrant in event.entrants) > MOST_BOTS:
            reason = (
                f"one organiser's unfinished events have at most {MOST_BOTS} bots in all: finish one first"
            )
            raise Refusal(RefusalCode.TOO_MANY, reason)

    async def _check_not_banned(self, event: Event, names: list[str]) -> None:
        banned = await self._sanctions.banned()
        for entrant in filter(None, map(event.entrant_named, names if banned else ())):
            if entrant.player in banned:
                raise Refusal(RefusalCode.NOT_ALLOWED, f"{entrant.name} is banned from this server")

    async def _check_no_show(self, event: Event, name: str) -> None:
        if (deal := event.deal_in_play) and (race := await self._races.find(deal.dealt.race)).exists:
            deals.check_no_show(deal, race.state, entering.named(event, name))


def _check_in(name: str, event: Event, by: f.Actor) -> f.CheckedIn | None:
    return entering.check_in(event, entering.named(event, name), by)
