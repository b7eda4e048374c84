"""Under `thieves event`: listing events, and printing their results."""

import json
from pathlib import Path

import click
from msgspec.structs import asdict

from thieves_protocol.errors import Refusal
from thieves_protocol.messages import events as m
from thieves_protocol.messages.base import Request
from thieves_protocol.messages.exports import Export, File, FileKind
from thieves_protocol.messages.lobby import GetReplay, Replay
from thieves_protocol.messages.tables import GetTables, Tables
from thieves_protocol.records import Record, spell_record
from thieves_protocol.text import plain

from ..client import Client, R
from ..files import export as exports
from ..json_mode.event_lines import standings_line
from ..model.event_lists import EVENTS_A_PAGE
from ..screens.events import when
from ..screens.events.words import scores_then
from ..screens.table import as_text
from ..screens.words import day, time_of_day
from .event_group import at_event, connected_command, event, event_command
from .options import CommonOptions, count, export_options
from .printing import remark, say
from .run import ask


@event.command("list")
@click.option("--page", type=count, default=1, metavar="N", help="2 and on: older events.")
def list_events(common: CommonOptions, page: int) -> None:
    """List events: those under way, those to come with their starts in my zone, and past ones."""
    listed = ask(common.client(event=""), m.ListEvents((page - 1) * EVENTS_A_PAGE), m.Events)
    for it in listed.events:
        remarks = "; ".join(filter(None, [when.listed_date(it), *when.terms(it), it.notice]))
        row = f"{plain(it.event)}  {it.phase:<9} {it.format:<12} {it.entrants:>3}  {plain(it.name)}"
        row += f"  ({plain(remarks)})" if remarks else ""
        common.report_laid_out({"type": "event"} | asdict(it), row)
    if listed.more:
        advice = f"Only the first {len(listed.events)} are listed: there are more. Try --page {page + 1}."
        common.report({"type": "more"}, advice)


@connected_command
async def standings(common: CommonOptions, client: Client, id: str) -> None:
    """Print the standings."""
    report, tables = await client.ask(m.GetReport(id), m.Report), await client.ask(GetTables(id), Tables)
    common.report_laid_out(standings_line(report.standings), as_text(tables.tables[0]))
    if report.view.note and not common.json:
        say(f"Waiting for the organiser: {report.view.note}.")


@connected_command
async def log(common: CommonOptions, client: Client, id: str) -> None:
    """Print what the organisers have done, with the scores at each moment."""
    for it in await _whole_log(client, id):
        line = {"type": "log"} | exports.log_entry(it) | {"points": it.points, "home": it.home}
        entry = f"{day(it.date)} {time_of_day(it.date)} {it.by} {it.text}"
        common.report_laid_out(line, "\n    ".join(map(plain, [entry, *scores_then(it)])))


@event_command
@export_options
@click.option("--replays", is_flag=True, help="Every finished game, for `thieves-server verify`.")
async def export(
    common: CommonOptions, word: str, kind: FileKind | None, replays: bool, output: Path | None
) -> None:
    """Print an event's results. --json has everything: rounds, seeds, replays and the log."""
    if bool(kind) + common.json + replays != 1:
        raise click.UsageError("choose one of --csv, --html, --json and --replays")
    async with at_event(common, word) as (client, id):
        if kind:
            exports.write((await client.ask(Export(kind, id), File)).content, output)
        else:
            exports.write(await _json(client, id, replays), output)


async def _json(client: Client, id: str, only_replays: bool) -> bytes:
    report = await client.ask(m.GetReport(id), m.Report)
    records = await _replays(client, report)
    if only_replays:
        return "".join(f"{spell_record(it)}\n" for race in records.values() for it in race).encode()
    return f"{json.dumps(exports.as_json(report, await _whole_log(client, id), records))}\n".encode()


async def _patiently(client: Client, request: Request, kind: type[R]) -> R:
    """A long event takes more requests than a server allows in one burst."""
    return await client.patiently(lambda: client.ask(request, kind))


async def _whole_log(client: Client, id: str) -> list[m.LogLine]:
    lines: list[m.LogLine] = []
    while page := (await _patiently(client, m.GetEventLog(id, first=len(lines) + 1), m.EventLog)).lines:
        lines += page
    return lines


async def _replays(client: Client, report: m.Report) -> dict[str, list[Record]]:
    found = {}
    for deal in (deal for round in report.rounds for deal in round.deals if deal.over):
        try:
            found[deal.race] = (await _patiently(client, GetReplay(deal.race), Replay)).records
        except Refusal as refusal:
            if refusal.code != "expired":
                raise
            remark(f"the server no longer keeps the replay of {deal.race}")
    return found
