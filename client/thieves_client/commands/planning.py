"""Under `thieves event`: making an event, and changing its settings and its series."""

import functools
import secrets
import sys
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

import click
from msgspec.structs import replace

from thieves_protocol.commands import Time
from thieves_protocol.dates import parse_day
from thieves_protocol.errors import BadInput, Refusal
from thieves_protocol.event_settings import CLUB_SETTINGS, SETTINGS, Setting, edit_request, zone_for_start
from thieves_protocol.formats import DEFAULT_FORMAT, FORMATS, Format
from thieves_protocol.messages import events as m
from thieves_protocol.messages.evenings import ChangeSeries
from thieves_protocol.messages.race import Options
from thieves_protocol.times import DAY, MINUTE

from ..client import Client
from ..json_mode.event_lines import event_line
from ..model.zone import my_zone
from ..screens.events.screen import EventScreen
from ..screens.events.when import timetable
from .event_group import at_event, connected_command, event, event_command, report_change, view_of
from .event_invites import print_invites
from .options import Command, CommonOptions, count, race_options, sharing_options
from .printing import say
from .run import fetch, follow


def setting_options(settings: Sequence[Setting]) -> Callable[[Command], Command]:
    """Passes those that are given to the command as `changes`, by field."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gather(**given: Any) -> object:
            typed = [(it, value) for it in settings if (value := given.pop(f"new_{it.field}")) is not None]
            return command(changes={it.field: _read(it, value) for it, value in typed}, **given)

        for it in reversed(settings):
            flag = f"--{it.flag}" if it.kind else f"--{it.flag}/--no-{it.flag}"
            click.option(flag, f"new_{it.field}", default=None, metavar=it.kind, help=f"{it.about}.")(gather)
        return gather

    return decorate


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
def new(
    common: CommonOptions,
    options: Options,
    title: str,
    format: Format,
    rounds: int | None,
    pause: int | None,
    window: int | None,
    changes: dict[str, Any],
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
    zone = {"zone": zone_for_start(my_zone())} if changes.get("start") and "zone" not in changes else {}
    request = replace(request, **zone | changes)
    common.check_ends_tonight("a series" if request.every else "a league" if window else "")

    async def make(client: Client) -> m.EventView:
        await client.send(request)
        return await client.until(lambda state: state.event)

    async def make_and_print(client: Client) -> None:
        await common.share(client, True)
        print_invites(common, client, await make(client))

    if common.json or not (sys.stdin.isatty() and sys.stdout.isatty()):
        fetch(common.client(), make_and_print)
    else:
        follow(common, common.client(), make, screen=EventScreen)


@event_command
@setting_options(SETTINGS)
async def edit(common: CommonOptions, word: str, changes: dict[str, Any]) -> None:
    """Change an event's settings. `none` takes away a start, a repeat or a season.

    Until the event starts, a change also holds for the rest of its series.
    """
    if not changes:
        raise click.UsageError("give a setting to change, such as --rounds 5: --help lists them")
    async with at_event(common, word) as (client, id):
        before = await view_of(client, id)
        # Last week's ID is the one that an organiser has to hand, and is easily taken for the series'.
        coming = await _newest(client, id) if before.next_event else before
        advice = "" if coming is before or coming.phase == "over" else f"the series' next is {coming.event}"
        try:
            await client.send(edit_request(before, changes, my_zone()))
        except Refusal as refusal:
            refusal.reason += advice and f"; {advice}"
            raise
        after = await view_of(client, id)
        report_change(common, before, after)
        if after.starts_at and not common.json and changes.keys() & {"start", "zone", "every"}:
            say(timetable(after))
        if advice and not common.json:
            say(f"That is for this one event: {advice}.")


@connected_command
@click.argument("day", required=False, default="")
async def skip(common: CommonOptions, client: Client, id: str, day: str) -> None:
    """Skip the next date of a series, or a later DAY such as 25 Apr. Any of its IDs will do."""
    today = datetime.now(ZoneInfo((await view_of(client, id)).zone or "UTC")).date()
    await client.send(ChangeSeries(id, "skip", day and parse_day(day, today).isoformat()))
    coming = await _newest(client, id)
    if coming.phase == "check-in":
        outcome = f"Skipped. The next {coming.name} has the ID {coming.event}."
        common.report(event_line(coming), outcome, timetable(coming))
    else:
        common.report(event_line(coming), f"Skipped, and there is no next one: {coming.notice}.")


@connected_command
async def end(common: CommonOptions, client: Client, id: str) -> None:
    """End a series, and call off its next event. One that is being played goes on."""
    await client.send(ChangeSeries(id, "end"))
    last = await _newest(client, id)
    common.report(event_line(last), f"The series {last.name} has ended.")


async def _newest(client: Client, id: str) -> m.EventView:
    """The newest event of a series."""
    view = await view_of(client, id)
    while view.next_event:
        view = await view_of(client, view.next_event)
    return view


def _read(setting: Setting, value: str | bool) -> object:
    try:
        return value if isinstance(value, bool) else setting.read(value.strip())
    except BadInput as error:
        raise click.BadParameter(str(error), param_hint=f"'--{setting.flag}'") from None
