"""Files to take away."""

import re
from dataclasses import dataclass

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
from ..service.session import Player, Session
from .entrants import EntrantHandlers
from .registry import handles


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
        title, content = await (
            self._season(session.player, request) if request.season else self._event(session, request)
        )
        name = "-".join(re.findall(r"\w+", title)) or "results"
        return m.File(f"{name}.{'csv' if request.kind == 'semicolons' else request.kind}", content)

    async def _event(self, session: Session, request: m.Export) -> tuple[str, bytes]:
        event = (await self.entrants.find(session, request.event)).state
        title, run, who = event.plan.name, self.writer.run_for, (session.player.address, session.player.id)
        if request.kind == "ics":
            if not event.plan.timetable:
                raise BadInput("this event has no date")
            entries, date = [calendars.own_entry(event)], self.clock.date()
            return title, await run(*who, calendars.as_ics, title, self.server.site, entries, date)
        report = await self.entrants.report(session, GetReport(event.id))
        if request.kind == "html":
            tables = (await self.entrants.tables(session, GetTables(event.id))).tables
            return title, await run(*who, html.as_html, report, tables)
        return title, await run(*who, spreadsheets.as_csv, report, request.kind == "semicolons")

    async def _season(self, player: Player, request: m.Export) -> tuple[str, bytes]:
        permissions.check_may_browse(player)
        season, zone = (
            await self.seasons.table(request.season, request.best),
            parse_zone(request.zone or "UTC"),
        )
        run, who = self.writer.run_for, (player.address, player.id)
        if request.kind == "ics":
            raise BadInput("a season has no date: its events are in the calendar feed")
        if request.kind == "html":
            return season.season, await run(*who, html.season_as_html, season, zone)
        return season.season, await run(
            *who, spreadsheets.season_as_csv, season, zone, request.kind == "semicolons"
        )
