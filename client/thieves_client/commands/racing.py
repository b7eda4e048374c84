"""`host`, `race`, `join`, `quick` and `watch`."""

import click

from thieves_protocol.errors import BadInput
from thieves_protocol.invites import RACE_ID, parse_invite
from thieves_protocol.links import EVENT_PAGES, RACE_PAGES, id_in
from thieves_protocol.messages.events import Events, FollowEvent, ListEvents
from thieves_protocol.messages.lobby import FollowLists, Listing, ListRaces, Queue, Races
from thieves_protocol.messages.race import Options, Watch
from thieves_protocol.messages.windows import Duel

from ..client import Client
from ..json_mode.event_lines import pick
from ..json_mode.output import emit
from ..screens.base import Screen, Shell
from ..screens.events.projector import Projector
from ..screens.menu import destination
from ..screens.race.screen import RaceScreen
from ..screens.race_list import RaceList
from ..screens.windows.screen import WindowScreen
from .devices import ask_in
from .entering import check_me_in, me_option
from .group import thieves
from .linked import at_link
from .options import CommonOptions, Sharing, race_options, sharing_options
from .run import follow


@thieves.command()
@sharing_options
@race_options
def host(common: CommonOptions, options: Options, sharing: Sharing) -> None:
    """Open a race on my own machine, and show its invite."""
    if common.server:
        raise BadInput("`host` uses my local server; for another, use `thieves race --server`")

    async def enter(client: Client) -> None:
        await sharing.apply(client)
        await client.open_race(options)

    follow(common, common.own_client(), enter, opens=True)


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
    by_id = RACE_ID.fullmatch(word.lower()) or id_in(word, EVENT_PAGES)
    if ask:
        ask_in(common, common.client(None if by_id else word))
        if common.json:
            return
    if by_id:
        check_me_in(common, word, me)
        return

    async def enter(client: Client) -> None:
        opens = client.invitation.opens if client.invitation else ""
        if opens.endswith("watch"):
            raise BadInput("that invite is for watching and takes no seat: use `thieves watch` with it")
        await client.accept(me)
        if common.json and opens in ("server", "identity"):
            emit({"type": "welcome", "name": client.welcome.name, "role": client.welcome.role})

    follow(common, common.client(word, seat=True), enter)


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
    common, word = at_link(common, word, id_in(word, RACE_PAGES + EVENT_PAGES))
    race_id = word.lower() if RACE_ID.fullmatch(word.lower()) else ""
    client = common.client(
        word if word and not race_id else None,
        any_name=True,
        event=race_id if standings and race_id else None,
        watching=True,
    )

    async def enter(client: Client) -> None:
        if standings:
            await _follow_standings(client, race_id, word)
        elif race_id:
            await client.send(Watch(race=race_id))
        elif word and client.invitation and client.invitation.opens != "server":
            await client.send(Watch(parse_invite(word).code))
        elif common.json:
            races = await client.ask(ListRaces(), Races)
            emit({"type": "races", "races": list(map(_listed, races.races)), "more": races.more})
            await client.send(featured := FollowLists(["featured"]))
            # A new connection follows no list.
            client.listen(lambda reply: reply is None and client.state.link == "ok" and client.send(featured))

    def screen(shell: Shell) -> Screen:
        opens = client.invitation.opens if client.invitation else "server"
        if standings:
            return Projector(shell)
        if race_id:
            return RaceScreen(shell)
        return destination(shell, opens) if word and opens != "server" else RaceList(shell)

    follow(common, client, enter, screen=screen)


async def _follow_standings(client: Client, event: str, word: str) -> None:
    """Follow an event by its ID or its invite or, with neither, the newest that I may watch."""
    if client.invitation and client.invitation.opens != "server" and word and not event:
        await client.send(FollowEvent(code=parse_invite(word).code))
    elif event:
        await client.send(FollowEvent(event))
    elif events := (await client.ask(ListEvents(), Events)).events:
        await client.send(FollowEvent(events[0].event))
    else:
        raise BadInput("there is no event to show here: give its watch invite")


def _listed(listing: Listing) -> dict[str, object]:
    players = [pick(racer, "name home status") for racer in listing.players]
    return {"race": listing.race, "game": listing.game, "players": players, "watchers": listing.watchers}
