"""Files to take away."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from thieves_protocol.dates import parse_zone
from thieves_protocol.errors import BadInput
from thieves_protocol.messages import exports as m
from thieves_protocol.messages.events import GetReport
from thieves_protocol.messages.tables import GetTables

from ..runtime.clock import Clock
from ..runtime.process_pool import ProcessPool
from ..service import permissions
from ..service.accounts.server_key import ServerIdentity
from ..service.events.seasons import Seasons
from ..service.exports import calendars, html, spreadsheets
from ..service.exports.feeds import Feeds
from ..service.session import Session
from .entrants import EntrantHandlers
from .registry import handles

# A file's title, and the work of writing it, which another process does.
_Draft = tuple[str, Callable[[], bytes]]


@dataclass
class ExportHandlers:
    clock: Clock
    server: ServerIdentity
    entrants: EntrantHandlers
    seasons: Seasons
    feeds: Feeds
    writer: ProcessPool

    @handles(m.GetFeed, "guest", cost=20, recheck=True)
    async def get_feed(self, session: Session, request: m.GetFeed) -> m.Feed:
        return m.Feed(await self.feeds.path(session.player, request.replace))

    @handles(m.Export, "guest", cost=20, slow=True)
    async def export(self, session: Session, request: m.Export) -> m.File:
        title, write = await (self._season if request.season else self._event)(session, request)
        name = "-".join(re.findall(r"\w+", title)) or "results"
        ending = "csv" if request.kind == "semicolons" else request.kind
        return m.File(f"{name}.{ending}", await session.player.run_in(self.writer, write))

    async def _event(self, session: Session, request: m.Export) -> _Draft:
        event = (await self.entrants.find(session, request.event)).state
        title = event.plan.name
        if request.kind == "ics":
            if not event.plan.timetable:
                raise BadInput("this event has no date")
            entries = [calendars.own_entry(event)]
            return title, partial(calendars.as_ics, title, self.server.site, entries, self.clock.date())
        report = await self.entrants.report(session, GetReport(event.id))
        if request.kind == "html":
            tables = (await self.entrants.tables(session, GetTables(event.id))).tables
            return title, partial(html.as_html, report, tables)
        return title, partial(spreadsheets.as_csv, report, request.kind == "semicolons")

    async def _season(self, session: Session, request: m.Export) -> _Draft:
        permissions.check_may_browse(session.player)
        season = await self.seasons.table(request.season, request.best)
        zone = parse_zone(request.zone or "UTC")
        if request.kind == "ics":
            raise BadInput("a season has no date: its events are in the calendar feed")
        if request.kind == "html":
            return season.season, partial(html.season_as_html, season, zone)
        return season.season, partial(spreadsheets.season_as_csv, season, zone, request.kind == "semicolons")
