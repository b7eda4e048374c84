"""The `thieves` command."""

import click

from thieves_protocol.commands import run_command

from .commands import (
    club,
    devices,
    event_invites,
    event_results,
    menu,
    organising,
    planning,
    profiles,
    racing,
    replay,
    seasons,
    solo,
    windows,
)


class _MenuByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        bare = not args or (args[0].startswith("-") and args[0] not in ("-h", "--help", "--version"))
        return super().parse_args(ctx, ["menu", *args] if bare else args)


@click.group(cls=_MenuByDefault, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="thieves")
def thieves() -> None:
    """Head-to-head Forty Thieves solitaire. With no command, shows the menu."""


for module in (
    menu,
    racing,
    windows,
    solo,
    replay,
    profiles,
    devices,
    organising,
    event_invites,
    event_results,
    planning,
    seasons,
    club,
):
    for command in module.COMMANDS:
        thieves.add_command(command)


def main() -> None:
    run_command(thieves, "thieves")
