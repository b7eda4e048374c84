"""Events that belong together: changing a series, and reading seasons."""

from dataclasses import dataclass

from thieves_protocol.messages import evenings
from thieves_protocol.messages.base import Reply

from ..service import permissions
from ..service.events.seasons import Seasons
from ..service.events.series import Series
from ..service.session import Session
from .entrants import EntrantHandlers
from .registry import handles


@dataclass
class SeriesHandlers:
    entrants: EntrantHandlers
    series: Series
    seasons: Seasons

    @handles(evenings.ChangeSeries, "guest", cost=20, recheck=True)
    async def change_series(self, session: Session, request: evenings.ChangeSeries) -> None:
        log = await self.series.latest(await self.entrants.find_own(session, request.event))
        permissions.check_organises(session.player, log.state)
        if request.action == "skip":
            await self.series.skip(session.player, log, request.day)
        else:
            await self.series.end(session.player, log)

    @handles(evenings.ListSeasons, "watcher", cost=20)
    async def list_seasons(self, session: Session, request: evenings.ListSeasons) -> Reply:
        return evenings.Seasons(await self.seasons.names())

    @handles(evenings.GetSeason, "watcher", cost=20, slow=True)
    async def get_season(self, session: Session, request: evenings.GetSeason) -> Reply:
        return await self.seasons.table(request.season, request.best)
