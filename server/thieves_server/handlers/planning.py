"""Making an event, and changing its settings."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from thieves_protocol.errors import ThievesError
from thieves_protocol.messages import evenings
from thieves_protocol.messages import events as m
from thieves_protocol.messages.actions import Created, CreateEvent, DraftEvent, EventForm
from thieves_protocol.messages.race import Options
from thieves_protocol.text import clean_name, name_key
from thieves_protocol.times import MINUTE

from ..domain.event import editing, entering, organising
from ..domain.event import facts as f
from ..domain.event.state import Event
from ..domain.race.deadlines import IDLE_LIMIT
from ..domain.race.facts import Terms
from ..domain.race.options import check_window
from ..domain.shapes import recast
from ..runtime.context import Runtime
from ..service import permissions
from ..service.accounts.access import Access
from ..service.accounts.invites import new_code
from ..service.accounts.server_key import ServerIdentity
from ..service.events import form
from ..service.events.events import Events
from ..service.events.seasons import Seasons, check_season
from ..service.events.series import make_timetable
from ..service.limits import RACE_COST, Limits
from ..service.races.deal_pool import DealPool
from ..service.session import Player, Session
from .entrants import EntrantHandlers
from .registry import handles

ABSENT_AFTER = 2 * MINUTE


@dataclass
class PlanningHandlers:
    runtime: Runtime
    server: ServerIdentity
    limits: Limits
    access: Access
    pool: DealPool
    events: Events
    seasons: Seasons
    entrants: EntrantHandlers

    @handles(m.OpenEvent, "player", cost=20)
    async def open_event(self, session: Session, request: m.OpenEvent) -> None:
        await self.entrants.follow(session, await self._open(session.player, request))

    @handles(DraftEvent, "player", cost=5)
    async def draft_event(self, session: Session, request: DraftEvent) -> EventForm:
        player, usual = session.player, await self._usual_values(session)
        members = len((await self.access.records()).members) if player.role == "organiser" else 0
        # The title has no bearing on the length, and may have yet to be typed.
        values = usual | {"name": "Untitled"}
        plan = self._new_plan("", player, form.request_for(values, ""))
        blank = form.blank_form(plan, player.role == "organiser")
        try:
            drafted = form.request_for(usual | request.values | {"name": "Untitled"}, request.zone)
            blank.length = form.length_in_words(self._new_plan("", player, drafted), members)
        except ThievesError as error:
            blank.problem = str(error)
        return blank

    @handles(CreateEvent, "player", cost=20)
    async def create_event(self, session: Session, request: CreateEvent) -> Created:
        values = await self._usual_values(session) | request.values
        opening = form.request_for(values, request.zone, request.key)
        return Created(await self._open(session.player, opening))

    @handles(evenings.EditEvent, "guest", cost=20, recheck=True)
    async def edit_event(self, session: Session, request: evenings.EditEvent) -> None:
        player, log = session.player, await self.entrants.find_own(session, request.event)

        def decide(event: Event, by: f.Actor) -> f.Edited | None:
            plan = _edited(event.plan, request, by.date)
            permissions.check_may_plan(player, event.plan, plan)
            return editing.edit(event, plan, by)

        old = log.state.plan
        if edited := decide(log.state, self.events.actor(player)):
            await self.seasons.note(edited.plan)
            await self.events.act(log, player, decide)
        if name_key(old.season) != name_key(log.state.plan.season):
            await self.seasons.forget(old)

    async def _open(self, player: Player, request: m.OpenEvent) -> str:
        """Returns the event's ID."""
        source = f"event {player.id}".encode() + (request.key or self.runtime.random.randbytes(16))
        log = await self.events.find(self.server.secret_id(source))
        if not log.exists:
            plan = self._new_plan(log.id, player, request)
            await self.events.check_bots(player.id, len(plan.options.bots))
            self.limits.spend_on_game(player, RACE_COST + len(plan.options.bots))
            await self.seasons.note(plan)
            await self.events.create(log, plan)
            if plan.options.winnable or plan.options.prefer_winnable:
                self.pool.fill(plan.options.game, at_least=1)
        await log.submit(lambda event, _: entering.first_bots(event))
        return log.id

    async def _usual_values(self, session: Session) -> dict[str, str]:
        """On an open server, members are offered only the events that are marked as theirs."""
        records = await self.access.records()
        for_the_club = session.player.role == "organiser" and records.members and not records.private
        return {"members": "yes"} if for_the_club else {}

    def _new_plan(self, id: str, player: Player, request: m.OpenEvent) -> f.Plan:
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


def _with_settings(plan: f.Plan, request: m.OpenEvent | evenings.EditEvent) -> f.Plan:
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


def _edited(plan: f.Plan, request: evenings.EditEvent, date: int) -> f.Plan:
    if request.break_time is not None:
        plan = replace(plan, break_time=None if request.break_time < 0 else request.break_time)
    if (request.start, request.zone, request.every) != (None, None, None):
        plan = replace(plan, timetable=_edited_timetable(plan, request, date))
    return _with_settings(plan, request)


def _edited_timetable(plan: f.Plan, request: evenings.EditEvent, date: int) -> f.Timetable | None:
    """Whatever is not given stays: the local time, the zone, or the time between repeats."""
    old = plan.timetable or f.Timetable(first="", zone="UTC", starts_at=0, series=plan.id)
    local = datetime.fromtimestamp(old.starts_at, ZoneInfo(old.zone))
    same_time = f"{local:%Y-%m-%d %H:%M:%S}" if old.first else ""
    start = same_time if request.start is None else request.start
    every = (old.every if start else 0) if request.every is None else request.every
    new = make_timetable(old.series, start, request.zone or old.zone, every, date)
    return new and replace(new, skipped=old.skipped, number=old.number, changes=old.changes)
