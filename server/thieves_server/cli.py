"""`thieves-server`."""

import click

from thieves_protocol.commands import run_command

from .commands import admin, backups, records, run


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="thieves")
def thieves_server() -> None:
    """The Thieves server, and tools for its data and for game records."""


for command in (*run.COMMANDS, *admin.COMMANDS, *backups.COMMANDS, *records.COMMANDS):
    thieves_server.add_command(command)


def main() -> None:
    run_command(thieves_server, "thieves-server")
