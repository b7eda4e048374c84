"""Running screens from a command."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from thieves_protocol.errors import ThievesError
from thieves_protocol.text import plain

from ..client import Client
from ..screens.base import Screen
from .options import Who

if TYPE_CHECKING:
    from ..terminal.app import App


def show(who: Who, client: Client, first: Callable[["App"], Screen]) -> None:
    """Take over the terminal until `first(app)` closes. The client connects at the first request.

    The terminal is checked before that, so no seat is taken for someone who cannot play.
    """
    # Imported here, so that --json works where Python has no curses.
    try:
        from ..terminal.app import App
        from ..terminal.display import Display
    except ImportError:
        raise ThievesError("this Python has no curses: use WSL on Windows, or --json for scripts") from None
    display = Display(who.settings)
    app = App(display, who.settings, client, asks_name=not who.named)
    with display:
        status = asyncio.run(app.run(first))
    for line in app.parting:
        click.echo(plain(line))
    raise click.exceptions.Exit(status)
