"""`host`, `race`, `join`, `quick` and `watch`."""

import asyncio

import click

from thieves_protocol.errors import BadInput
from thieves_protocol.invites import parse_invite
from thieves_protocol.links import EVENT_PAGES, RACE_PAGES, id_in
from thieves_protocol.messages.events import Events, FollowEvent, ListEvents
from thieves_protocol.messages.lobby import FollowLists, Listing, ListRaces, Queue, Races
from thieves_protocol.messages.race import Options, Watch
from thieves_protocol.messages.session import Opens
from thieves_protocol.messages.windows import Duel

from ..client import Client
from ..json_mode.lines import emit, pick
from ..screens.base import Screen, Shell
from ..screens.events.projector import Projector
from ..screens.menu import destination
from ..screens.race.screen import RaceScreen
from ..screens.race_list import RaceList
from ..screens.windows.screen import WindowScreen
from .devices import ask_in
from .entering import check_me_in, me_option
from .group import thieves
from .options import CommonOptions, race_options, sharing_options
from .run import follow
from .target import Target, read_target


@thieves.command()
@sharing_options
@race_options
def host(common: CommonOptions, options: Options) -> None:
    """Open a race on my own machine, and show its invite."""
    if common.server:
        raise BadInput("`host` uses my local server; for another, use `thieves race --server`")
    follow(common, common.own_client(), lambda client: client.open_race(options), opens=True)


@thieves.command()
@race_options
def race(common: CommonOptions, options: Options) -> None:
    """Open a race on a server."""
    follow(common, common.client(), lambda client: client.open_race(options), opens=True, screen=RaceScreen)


@thieves.command()
@click.argument("invite", nargs=-1, required=True)
@me_option
@click.option("--ask", is_flag=True, help="Ask to be let in under a name that I have lost.")
def join(common: CommonOptions, invite: tuple[str, ...], me: bool | None, ask: bool) -> None:
    """Take a seat in a race or an event, or resume mine. For a club's member, an event's ID will do."""
    word = "".join(invite)
    target = read_target(word, EVENT_PAGES)
    if ask:
        asyncio.run(ask_in(common, common.client(target)))
        if common.json:
            return
    if target.id:
        check_me_in(common, word, me)
        return

    async def enter(client: Client) -> None:
        opens = client.invitation.opens if client.invitation else ""
        if opens.endswith("watch"):
            raise BadInput("that invite is for watching and takes no seat: use `thieves watch` with it")
        await client.accept(me)
        if common.json and opens in ("server", "identity"):
            emit({"type": "welcome", "name": client.welcome.name, "role": client.welcome.role})

    follow(common, common.client(target, seat=True), enter)


@thieves.command()
@click.option("--game", default="forty-thieves", show_default=True)
@click.option("--own-clock", is_flag=True, help="Play now; my rival plays the same deal when they come.")
def quick(common: CommonOptions, game: str, own_clock: bool) -> None:
    """Play a rated duel."""
    request, screen = (Duel(game), WindowScreen) if own_clock else (Queue(game), RaceScreen)
    follow(common, common.client(), lambda client: client.send(request), screen=screen)


@thieves.command()
@click.argument("invite", nargs=-1, metavar="[INVITE-or-ID]")
@click.option("--standings", is_flag=True, help="An event's standings for a projector, and no cards.")
def watch(common: CommonOptions, invite: tuple[str, ...], standings: bool) -> None:
    """Watch a race or an event. With no invite, show the best live race and list the rest."""
    word = "".join(invite)
    # By its ID, an event can be followed only as standings.
    standings = standings or bool(id_in(word, EVENT_PAGES))
    target = read_target(word, RACE_PAGES + EVENT_PAGES) if word else Target()
    event = target.id if standings and target.id else None
    client = common.client(target, any_name=True, event=event, watching=True)

    def invited_to() -> Opens | None:
        """An invite to the server itself leads to nothing in particular."""
        opens = client.invitation.opens if target.invite and client.invitation else None
        return None if opens == "server" else opens

    async def enter(client: Client) -> None:
        code = parse_invite(word).code if invited_to() else b""
        if standings:
            await client.send(FollowEvent(code=code) if code else FollowEvent(event or await _newest(client)))
        elif target.id or code:
            await client.send(Watch(code, race=target.id))
        elif common.json:
            races = await client.ask(ListRaces(), Races)
            emit({"type": "races", "races": list(map(_listed, races.races)), "more": races.more})
            await client.send(featured := FollowLists(["featured"]))
            # A new connection follows no list.
            client.listen(lambda reply: reply is None and client.state.link == "ok" and client.send(featured))

    def screen(shell: Shell) -> Screen:
        if standings:
            return Projector(shell)
        if target.id:
            return RaceScreen(shell)
        return destination(shell, opens) if (opens := invited_to()) else RaceList(shell)

    follow(common, client, enter, screen=screen)


async def _newest(client: Client) -> str:
    """The ID of the newest event that I may watch."""
    if events := (await client.ask(ListEvents(), Events)).events:
        return events[0].event
    raise BadInput("there is no event to show here: give its watch invite")


def _listed(listing: Listing) -> dict[str, object]:
    players = [pick(racer, "name home status") for racer in listing.players]
    return {"race": listing.race, "game": listing.game, "players": players, "watchers": listing.watchers}
