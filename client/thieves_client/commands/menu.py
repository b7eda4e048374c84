"""`menu` and `settings`."""

import click

from thieves_protocol.errors import BadInput
from thieves_protocol.folders import config_folder
from thieves_protocol.text import plain

from ..config.settings import FILE_NAME, spell_settings
from ..screens.menu import Menu
from .group import thieves
from .options import CommonOptions, load_settings
from .run import show


@thieves.command()
def menu(common: CommonOptions) -> None:
    """Show the menu, as `thieves` alone does."""
    if common.json:
        raise BadInput("the menu has no --json: use host, race, join, quick, watch, challenge, daily or solo")
    show(common, common.client(ask=True), Menu)


@thieves.command(cls=click.Command)
def settings() -> None:
    """Check my settings file, and print the settings in force."""
    text = spell_settings(load_settings())
    click.echo(f"# {plain(str(config_folder() / FILE_NAME))}\n{text}")
