"""`thieves event`: making an event, its roster, its console and its results."""

import json
import secrets
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import click
from msgspec.structs import replace

from thieves_protocol.commands import Time
from thieves_protocol.errors import BadInput, Refusal
from thieves_protocol.formats import DEFAULT_FORMAT, FORMATS, Format
from thieves_protocol.invites import RACE_ID, parse_invite
from thieves_protocol.links import EVENT_PAGES, id_in
from thieves_protocol.messages import events as m
from thieves_protocol.messages.base import Reply, Request
from thieves_protocol.messages.lobby import GetReplay, Replay
from thieves_protocol.messages.race import Options
from thieves_protocol.records import Record, spell_record
from thieves_protocol.text import plain, quoted, spell_points
from thieves_protocol.times import DAY, MINUTE

from ..client import Client
from ..files import export as exports
from ..files.html import as_html
from ..json_mode.event_lines import standings_line
from ..json_mode.output import emit, invite_line
from ..model.event_lists import EVENTS_A_PAGE, in_order
from ..model.event_settings import CLUB_SETTINGS
from ..screens.events import when
from ..screens.events.screen import EventScreen
from ..screens.events.words import attendance, event_offers, scores_then, time_of_day
from ..screens.words import day, port_advice
from .linked import at_link
from .options import CommonOptions, Sharing, common_options, count, race_options, sharing_options
from .planning import for_a_club, setting_options
from .rosters import load_roster, roster_options
from .run import fetch, follow

T = TypeVar("T")
R = TypeVar("R", bound=Reply)

_ONLY_HERE = "These work on this machine only. For other machines, add --lan to `thieves event invites`."

event_argument = click.argument("word", metavar="ID")


@click.group()
def event() -> None:
    """Hold a tournament. In place of an event's ID, its organiser invite will do."""


def at_event(common: CommonOptions, word: str, work: Callable[[Client, str], Awaitable[T]]) -> T:
    """Do one thing with the event that an ID or an invite names. `work` is given its ID."""
    client = _client_for(common, word)

    async def run(client: Client) -> T:
        return await work(client, await _reach(client, word))

    return fetch(client, run)


def say(text: str) -> None:
    click.echo(plain(text))


@event.command()
@click.argument("title", metavar="NAME")
@click.option(
    "--format",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    default=DEFAULT_FORMAT,
    show_default=True,
)
@click.option("--rounds", type=count, metavar="N", help="[default: to suit the field]")
@click.option("--break", "pause", type=Time(MINUTE), help="After the first, rounds start by themselves.")
@click.option("--window", type=Time(DAY), help="Each round is open this long, to play on one's own clock.")
@setting_options(CLUB_SETTINGS)
@sharing_options
@partial(race_options, players=f"The most who may enter. [default: {m.MOST_ENTRANTS}]")
@common_options
def new(
    common: CommonOptions,
    options: Options,
    title: str,
    format: Format,
    rounds: int | None,
    pause: int | None,
    window: int | None,
    changes: dict[str, Any],
    sharing: Sharing,
) -> None:
    """Make an event, and open its console.

    The race options are for every deal, and each --bot enters one. A --start is in my own time zone
    unless --zone names another.
    """
    if window == 0:
        raise BadInput("a --window of no length would let nobody play")
    size = click.get_current_context().params["players"] or m.MOST_ENTRANTS
    key = secrets.token_bytes(16)
    request = m.OpenEvent(title, replace(options, players=size), format, rounds or 0, pause, key, window or 0)
    request = for_a_club(request, changes)

    async def make(client: Client) -> m.EventView:
        await sharing.apply(client)
        await client.send(request)
        return await client.until(lambda state: state.event)

    if common.json or not (sys.stdin.isatty() and sys.stdout.isatty()):
        client = common.client()
        _print_invites(common, client, fetch(client, make))
    else:
        follow(common, common.client(), make, screen=EventScreen)


@event.command()
@event_argument
@common_options
def console(common: CommonOptions, word: str) -> None:
    """Open an event's console."""

    async def enter(client: Client) -> None:
        id = await _reach(client, word)
        if client.state.event is None:
            await client.send(m.FollowEvent(id))

    follow(common, _client_for(common, word), enter, screen=EventScreen)


@event.command()
@event_argument
@sharing_options
@common_options
def invites(common: CommonOptions, word: str, sharing: Sharing) -> None:
    """Print an event's invites again."""

    async def work(client: Client, id: str) -> None:
        view = (await client.ask(m.GetReport(id), m.Report)).view
        if not view.organiser:
            raise Refusal("not-allowed", "only this event's organiser can do that")
        await sharing.apply(client)
        _print_invites(common, client, view)

    at_event(common, word, work)


@event.command()
@event_argument
@common_options
def rotate(common: CommonOptions, word: str) -> None:
    """Replace all of an event's invites, and print the new ones. Entrants stay in."""

    async def work(client: Client, id: str) -> None:
        await client.send(m.RotateInvites(id))
        _print_invites(common, client, (await client.ask(m.GetReport(id), m.Report)).view)

    at_event(common, word, work)


@event.command("list")
@click.option("--page", type=count, default=1, metavar="N", help="2 and on: older events.")
@common_options
def list_events(common: CommonOptions, page: int) -> None:
    """List events: those under way, those to come with their starts in my zone, and past ones."""
    request = m.ListEvents((page - 1) * EVENTS_A_PAGE)
    listed = fetch(common.client(event=""), lambda client: client.ask(request, m.Events))
    for it in in_order(listed.events):
        if common.json:
            emit({"type": "event"} | {name: getattr(it, name) for name in it.__struct_fields__})
            continue
        remarks = "; ".join(filter(None, [when.listed_date(it), *when.terms(it), it.notice]))
        line = f"{plain(it.event)}  {it.phase:<9} {it.format:<12} {it.entrants:>3}  {plain(it.name)}"
        click.echo(line + (f"  ({plain(remarks)})" if remarks else ""))
    if listed.more and common.json:
        emit({"type": "more"})
    elif listed.more:
        say(f"Only the first {len(listed.events)} are listed: there are more. Try --page {page + 1}.")


@event.command()
@click.argument("words", nargs=-1, metavar="[ID] FILE")
@click.option("--check", is_flag=True, help="Only print the names that are read. It needs no ID or server.")
@click.option("--check-in", is_flag=True, help="Pair them even if they have not joined.")
@click.option("--csv", is_flag=True, help="Print the invites as CSV, for a mail merge.")
@roster_options
@common_options
def roster(
    common: CommonOptions,
    words: tuple[str, ...],
    check: bool,
    check_in: bool,
    csv: bool,
    columns: tuple[str, ...],
    encoding: str,
) -> None:
    """List entrants from a file, and print each one's own invite.

    FILE is a list of names, or a table or workbook with a column of them; - is standard input.
    """
    if len(words) != 2 and not (check and len(words) == 1):
        raise click.UsageError("give an event's ID and a file, or --check and a file")
    names = load_roster(words[-1], columns, encoding).names
    if check:
        click.echo("\n".join(names))
        return

    async def work(client: Client, id: str) -> None:
        print_passes(common, client, await client.ask(m.AddEntrants(id, names, check_in), m.Passes), csv)

    at_event(common, words[0], work)


@event.command()
@event_argument
@common_options
def standings(common: CommonOptions, word: str) -> None:
    """Print the standings."""
    report = at_event(common, word, lambda client, id: client.ask(m.GetReport(id), m.Report))
    if common.json:
        emit(standings_line(report.standings))
        return
    buchholz = FORMATS[report.view.format].buchholz
    click.echo(f"Place  Points{'  Buchholz' * buchholz}   Home  Name")
    for row in report.standings.rows:
        figures = (
            f"{spell_points(row.points):>8}{f'{spell_points(row.buchholz):>10}' * buchholz}{row.home:>7}"
        )
        remark = f" ({words})" if (words := attendance(row, report.standings)) else ""
        click.echo(f"{row.place or '':>5}{figures}  {plain(row.name)}{remark}")
    if report.view.note:
        say(f"Waiting for the organiser: {report.view.note}.")


@event.command()
@event_argument
@common_options
def log(common: CommonOptions, word: str) -> None:
    """Print what the organisers have done, with the scores at each moment."""
    for line in at_event(common, word, _whole_log):
        if common.json:
            emit({"type": "log"} | exports.log_entry(line) | {"points": line.points, "home": line.home})
            continue
        say(f"{day(line.date)} {time_of_day(line.date)} {line.by} {line.text}")
        for scores in scores_then(line):
            click.echo(f"    {plain(scores)}")


@event.command()
@event_argument
@click.option("--csv", is_flag=True, help="Standings and rounds, for a spreadsheet.")
@click.option("--semicolons", is_flag=True, help="CSV for a spreadsheet that writes 2,5 for 2.5.")
@click.option("--html", is_flag=True, help="One web page, with the standings and the cross-table or bracket.")
@click.option("--replays", is_flag=True, help="Every finished game, for `thieves-server verify`.")
@click.option("-o", "--output", type=click.Path(allow_dash=True, path_type=Path), help="A file to write.")
@common_options
def export(
    common: CommonOptions,
    word: str,
    csv: bool,
    semicolons: bool,
    html: bool,
    replays: bool,
    output: Path | None,
) -> None:
    """Print an event's results. --json has everything: rounds, seeds, replays and the log."""
    if (csv or semicolons) + html + common.json + replays != 1:
        raise click.UsageError("choose one of --csv, --html, --json and --replays")

    async def work(client: Client, id: str) -> bytes:
        report = await client.ask(m.GetReport(id), m.Report)
        if csv or semicolons:
            return exports.as_csv(report, semicolons)
        if html:
            return as_html(report)
        records = await _replays(client, report)
        if replays:
            return "".join(f"{spell_record(it)}\n" for race in records.values() for it in race).encode()
        return f"{json.dumps(exports.as_json(report, await _whole_log(client, id), records))}\n".encode()

    exports.write(at_event(common, word, work), output)


def print_passes(common: CommonOptions, client: Client, passes: m.Passes, csv: bool = False) -> None:
    for it in passes.passes:
        if it.like:
            remark = f"{it.name} and {it.like} are two entrants: if they are one person, remove one"
            click.echo(plain(f"thieves: {remark}"), err=True)
    rows = [(it.name, client.invite(it.code), client.link(it.code)) for it in passes.passes]
    if csv:
        sys.stdout.buffer.write(exports.spell_csv([("Name", "Invite", "Link"), *rows]))
        return
    for name, invite, link in rows:
        if common.json:
            emit({"type": "entrant", "name": name, "join": invite, "link": link or None})
        else:
            click.echo(f"{plain(name)}\tthieves join {plain(invite)}\t{plain(link)}".rstrip())


def _client_for(common: CommonOptions, word: str) -> Client:
    common, word = at_link(common, word, id_in(word, EVENT_PAGES))
    if RACE_ID.fullmatch(word.strip().lower()):
        return common.client(event=word.strip().lower())
    if len(word) < 20:
        raise BadInput(f"{quoted(word)} is not an event's ID: `thieves event list` shows them")
    return common.client(word, event="")


async def _reach(client: Client, word: str) -> str:
    if linked := id_in(word, EVENT_PAGES):
        return linked[1]
    if RACE_ID.fullmatch(word.strip().lower()):
        return word
    if client.invitation and client.invitation.opens == "event-organise":
        await client.accept()
    else:
        await client.send(m.FollowEvent(code=parse_invite(word).code))
    return (await client.until(lambda state: state.event)).event


def _print_invites(common: CommonOptions, client: Client, view: m.EventView) -> None:
    if common.json:
        emit(
            invite_line(client, view.join, view.watch)
            | {"event": view.event, "organise": client.invite(view.organise)}
            | ({"starts_at": view.starts_at, "zone": view.zone} if view.starts_at else {})
        )
        return
    say(f"{view.name} has the ID {view.event}.")
    if view.starts_at and view.phase == "check-in":
        say(when.timetable(view))
    for offer in event_offers(view, client):
        click.echo("\n  ".join(plain(line) for line in offer if line))
    if client.public_port:
        say(port_advice(client.public_port))
    elif client.is_local and client.welcome.address.trust == "plain":
        say(_ONLY_HERE)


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
            click.echo(f"thieves: the server no longer keeps the replay of {plain(deal.race)}", err=True)
    return found
