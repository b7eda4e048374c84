"""Making an event, and what its organisers can do with it."""

from functools import partial

from thieves_protocol.errors import BadInput
from thieves_protocol.invites import make_id
from thieves_protocol.messages import events as m
from thieves_protocol.text import clean_name, name_key, quoted
from thieves_protocol.times import MINUTE

from ...domain.event import deals, entering, organising
from ...domain.event import facts as f
from ...domain.event.state import Event
from ...domain.race.deadlines import IDLE_LIMIT
from ...domain.race.options import check_level
from ...eventlog.log import EventLog
from ...runtime.context import Runtime
from ..accounts.accounts import Accounts, check_name
from ..accounts.invites import new_code
from ..accounts.sanctions import Sanctions
from ..races.deal_pool import DealPool
from ..races.races import Races
from ..session import Player
from .director import Director
from .events import Events

ABSENT_AFTER = 2 * MINUTE


class Organising:
    """Callers check that the player organises the event. Every method may raise ThievesError."""

    def __init__(
        self,
        runtime: Runtime,
        accounts: Accounts,
        sanctions: Sanctions,
        pool: DealPool,
        races: Races,
        events: Events,
        director: Director,
    ) -> None:
        self._clock, self._random = runtime.clock, runtime.random
        self._accounts, self._sanctions = accounts, sanctions
        self._pool, self._races = pool, races
        self._events, self._director = events, director

    async def open(self, player: Player, request: m.OpenEvent) -> str:
        """Returns the event's ID."""
        name = clean_name(request.name, "title", m.MAX_EVENT_NAME)
        options = organising.check_terms(request.format, request.rounds, request.break_time, request.options)
        key = request.key or self._random.randbytes(16)
        log = await self._events.find(make_id(f"event {player.id}".encode() + key))
        if not log.exists:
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
            elif request.action == "announce":
                await self._sanctions.check_may_speak(player, "announcing")
            await self._events.act(log, player.name, lambda event, by: organising.act(event, request, by))
        await self._director.carry_on(log)

    async def add_entrants(self, player: Player, log: EventLog, typed: list[str], check_in: bool) -> m.Passes:
        if not 1 <= len(typed) <= m.MOST_ENTRANTS:
            raise BadInput(f"a roster has 1 to {m.MOST_ENTRANTS} names")
        names: dict[str, str] = {}
        for name in map(check_name, typed):
            if name_key(name) in names:
                raise BadInput(f"{quoted(name)} is on the roster twice")
            names[name_key(name)] = name
        passes = await self._events.add(log, player.name, list(names.values()), check_in)
        for name in names.values() if check_in else ():
            await self._events.act(log, player.name, partial(_check_in, name))
        return m.Passes(passes)

    async def add_bots(self, player: Player, log: EventLog, typed_level: str, fill: int) -> None:
        level = check_level(typed_level)
        await self._events.act(log, player.name, lambda event, by: entering.add_bots(event, level, fill, by))

    async def move_seat(self, player: Player, log: EventLog, name: str) -> m.Passes:
        # The name's secret is on the old laptop, and an event's organiser may not give a name away.
        # So the new laptop signs in under another name, and plays on under the entrant's.
        sign_in_as = await self._accounts.free_name(entering.named(log.state, name).name)
        return m.Passes([await self._events.move_seat(log, player.name, name, sign_in_as)])

    async def _check_no_show(self, event: Event, name: str) -> None:
        if (deal := event.deal_in_play) and (race := await self._races.find(deal.dealt.race)).exists:
            deals.check_no_show(deal, race.state, entering.named(event, name))


def _check_in(name: str, event: Event, by: f.Actor) -> f.CheckedIn | None:
    return entering.check_in(event, entering.named(event, name), by)
