"""Under `thieves event`: changing an event's settings, its series, its entrants and its tables."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import click

from thieves_protocol.dates import parse_day
from thieves_protocol.errors import Refusal
from thieves_protocol.messages import evenings as m
from thieves_protocol.messages.events import EventView

from ..client import Client
from ..json_mode.event_lines import event_line
from ..json_mode.output import emit
from ..model.event_settings import SETTINGS, edit_request
from ..screens.events.when import timetable
from .events import at_event, event, event_argument, say
from .options import CommonOptions, common_options
from .organising import act, player_argument, report_change, view_of
from .planning import setting_options


@event.command()
@event_argument
@setting_options(SETTINGS)
@common_options
def edit(common: CommonOptions, word: str, changes: dict[str, Any]) -> None:
    """Change an event's settings. `none` takes away a start, a repeat or a season.

    Until the event starts, a change also holds for the rest of its series.
    """
    if not changes:
        raise click.UsageError("give a setting to change, such as --rounds 5: --help lists them")

    async def work(client: Client, id: str) -> None:
        before = await view_of(client, id)
        # Last week's ID is the one that an organiser has to hand, and is easily taken for the series'.
        coming = await _newest(client, id) if before.next_event else before
        advice = "" if coming is before or coming.phase == "over" else f"the series' next is {coming.event}"
        try:
            await client.send(edit_request(before, changes))
        except Refusal as refusal:
            raise Refusal(refusal.code, "; ".join(filter(None, [refusal.reason, advice]))) from None
        after = await view_of(client, id)
        report_change(common, before, after)
        if after.starts_at and not common.json and changes.keys() & {"start", "zone", "every"}:
            say(timetable(after))
        if advice and not common.json:
            say(f"That is for this one event: {advice}.")

    at_event(common, word, work)


@event.command()
@event_argument
@click.argument("day", required=False, default="")
@common_options
def skip(common: CommonOptions, word: str, day: str) -> None:
    """Skip the next date of a series, or a later DAY such as 25 Apr. Any of its IDs will do."""

    async def work(client: Client, id: str) -> None:
        today = datetime.now(ZoneInfo((await view_of(client, id)).zone or "UTC")).date()
        await client.send(m.ChangeSeries(id, "skip", day and parse_day(day, today).isoformat()))
        coming = await _newest(client, id)
        if common.json:
            emit(event_line(coming))
        elif coming.phase == "check-in":
            say(f"Skipped. The next {coming.name} has the ID {coming.event}.")
            say(timetable(coming))
        else:
            say(f"Skipped, and there is no next one: {coming.notice}.")

    at_event(common, word, work)


@event.command()
@event_argument
@common_options
def end(common: CommonOptions, word: str) -> None:
    """End a series, and call off its next event. One that is being played goes on."""

    async def work(client: Client, id: str) -> None:
        await client.send(m.ChangeSeries(id, "end"))
        last = await _newest(client, id)
        if common.json:
            emit(event_line(last))
        else:
            say(f"The series {last.name} has ended.")

    at_event(common, word, work)


@event.command()
@event_argument
@player_argument
@click.argument("new")
@common_options
def rename(common: CommonOptions, word: str, player: str, new: str) -> None:
    """Rename an entrant, in this event only."""
    act(common, word, lambda view: m.ChangeEntrant(view.event, "rename", player, new))


@event.command()
@event_argument
@player_argument
@common_options
def remove(common: CommonOptions, word: str, player: str) -> None:
    """Take an entrant off the list. One who has had a table is withdrawn."""
    act(common, word, lambda view: m.ChangeEntrant(view.event, "remove", player))


@event.command()
@event_argument
@player_argument
@click.argument("other")
@click.option("--undo", is_flag=True, help="Let them meet again.")
@common_options
def apart(common: CommonOptions, word: str, player: str, other: str, undo: bool) -> None:
    """Keep two entrants apart, in a Swiss or in a knockout's first round."""
    act(
        common,
        word,
        lambda it: m.ChangeEntrant(it.event, "let-meet" if undo else "keep-apart", player, other),
    )


@event.command()
@event_argument
@click.argument("players", nargs=-1, metavar="[NAME NAME]...")
@click.option("--bye", "byes", metavar="NAME", multiple=True, help="Give this entrant a bye.")
@common_options
def pair(common: CommonOptions, word: str, players: tuple[str, ...], byes: tuple[str, ...]) -> None:
    """Start the next round with these tables, two names for each. The format pairs everyone else."""
    if len(players) % 2 or not (players or byes):
        raise click.UsageError("give two names for each table, in quotes if they have spaces, or --bye NAME")
    tables = [list(players[at : at + 2]) for at in range(0, len(players), 2)] + [[name] for name in byes]
    act(common, word, lambda view: m.PairByHand(view.event, tables, view.round + 1))


async def _newest(client: Client, id: str) -> EventView:
    """The newest event of a series."""
    view = await view_of(client, id)
    while view.next_event:
        view = await view_of(client, view.next_event)
    return view


COMMANDS = (event,)
