"""Making and changing events, series, and seasons."""

from dataclasses import dataclass

from thieves_protocol.messages import evenings as m
from thieves_protocol.messages.base import Ok, Reply
from thieves_protocol.messages.events import OpenEvent

from ..service import permissions
from ..service.events.entrant_actions import EntrantActions
from ..service.events.planning import Planning
from ..service.events.seasons import Seasons
from ..service.events.series import Series
from ..service.session import Session
from .registry import handles


@dataclass
class EventPlanHandlers:
    entrant_actions: EntrantActions
    planning: Planning
    series: Series
    seasons: Seasons

    @handles(OpenEvent, cost=20)
    async def open_event(self, session: Session, request: OpenEvent) -> Reply:
        await self.entrant_actions.follow(session, await self.planning.open(session.player, request))
        return Ok()

    @handles(m.EditEvent, cost=20)
    async def edit_event(self, session: Session, request: m.EditEvent) -> Reply:
        await self.planning.edit(
            session.player, await self.entrant_actions.find_own(session, request.event), request
        )
        return Ok()

    @handles(m.ChangeSeries, cost=20)
    async def change_series(self, session: Session, request: m.ChangeSeries) -> Reply:
        log = await self.series.latest(await self.entrant_actions.find_own(session, request.event))
        permissions.check_organises(session.player, log.state)
        if request.action == "skip":
            await self.series.skip(session.player, log, request.day)
        else:
            await self.series.end(session.player, log)
        return Ok()

    @handles(m.ListSeasons, cost=20)
    async def list_seasons(self, session: Session, request: m.ListSeasons) -> Reply:
        return m.Seasons(await self.seasons.names())

    @handles(m.GetSeason, cost=20, slow=True)
    async def get_season(self, session: Session, request: m.GetSeason) -> Reply:
        return await self.seasons.table(request.season, request.best)
