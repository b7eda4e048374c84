"""The console's actions as commands under `thieves event`, and `thieves admin`."""

from collections.abc import Callable
from functools import partial
from typing import get_args

import click

from thieves_protocol.commands import Time
from thieves_protocol.errors import Refusal
from thieves_protocol.messages import events as m
from thieves_protocol.messages.base import Request
from thieves_protocol.messages.session import Moderate, Moderation
from thieves_protocol.times import DAY

from ..client import Client
from ..json_mode.event_lines import event_line
from ..json_mode.output import emit
from ..json_mode.window_lines import window_line
from ..model.windows import yet_to_play
from ..screens.windows.words import attendance
from .entering import check_me_in, me_option
from .events import at_event, event, event_argument, print_passes, say
from .options import CommonOptions, common_options, count
from .run import fetch

player_argument = click.argument("player", metavar="NAME")
_reason_option = click.option("--reason", required=True, help="Why; every player can read it.")


async def view_of(client: Client, id: str) -> m.EventView:
    return (await client.ask(m.GetReport(id), m.Report)).view


def act(common: CommonOptions, word: str, request: Callable[[m.EventView], Request]) -> None:
    """Send the request that is made from the event's view, and print what it added to the log."""

    async def work(client: Client, id: str) -> None:
        before = await view_of(client, id)
        await client.send(request(before))
        report_change(common, before, await view_of(client, id))

    at_event(common, word, work)


def _act(
    common: CommonOptions, word: str, action: m.Action, name: str = "", text: str = "", **rest: str | int
) -> None:
    """Send an organiser's action, and print the lines that it added to the event's log."""

    async def work(client: Client, id: str) -> None:
        before = await view_of(client, id)
        # The round and the deal are named, so that two organisers who act at once do it only once.
        round = before.round + (before.phase != "playing") if action == "start" else int(rest.get("round", 0))
        await client.send(m.Organise(id, action, name, round, before.race, str(rest.get("result", "")), text))
        report_change(common, before, await view_of(client, id), action == "start")

    at_event(common, word, work)


def report_change(
    common: CommonOptions, before: m.EventView, after: m.EventView, starting: bool = False
) -> None:
    known = before.log[-1].number if before.log else 0
    news = [f"{line.by} {line.text}" for line in after.log if line.number > known]
    if common.json:
        emit(event_line(after))
    elif news:
        say("; ".join(news))
    else:
        say(f"Round {after.round} has started already." if starting else "That was so already.")


@event.command()
@event_argument
@common_options
def start(common: CommonOptions, word: str) -> None:
    """Start the first round, or the next."""
    _act(common, word, "start")


@event.command()
@event_argument
@common_options
def pause(common: CommonOptions, word: str) -> None:
    """Stop the clocks and hide the boards."""
    _act(common, word, "pause")


@event.command()
@event_argument
@common_options
def resume(common: CommonOptions, word: str) -> None:
    """Go on after a pause."""
    _act(common, word, "resume")


@event.command()
@event_argument
@common_options
def finish(common: CommonOptions, word: str) -> None:
    """End the event with the standings as they are."""
    _act(common, word, "finish")


@event.command()
@event_argument
@click.argument("by", metavar="TIME", type=Time(DAY))
@common_options
def extend(common: CommonOptions, word: str, by: int) -> None:
    """Keep a league's open round open for this much longer."""

    async def work(client: Client, id: str) -> None:
        await client.send(m.ExtendWindow(id, by))
        await _report_window(common, client, id)

    at_event(common, word, work)


@event.command()
@event_argument
@common_options
def waiting(common: CommonOptions, word: str) -> None:
    """Print when a league's open round closes, and who is yet to play."""
    at_event(common, word, partial(_report_window, common))


async def _report_window(common: CommonOptions, client: Client, id: str) -> None:
    await client.send(m.FollowEvent(id))
    view = client.state.window
    if view is None or view.phase == "over":
        raise Refusal("no-deal", "this event has no window open now")
    if common.json:
        emit(window_line(view))
        return
    say(f"{view.title}: {attendance(view)}")
    for name in yet_to_play(view):
        say(f"Yet to play: {name}")


@event.command("check-in")
@event_argument
@player_argument
@common_options
def check_in(common: CommonOptions, word: str, player: str) -> None:
    """Check someone in, or put them back after a withdrawal."""
    _act(common, word, "check-in", player)


@event.command()
@event_argument
@player_argument
@common_options
def withdraw(common: CommonOptions, word: str, player: str) -> None:
    """Take someone out of the pairings. A game in play is forfeited."""
    _act(common, word, "withdraw", player)


@event.command("no-show")
@event_argument
@player_argument
@common_options
def no_show(common: CommonOptions, word: str, player: str) -> None:
    """Mark someone absent now. They are paired again once they come."""
    _act(common, word, "no-show", player)


@event.command()
@event_argument
@_reason_option
@common_options
def void(common: CommonOptions, word: str, reason: str) -> None:
    """Throw out the latest deal, and give the same tables a fresh one."""
    _act(common, word, "void", text=reason)


@event.command()
@event_argument
@player_argument
@click.argument("result")
@click.option("--round", type=count, metavar="N", help="[default: the last to be over]")
@_reason_option
@common_options
def correct(
    common: CommonOptions, word: str, player: str, result: str, round: int | None, reason: str
) -> None:
    """Change a result to win, draw, loss or a number of points."""
    _act(common, word, "correct", player, reason, result=result, round=round or 0)


@event.command()
@event_argument
@click.argument("text", nargs=-1, required=True)
@common_options
def announce(common: CommonOptions, word: str, text: tuple[str, ...]) -> None:
    """Tell everyone something."""
    _act(common, word, "announce", text=" ".join(text))


@event.command()
@click.argument("word", metavar="[ID]", default="")
@click.argument("player", metavar="[NAME]", required=False)
@me_option
@common_options
def enter(common: CommonOptions, word: str, player: str | None, me: bool | None) -> None:
    """Check in to an event of my club; without an ID, to the next.

    With NAME, an organiser enters someone else, also late, and gets their invite.
    """
    if player is None:
        check_me_in(common, word, me)
        return

    async def work(client: Client, id: str) -> None:
        print_passes(common, client, await client.ask(m.AddEntrants(id, [player], check_in=True), m.Passes))

    at_event(common, word, work)


@event.command("move-seat")
@event_argument
@player_argument
@common_options
def move_seat(common: CommonOptions, word: str, player: str) -> None:
    """Print an invite that moves someone's seat to another laptop.

    That laptop signs in under another name. A club's member keeps theirs with `thieves club reset`.
    """

    async def work(client: Client, id: str) -> None:
        print_passes(common, client, await client.ask(m.MoveSeat(id, player), m.Passes))

    at_event(common, word, work)


@event.command()
@event_argument
@click.argument("level")
@click.option("--fill", type=click.IntRange(2, 10_000), metavar="N", help="Add bots until N are checked in.")
@common_options
def bot(common: CommonOptions, word: str, level: str, fill: int | None) -> None:
    """Enter a bot: easy, medium or hard."""
    act(common, word, lambda view: m.AddBots(view.event, level, fill or 0))


@click.command()
@click.argument("action", type=click.Choice(get_args(Moderation), case_sensitive=False))
@player_argument
@common_options
def admin(common: CommonOptions, action: Moderation, player: str) -> None:
    """Kick, ban or mute someone on a private server.

    It needs that server's organiser invite: join with it once, or give it as --server.
    """
    fetch(common.client(event=""), lambda client: client.send(Moderate(action, player)))
    if common.json:
        emit({"type": "moderated", "action": action, "name": player})
    else:
        say(f"Done: {action} {player}.")


COMMANDS = (event, admin)
