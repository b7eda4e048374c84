"""`challenge` and `daily`: playing on my own clock."""

import secrets
from functools import partial

import click

from thieves_protocol.commands import Time
from thieves_protocol.messages.race import Options
from thieves_protocol.messages.windows import MOST_CHALLENGED, Daily, OpenChallenge
from thieves_protocol.times import DAY

from ..model.zone import my_utc_offset
from ..screens.windows.screen import WindowScreen
from .group import thieves
from .options import CommonOptions, race_options, sharing_options
from .run import follow


@thieves.command()
@click.option("--within", type=Time(DAY), default="7d", show_default=True, help="How long it stays open.")
@click.option("--to", metavar="NAME", default="", help="Someone on the server, who needs no link.")
@sharing_options
@partial(race_options, players=f"Places, mine included: 2 to {MOST_CHALLENGED + 1}. [default: 2]")
def challenge(common: CommonOptions, options: Options, within: int, to: str) -> None:
    """Open a secret deal that my friends and I each play when we choose."""
    common.check_ends_tonight("a challenge")
    request = OpenChallenge(options, within, secrets.token_bytes(16), to)
    follow(common, common.client(), lambda client: client.send(request), opens=True, screen=WindowScreen)


@thieves.command()
@click.option("--game", default="forty-thieves", show_default=True, help="One that has a solver.")
@click.option("--day", metavar="DATE", default="", help="An earlier day, such as 2031-04-25.")
def daily(common: CommonOptions, game: str, day: str) -> None:
    """Play today's daily race: one secret, winnable deal for everyone on a server."""
    request = Daily(game, day, my_utc_offset())
    follow(common, common.client(), lambda client: client.send(request), screen=WindowScreen)
