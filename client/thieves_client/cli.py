"""The `thieves` command."""

import click

from thieves_protocol.commands import run_command

from .commands import racing


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="thieves")
def thieves() -> None:
    """Head-to-head Forty Thieves solitaire."""


for command in racing.COMMANDS:
    thieves.add_command(command)


def main() -> None:
    run_command(thieves, "thieves")
