"""`host`, `race`, `join`, `quick` and `watch`."""

import asyncio
from collections.abc import Awaitable, Callable

import click

from thieves_protocol.errors import BadInput
from thieves_protocol.invites import RACE_ID, parse_invite
from thieves_protocol.messages.events import Events, FollowEvent, ListEvents
from thieves_protocol.messages.lobby import Listing, ListRaces, Queue, Races
from thieves_protocol.messages.race import Options, Watch

from ..client import Client
from ..lines import emit, run_lines
from ..screens.base import Screen, Shell
from ..screens.events.projector import Projector
from ..screens.live import LiveRaces
from ..screens.menu import destination
from ..screens.race.screen import RaceScreen
from .options import Who, client_options, race_options
from .show import show_after

Enter = Callable[[Client], Awaitable[object]]


def follow(
    who: Who,
    client: Client,
    enter: Enter,
    opens: bool = False,
    screen: Callable[[Shell], Screen] | None = None,
) -> None:
    """Connect, enter a race, a queue or an event, and stay with it. `screen` overrides the invite's own."""

    async def in_lines() -> None:
        async with client:
            await run_lines(client, lambda: enter(client), opens)

    def next_screen(shell: Shell) -> Screen:
        invitation = client.invitation
        return screen(shell) if screen else destination(shell, invitation.opens if invitation else None)

    if who.json:
        asyncio.run(in_lines())
    else:
        show_after(who, client, enter, lambda shell, _: next_screen(shell))


@click.command()
@click.option("--lan", is_flag=True, help="Let other machines join, over TLS.")
@race_options
@client_options
def host(who: Who, options: Options, lan: bool) -> None:
    """Open a race on my own machine, and show its invite."""
    if who.server:
        raise BadInput("`host` uses my local server; for another, use `thieves race --server`")

    async def enter(client: Client) -> None:
        if lan:
            await client.share()
        await client.open_race(options)

    follow(who, Client(None, who.name), enter, opens=True)


@click.command()
@race_options
@client_options
def race(who: Who, options: Options) -> None:
    """Open a race on a server."""
    follow(who, who.client(), lambda client: client.open_race(options), opens=True, screen=RaceScreen)


@click.command()
@click.argument("invite", nargs=-1, required=True)
@client_options
def join(who: Who, invite: tuple[str, ...]) -> None:
    """Take a seat in a race or an event, or resume mine."""

    async def enter(client: Client) -> None:
        opens = client.invitation.opens if client.invitation else ""
        if opens.endswith("watch"):
            raise BadInput("that invite is for watching and takes no seat: use `thieves watch` with it")
        await client.accept()
        if who.json and opens in ("server", "identity"):
            emit({"type": "welcome", "name": client.welcome.name, "role": client.welcome.role})

    follow(who, who.client("".join(invite)), enter)


@click.command()
@click.option("--game", default="forty-thieves", show_default=True)
@client_options
def quick(who: Who, game: str) -> None:
    """Queue for a rated duel."""
    follow(who, who.client(), lambda client: client.send(Queue(game)), screen=RaceScreen)


@click.command()
@click.argument("invite", nargs=-1, metavar="[INVITE-or-ID]")
@click.option("--standings", is_flag=True, help="An event's standings for a projector, and no cards.")
@client_options
def watch(who: Who, invite: tuple[str, ...], standings: bool) -> None:
    """Watch a race or an event. With no invite, list the live races."""
    word = "".join(invite)
    race_id = word.lower() if RACE_ID.fullmatch(word.lower()) else ""
    client = who.client(word if word and not race_id else None, any_name=True)

    async def enter(client: Client) -> None:
        if standings:
            await _follow_standings(client, race_id, word)
        elif race_id:
            await client.send(Watch(race=race_id))
        elif word and client.invitation and client.invitation.opens != "server":
            await client.send(Watch(parse_invite(word).code))
        elif who.json:
            races = await client.ask(ListRaces(), Races)
            emit({"type": "races", "races": [_listed(listing) for listing in races.races]})

    def screen(shell: Shell) -> Screen:
        opens = client.invitation.opens if client.invitation else "server"
        if standings:
            return Projector(shell)
        if race_id:
            return RaceScreen(shell)
        return destination(shell, opens) if word and opens != "server" else LiveRaces(shell)

    follow(who, client, enter, screen=screen)


async def _follow_standings(client: Client, event: str, word: str) -> None:
    """With neither an event's ID nor its invite, the newest that I may watch."""
    if client.invitation and client.invitation.opens != "server" and word and not event:
        await client.send(FollowEvent(code=parse_invite(word).code))
    elif event:
        await client.send(FollowEvent(event))
    elif events := (await client.ask(ListEvents(), Events)).events:
        await client.send(FollowEvent(events[0].event))
    else:
        raise BadInput("there is no event to show here: give its watch invite")


def _listed(listing: Listing) -> dict[str, object]:
    players = [{"name": racer.name, "home": racer.home, "status": racer.status} for racer in listing.players]
    return {"race": listing.race, "game": listing.game, "players": players, "watchers": listing.watchers}


COMMANDS = (host, race, join, quick, watch)
