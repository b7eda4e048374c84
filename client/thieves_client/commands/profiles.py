"""`history`, `stats`, `profile` and `leaderboard`."""

import click

from thieves_protocol.messages.lobby import GetLeaderboard, GetProfile, Leaderboard, Profile

from ..json_mode.lines import emit, pick
from ..screens.profile import LeaderboardScreen, Page, ProfileScreen
from .group import thieves
from .options import CommonOptions
from .run import ask, show


def _add_profile_command(name: str, help: str, page: Page, fields: str) -> None:
    """`page` is where its screen opens, and `fields` are what --json prints."""

    @thieves.command(name, help=help)
    @click.argument("player", required=False, default="")
    def command(common: CommonOptions, player: str) -> None:
        if common.json:
            found = ask(common.client(), GetProfile(player), Profile)
            emit({"type": "profile"} | pick(found, f"name {fields}"))
        else:
            show(common, common.client(), lambda app: ProfileScreen(app, page, player))


_add_profile_command("history", "List finished games, and open their replays.", "history", "history")
_add_profile_command(
    "stats", "Show totals for each game, in races and in practice.", "statistics", "tallies own_clock"
)
_add_profile_command(
    "profile",
    "Show a player's ratings, history and head-to-head record.",
    "ratings",
    "ratings tallies rivals history own_clock progress par",
)


@thieves.command()
@click.option("--game", default="forty-thieves", show_default=True)
def leaderboard(common: CommonOptions, game: str) -> None:
    """Show the best ratings on a server."""
    client = common.client(any_name=True)
    if common.json:
        emit({"type": "leaderboard"} | pick(ask(client, GetLeaderboard(game), Leaderboard), "game ratings"))
    else:
        show(common, client, lambda app: LeaderboardScreen(app, game))
