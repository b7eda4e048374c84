"""`solo`."""

import secrets
import time

import click
from msgspec.structs import replace

from thieves_protocol.errors import BadInput
from thieves_protocol.messages.lobby import Games, ListGames, ListRaces, Races
from thieves_protocol.messages.race import Options, Resume
from thieves_protocol.shuffle import parse_deal_number
from thieves_protocol.text import loose_key, name_key, plain, quoted

from ..client import Client
from ..screens.base import Screen, Shell
from ..screens.race.practice import daily_deal, ghost_race, numbered, unfinished
from ..screens.race.screen import RaceScreen
from .group import thieves
from .options import CommonOptions, take_back_option, waste_option, winnable_option
from .replay import find_records
from .run import fetch, follow


@thieves.command()
@click.option("--game", default="forty-thieves", show_default=True)
@click.option("--deal", metavar="N", help="A numbered deal, as in PySolFC.")
@click.option("--daily", is_flag=True, help="Today's deal, the same for everyone.")
@winnable_option
@take_back_option
@waste_option
@click.option("--new", is_flag=True, help="Deal afresh, even if I have a game to resume.")
@click.option("--ghost", metavar="FILE-or-ID", help="Race a recorded game on its own deal.")
@click.option("--ghost-of", metavar="NAME", help="Whose game, in a replay of several. [default: the best]")
def solo(
    common: CommonOptions,
    game: str,
    deal: str | None,
    daily: bool,
    winnable: bool | None,
    take_back: bool,
    waste: str | None,
    new: bool,
    ghost: str | None,
    ghost_of: str | None,
) -> None:
    """Practise alone, or resume my unfinished game."""
    if (deal is not None) + daily + bool(winnable) > 1:
        raise BadInput("choose one of --deal, --daily and --winnable")
    if ghost is not None:
        if deal is not None or daily or winnable or take_back or waste == "top":
            raise BadInput("--ghost takes its deal and its rules from the record")
        _race_a_ghost(common, ghost, ghost_of)
        return
    if ghost_of:
        raise BadInput("--ghost-of needs --ghost, with a replay")
    if daily:
        deal = daily_deal(time.time())
    options = Options(
        game=game,
        players=1,
        deal="" if deal is None else str(parse_deal_number(deal)),
        winnable=bool(winnable),
        take_back=take_back,
        waste="top" if waste == "top" else "all",
    )
    resumed = False

    async def enter(client: Client) -> None:
        nonlocal resumed
        mine = [] if new else (await client.ask(ListRaces(mine=True), Races)).races
        if old := unfinished(mine, options):
            resumed = True
            await client.send(Resume(old.race))
        elif winnable is None and await _has_solver(client, game):
            await client.open_race(replace(options, prefer_winnable=True))
        else:
            await client.open_race(numbered(options, secrets.token_bytes(8)))

    def screen(shell: Shell) -> Screen:
        if resumed:
            shell.tell(
                f"Your game is as you left it. {shell.settings.keys.shown('new_deal')} deals a new one."
            )
        return RaceScreen(shell)

    follow(common, common.own_client(), enter, screen=screen)


async def _has_solver(client: Client, typed: str) -> bool:
    games, key = (await client.ask(ListGames(), Games)).games, loose_key(typed.replace("&", "and"))
    return any(game.solver and loose_key(game.name) == key for game in games)


def _race_a_ghost(common: CommonOptions, source: str, player: str | None) -> None:
    finder, saved, load = find_records(common, source)
    records = saved or fetch(finder, load)
    chosen = [it for it in records if player is None or name_key(it.player) == name_key(player)]
    if not chosen:
        names = ", ".join(it.player for it in records[:8] if it.player) or "no names"
        raise BadInput(f"that replay has no game by {quoted(player or '')}: it has {plain(names)}")
    request = ghost_race(chosen[0], secrets.token_bytes(16))
    follow(common, common.own_client(), lambda client: client.send(request), screen=RaceScreen)
