"""Running screens from a command."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

import click

from thieves_protocol.errors import ThievesError
from thieves_protocol.text import plain

from ..client import Client
from ..screens.arrival import Arrival, Arrive
from ..screens.base import Failed, Screen, Shell
from .options import Who

if TYPE_CHECKING:
    from ..terminal.app import App

T = TypeVar("T")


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


def show_after(
    who: Who, client: Client, work: Callable[[Client], Awaitable[T]], screen: Callable[[Shell, T], Screen]
) -> None:
    """`show`, once `work` is done. If that fails, the program ends with its reason."""

    def first(app: "App") -> Screen:
        def start(arrive: Arrive, failed: Failed) -> None:
            app.errand(work, lambda outcome: arrive(screen(app, outcome)), failed)

        return Arrival(app, start)

    show(who, client, first)


def fetch(client: Client, work: Callable[[Client], Awaitable[T]]) -> T:
    """Connect, do one thing without a screen, and hang up."""

    async def run() -> T:
        async with client:
            return await work(client)

    return asyncio.run(run())
