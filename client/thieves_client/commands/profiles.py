"""`history`, `stats`, `profile` and `leaderboard`."""

from typing import Any

import click
import msgspec

from thieves_protocol.messages.lobby import GetLeaderboard, GetProfile, Leaderboard, Profile

from ..json_mode.output import emit
from ..screens.profile import LeaderboardScreen, Page, ProfileScreen
from .group import thieves
from .options import CommonOptions
from .run import ask, show


@thieves.command()
@click.argument("player", required=False, default="")
def history(common: CommonOptions, player: str) -> None:
    """List finished games, and open their replays."""
    _show_profile(common, player, "history", ["history"])


@thieves.command()
@click.argument("player", required=False, default="")
def stats(common: CommonOptions, player: str) -> None:
    """Show totals for each game, in races and in practice."""
    _show_profile(common, player, "statistics", ["tallies", "own_clock"])


@thieves.command()
@click.argument("player", required=False, default="")
def profile(common: CommonOptions, player: str) -> None:
    """Show a player's ratings, history and head-to-head record."""
    _show_profile(
        common, player, "ratings", ["ratings", "tallies", "rivals", "history", "own_clock", "progress", "par"]
    )


@thieves.command()
@click.option("--game", default="forty-thieves", show_default=True)
def leaderboard(common: CommonOptions, game: str) -> None:
    """Show the best ratings on a server."""
    if not common.json:
        show(common, common.client(any_name=True), lambda app: LeaderboardScreen(app, game))
        return
    leaders = ask(common.client(any_name=True), GetLeaderboard(game), Leaderboard)
    emit({"type": "leaderboard", "game": leaders.game, "ratings": _in_full(leaders.ratings)})


def _show_profile(common: CommonOptions, player: str, page: Page, fields: list[str]) -> None:
    if not common.json:
        show(common, common.client(), lambda app: ProfileScreen(app, page, player))
        return
    found = ask(common.client(), GetProfile(player), Profile)
    emit({"type": "profile", "name": found.name} | {name: _in_full(getattr(found, name)) for name in fields})


def _in_full(value: Any) -> object:
    """The wire leaves out a field at its default; a script should not have to know them."""
    if isinstance(value, msgspec.Struct):
        return {name: _in_full(field) for name, field in msgspec.structs.asdict(value).items()}
    return [_in_full(item) for item in value] if isinstance(value, list) else value
