"""The console's actions as commands under `thieves event`, and `thieves admin`."""

from typing import get_args

import click

from thieves_protocol.messages import events as m
from thieves_protocol.messages.session import Moderate, Moderation

from ..client import Client
from ..events.lines import event_line
from ..lines import emit
from .events import at_event, event, event_argument, print_passes, say
from .options import Who, client_options
from .show import fetch

_player_argument = click.argument("player", metavar="NAME")
_reason_option = click.option("--reason", required=True, help="Why; every player can read it.")


async def _view(client: Client, id: str) -> m.EventView:
    return (await client.ask(m.GetReport(id), m.Report)).view


def _act(who: Who, word: str, action: m.Action, name: str = "", text: str = "", **rest: str | int) -> None:
    """Do it, and say what the log now says."""

    async def work(client: Client, id: str) -> None:
        before = await _view(client, id)
        # Named by number, so that two organisers who act at once start one round or void one deal.
        round = before.round + (before.phase != "playing") if action == "start" else int(rest.get("round", 0))
        await client.send(m.Organise(id, action, name, round, before.race, str(rest.get("result", "")), text))
        _report(who, before, await _view(client, id), action == "start")

    at_event(who, word, work)


def _report(who: Who, before: m.EventView, after: m.EventView, starting: bool = False) -> None:
    known = before.log[-1].number if before.log else 0
    news = [f"{line.by} {line.text}" for line in after.log if line.number > known]
    if who.json:
        emit(event_line(after))
    elif news:
        say("; ".join(news))
    else:
        say(f"Round {after.round} has started already." if starting else "That was so already.")


@event.command()
@event_argument
@client_options
def start(who: Who, word: str) -> None:
    """Start the first round, or the next."""
    _act(who, word, "start")


@event.command()
@event_argument
@client_options
def pause(who: Who, word: str) -> None:
    """Stop the clocks and hide the boards."""
    _act(who, word, "pause")


@event.command()
@event_argument
@client_options
def resume(who: Who, word: str) -> None:
    """Go on after a pause."""
    _act(who, word, "resume")


@event.command()
@event_argument
@client_options
def finish(who: Who, word: str) -> None:
    """End the event with the standings as they are."""
    _act(who, word, "finish")


@event.command("check-in")
@event_argument
@_player_argument
@client_options
def check_in(who: Who, word: str, player: str) -> None:
    """Check someone in, or put them back after a withdrawal."""
    _act(who, word, "check-in", player)


@event.command()
@event_argument
@_player_argument
@client_options
def withdraw(who: Who, word: str, player: str) -> None:
    """Take someone out of the pairings. A game in play is forfeited."""
    _act(who, word, "withdraw", player)


@event.command("no-show")
@event_argument
@_player_argument
@client_options
def no_show(who: Who, word: str, player: str) -> None:
    """Mark someone absent now. They are paired again once they come."""
    _act(who, word, "no-show", player)


@event.command()
@event_argument
@_reason_option
@client_options
def void(who: Who, word: str, reason: str) -> None:
    """Throw out the latest deal, and give the same tables a fresh one."""
    _act(who, word, "void", text=reason)


@event.command()
@event_argument
@_player_argument
@click.argument("result")
@click.option("--round", type=click.IntRange(1, 10_000), metavar="N", help="[default: the last to be over]")
@_reason_option
@client_options
def correct(who: Who, word: str, player: str, result: str, round: int | None, reason: str) -> None:
    """Change a result to win, draw, loss or a number of points."""
    _act(who, word, "correct", player, reason, result=result, round=round or 0)


@event.command()
@event_argument
@click.argument("text", nargs=-1, required=True)
@client_options
def announce(who: Who, word: str, text: tuple[str, ...]) -> None:
    """Tell everyone something."""
    _act(who, word, "announce", text=" ".join(text))


@event.command()
@event_argument
@_player_argument
@client_options
def enter(who: Who, word: str, player: str) -> None:
    """Enter someone, also late, and print their invite."""

    async def work(client: Client, id: str) -> None:
        print_passes(who, client, await client.ask(m.AddEntrants(id, [player], check_in=True), m.Passes))

    at_event(who, word, work)


@event.command("move-seat")
@event_argument
@_player_argument
@client_options
def move_seat(who: Who, word: str, player: str) -> None:
    """Print an invite that moves someone's seat to another laptop."""

    async def work(client: Client, id: str) -> None:
        print_passes(who, client, await client.ask(m.MoveSeat(id, player), m.Passes))

    at_event(who, word, work)


@event.command()
@event_argument
@click.argument("level")
@click.option("--fill", type=click.IntRange(2, 10_000), metavar="N", help="Add bots until N are checked in.")
@client_options
def bot(who: Who, word: str, level: str, fill: int | None) -> None:
    """Enter a bot: easy, medium or hard."""

    async def work(client: Client, id: str) -> None:
        before = await _view(client, id)
        await client.send(m.AddBots(id, level, fill or 0))
        _report(who, before, await _view(client, id))

    at_event(who, word, work)


@click.command()
@click.argument("action", type=click.Choice(get_args(Moderation), case_sensitive=False))
@_player_argument
@client_options
def admin(who: Who, action: Moderation, player: str) -> None:
    """Kick, ban or mute someone on a private server.

    It needs that server's organiser invite: join with it once, or give it as --server.
    """
    fetch(who.client(), lambda client: client.send(Moderate(action, player)))
    if who.json:
        emit({"type": "moderated", "action": action, "name": player})
    else:
        say(f"Done: {action} {player}.")


COMMANDS = (event, admin)
