"""Making an event, and changing its settings."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from thieves_protocol.invites import make_id
from thieves_protocol.messages import events as m
from thieves_protocol.messages.race import Options
from thieves_protocol.text import clean_name, name_key
from thieves_protocol.times import MINUTE

from ...domain.event import editing, entering, organising
from ...domain.event import facts as f
from ...domain.event.state import Event
from ...domain.race.deadlines import IDLE_LIMIT
from ...domain.race.facts import Terms
from ...domain.race.options import check_window
from ...domain.shapes import recast
from ...eventlog.log import EventLog
from ...runtime.context import Runtime
from .. import permissions
from ..accounts.invites import new_code
from ..accounts.server_key import ServerIdentity
from ..limits import RACE_COST, Limits
from ..races.deal_pool import DealPool
from ..session import Player
from .events import Events
from .seasons import Seasons, check_season
from .series import make_timetable

ABSENT_AFTER = 2 * MINUTE


@dataclass
class Planning:
    """Every method may raise ThievesError."""

    runtime: Runtime
    server: ServerIdentity
    limits: Limits
    pool: DealPool
    events: Events
    seasons: Seasons

    async def open(self, player: Player, request: m.OpenEvent) -> str:
        """Returns the event's ID."""
        source = f"event {player.id}".encode() + (request.key or self.runtime.random.randbytes(16))
        # The server's secret is mixed in, so that the ID cannot be guessed.
        log = await self.events.find(make_id(self.server.key.pem + source))
        if not log.exists:
            plan = self.new_plan(log.id, player, request)
            await self.events.check_bots(player.id, len(plan.options.bots))
            self.limits.spend_on_game(player, RACE_COST + len(plan.options.bots))
            await self.seasons.note(plan)
            await self.events.create(log, plan)
            if plan.options.winnable or plan.options.prefer_winnable:
                self.pool.fill(plan.options.game, at_least=1)
        await log.submit(lambda event, _: entering.first_bots(event))
        return log.id

    async def edit(self, player: Player, log: EventLog, request: m.EditEvent) -> None:
        def decide(event: Event, by: f.Actor) -> f.Edited | None:
            plan = _edited(event.plan, request, by.date)
            permissions.check_may_plan(player, event.plan, plan)
            return editing.edit(event, plan, by)

        old = log.state.plan
        if edited := decide(log.state, f.Actor(player.name, self.runtime.clock.date())):
            await self.seasons.note(edited.plan)
            await self.events.act(log, player, decide)
        if name_key(old.season) != name_key(log.state.plan.season):
            await self.seasons.forget(old)

    def new_plan(self, id: str, player: Player, request: m.OpenEvent) -> f.Plan:
        date = self.runtime.clock.date()
        plan = f.Plan(
            id=id,
            name=request.name,
            format=request.format,
            options=recast(request.options, Terms),
            date=date,
            organiser=player.id,
            join=new_code(self.runtime.random),
            watch=new_code(self.runtime.random),
            organise=new_code(self.runtime.random),
            break_time=request.break_time,
            absent_limit=ABSENT_AFTER,
            idle_limit=IDLE_LIMIT,
            timetable=make_timetable(id, request.start, request.zone, request.every, date),
        )
        plan = _with_settings(plan, request)
        permissions.check_may_plan(player, None, plan)
        editing.check_plan(plan)
        return plan


def _with_settings(plan: f.Plan, request: m.OpenEvent | m.EditEvent) -> f.Plan:
    """Checks and takes those that are given, of the settings that mean the same in both requests."""
    plain = ("format", "rounds", "members", "rated", "third_place", "rehearsal")
    plan = replace(plan, **{name: value for name in plain if (value := getattr(request, name)) is not None})
    if request.name is not None:
        plan = replace(plan, name=clean_name(request.name, "title", m.MAX_EVENT_NAME))
    if request.window is not None:
        plan = replace(plan, window=request.window and check_window(request.window))
    if request.season is not None:
        plan = replace(plan, season=request.season and check_season(request.season))
    options = request.options or recast(plan.options, Options)
    return replace(plan, options=organising.check_terms(plan.format, plan.rounds, plan.break_time, options))


def _edited(plan: f.Plan, request: m.EditEvent, date: int) -> f.Plan:
    if request.break_time is not None:
        plan = replace(plan, break_time=None if request.break_time < 0 else request.break_time)
    if (request.start, request.zone, request.every) != (None, None, None):
        plan = replace(plan, timetable=_edited_timetable(plan, request, date))
    return _with_settings(plan, request)


def _edited_timetable(plan: f.Plan, request: m.EditEvent, date: int) -> f.Timetable | None:
    """Whatever is not given stays: the local time, the zone, or the time between repeats."""
    old = plan.timetable or f.Timetable(first="", zone="UTC", starts_at=0, series=plan.id)
    local = datetime.fromtimestamp(old.starts_at, ZoneInfo(old.zone))
    same_time = f"{local:%Y-%m-%d %H:%M:%S}" if old.first else ""
    start = same_time if request.start is None else request.start
    every = (old.every if start else 0) if request.every is None else request.every
    new = make_timetable(old.series, start, request.zone or old.zone, every, date)
    return new and replace(new, skipped=old.skipped, number=old.number, changes=old.changes)
