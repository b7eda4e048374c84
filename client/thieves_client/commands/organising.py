"""Running an event: the console, its actions under `thieves event`, and `thieves admin`."""

import functools
from collections.abc import Callable
from typing import Any, get_args

import click

from thieves_protocol.commands import Time
from thieves_protocol.errors import Refusal
from thieves_protocol.links import EVENT_PAGES
from thieves_protocol.messages import events as m
from thieves_protocol.messages.base import Reply, Request
from thieves_protocol.messages.evenings import ChangeEntrant, PairByHand
from thieves_protocol.messages.session import Moderate, Moderation
from thieves_protocol.times import DAY

from ..client import Client
from ..json_mode.window_lines import window_line
from ..model.windows import yet_to_play
from ..screens.events.screen import EventScreen
from ..screens.words import spoken
from .event_group import (
    client_for,
    connected_command,
    event_command,
    follow_event,
    player_argument,
    report_change,
    view_of,
)
from .group import thieves
from .options import CommonOptions, count
from .run import ask, follow
from .target import read_target

_reason_option = click.option("--reason", required=True, help="Why; every player can read it.")


def _logged_command(request: Callable[..., Request]) -> click.Command:
    """A command that sends one request, made from the event's view, and prints what the log then says."""

    @functools.wraps(request)
    async def run(common: CommonOptions, client: Client, id: str, **given: Any) -> None:
        before = await view_of(client, id)
        await client.send(request(before, **given))
        report_change(common, before, await view_of(client, id))

    return connected_command(run)


def _add_plain_command(action: m.OrganiseAction, help: str, named: bool = False) -> None:
    def request(view: m.EventView, player: str = "") -> Request:
        return m.Organise(view.event, action, player)

    request.__name__, request.__doc__ = action, help
    _logged_command(player_argument(request) if named else request)


_add_plain_command("pause", "Stop the clocks and hide the boards.")
_add_plain_command("resume", "Go on after a pause.")
_add_plain_command("finish", "End the event with the standings as they are.")
_add_plain_command("check-in", "Check someone in, or put them back after a withdrawal.", named=True)
_add_plain_command("withdraw", "Take someone out of the pairings. A game in play is forfeited.", named=True)
_add_plain_command("no-show", "Mark someone absent now. They are paired again once they come.", named=True)


@event_command
def console(common: CommonOptions, word: str) -> None:
    """Open an event's console."""
    target = read_target(word, EVENT_PAGES)
    client = client_for(common, target)
    follow(common, client, lambda client: follow_event(client, target), screen=EventScreen)


@connected_command
async def start(common: CommonOptions, client: Client, id: str) -> None:
    """Start the first round, or the next."""
    before = await view_of(client, id)
    # The round is named, so that two organisers who act at once start only one.
    await client.send(m.Organise(id, "start", round=before.round + (before.phase != "playing")))
    after = await view_of(client, id)
    report_change(common, before, after, f"Round {after.round} has started already.")


@connected_command
@click.argument("by", metavar="TIME", type=Time(DAY))
async def extend(common: CommonOptions, client: Client, id: str, by: int) -> None:
    """Keep a league's open round open for this much longer."""
    await client.send(m.ExtendWindow(id, by))
    await _report_window(common, client, id)


@connected_command
async def waiting(common: CommonOptions, client: Client, id: str) -> None:
    """Print when a league's open round closes, and who is yet to play."""
    await _report_window(common, client, id)


async def _report_window(common: CommonOptions, client: Client, id: str) -> None:
    await client.send(m.FollowEvent(id))
    view = client.state.window
    if view is None or view.phase == "over":
        raise Refusal("no-deal", "this event has no window open now")
    awaited = (f"Yet to play: {name}" for name in yet_to_play(view))
    common.report(window_line(view), f"{view.title}: {spoken(view.attendance)[0]}", *awaited)


@_logged_command
@_reason_option
def void(view: m.EventView, reason: str) -> Request:
    """Throw out the latest deal, and give the same tables a fresh one."""
    return m.Organise(view.event, "void", race=view.race, text=reason)


@_logged_command
@player_argument
@click.argument("result")
@click.option("--round", type=count, metavar="N", help="[default: the last to be over]")
@_reason_option
def correct(view: m.EventView, player: str, result: str, round: int | None, reason: str) -> Request:
    """Change a result to win, draw, loss or a number of points."""
    return m.Organise(view.event, "correct", player, round or 0, result=result, text=reason)


@_logged_command
@click.argument("text", nargs=-1, required=True)
def announce(view: m.EventView, text: tuple[str, ...]) -> Request:
    """Tell everyone something."""
    return m.Organise(view.event, "announce", text=" ".join(text))


@_logged_command
@click.argument("level")
@click.option("--fill", type=click.IntRange(2, 10_000), metavar="N", help="Add bots until N are checked in.")
def bot(view: m.EventView, level: str, fill: int | None) -> Request:
    """Enter a bot: easy, medium or hard."""
    return m.AddBots(view.event, level, fill or 0)


@_logged_command
@player_argument
@click.argument("new")
def rename(view: m.EventView, player: str, new: str) -> Request:
    """Rename an entrant, in this event only."""
    return ChangeEntrant(view.event, "rename", player, new)


@_logged_command
@player_argument
def remove(view: m.EventView, player: str) -> Request:
    """Take an entrant off the list. One who has had a table is withdrawn."""
    return ChangeEntrant(view.event, "remove", player)


@_logged_command
@player_argument
@click.argument("other")
@click.option("--undo", is_flag=True, help="Let them meet again.")
def apart(view: m.EventView, player: str, other: str, undo: bool) -> Request:
    """Keep two entrants apart, in a Swiss or in a knockout's first round."""
    return ChangeEntrant(view.event, "let-meet" if undo else "keep-apart", player, other)


@_logged_command
@click.argument("players", nargs=-1, metavar="[NAME NAME]...")
@click.option("--bye", "byes", metavar="NAME", multiple=True, help="Give this entrant a bye.")
def pair(view: m.EventView, players: tuple[str, ...], byes: tuple[str, ...]) -> Request:
    """Start the next round with these tables, two names for each. The format pairs everyone else."""
    if len(players) % 2 or not (players or byes):
        raise click.UsageError("give two names for each table, in quotes if they have spaces, or --bye NAME")
    tables = [list(players[at : at + 2]) for at in range(0, len(players), 2)] + [[name] for name in byes]
    return PairByHand(view.event, tables, view.round + 1)


@thieves.command()
@click.argument("action", type=click.Choice(get_args(Moderation), case_sensitive=False))
@player_argument
def admin(common: CommonOptions, action: Moderation, player: str) -> None:
    """Kick, ban or mute someone on a private server.

    It needs that server's organiser invite: join with it once, or give it as --server.
    """
    ask(common.client(event=""), Moderate(action, player), Reply)
    common.report({"type": "moderated", "action": action, "name": player}, f"Done: {action} {player}.")
