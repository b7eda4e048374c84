"""Making and changing events, series, and seasons."""

from dataclasses import dataclass

from thieves_protocol.errors import ThievesError
from thieves_protocol.messages import seasons as m
from thieves_protocol.messages.actions import Created, CreateEvent, DraftEvent
from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.events import ChangeSeries, EditEvent, OpenEvent

from ..service import permissions
from ..service.accounts.access import Access
from ..service.events import form
from ..service.events.planning import Planning
from ..service.events.seasons import Seasons
from ..service.events.series import Series
from ..service.session import Session
from .entrants import EntrantHandlers
from .registry import handles


@dataclass
class EventPlanHandlers:
    access: Access
    entrants: EntrantHandlers
    planning: Planning
    series: Series
    seasons: Seasons

    @handles(OpenEvent, "player", cost=20)
    async def open_event(self, session: Session, request: OpenEvent) -> None:
        await self.entrants.follow(session, await self.planning.open(session.player, request))

    @handles(DraftEvent, "player", cost=5)
    async def draft_event(self, session: Session, request: DraftEvent) -> Reply:
        player, usual = session.player, await self._usual_values(session)
        members = len((await self.access.records()).members) if player.role == "organiser" else 0
        # The title has no bearing on the length, and may have yet to be typed.
        values = usual | {"name": "Untitled"}
        plan = self.planning.new_plan("", player, form.request_for(values, ""))
        blank = form.blank_form(plan, player.role == "organiser")
        try:
            drafted = form.request_for(usual | request.values | {"name": "Untitled"}, request.zone)
            blank.length = form.length_in_words(self.planning.new_plan("", player, drafted), members)
        except ThievesError as error:
            blank.problem = str(error)
        return blank

    @handles(CreateEvent, "player", cost=20)
    async def create_event(self, session: Session, request: CreateEvent) -> Reply:
        values = await self._usual_values(session) | request.values
        opening = form.request_for(values, request.zone, request.key)
        return Created(await self.planning.open(session.player, opening))

    @handles(EditEvent, "guest", cost=20, recheck=True)
    async def edit_event(self, session: Session, request: EditEvent) -> None:
        log = await self.entrants.find_own(session, request.event)
        await self.planning.edit(session.player, log, request)

    @handles(ChangeSeries, "guest", cost=20, recheck=True)
    async def change_series(self, session: Session, request: ChangeSeries) -> None:
        log = await self.series.latest(await self.entrants.find_own(session, request.event))
        permissions.check_organises(session.player, log.state)
        if request.action == "skip":
            await self.series.skip(session.player, log, request.day)
        else:
            await self.series.end(session.player, log)

    @handles(m.ListSeasons, "watcher", cost=20)
    async def list_seasons(self, session: Session, request: m.ListSeasons) -> Reply:
        return m.Seasons(await self.seasons.names())

    @handles(m.GetSeason, "watcher", cost=20, slow=True)
    async def get_season(self, session: Session, request: m.GetSeason) -> Reply:
        return await self.seasons.table(request.season, request.best)

    async def _usual_values(self, session: Session) -> dict[str, str]:
        """On an open server, members are offered only the events that are marked as theirs."""
        records = await self.access.records()
        for_the_club = session.player.role == "organiser" and records.members and not records.private
        return {"members": "yes"} if for_the_club else {}
