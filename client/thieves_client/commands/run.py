"""The ways in which a command runs: on a screen, in JSON lines, or as one request."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

import click

from thieves_protocol.errors import Refusal, ThievesError
from thieves_protocol.messages.base import Request
from thieves_protocol.text import plain

from ..client import Client, R
from ..json_mode.commands import run_json
from ..screens.base import Screen, Shell
from ..screens.loading import Loading
from ..screens.menu import destination
from ..screens.words import port_advice
from .options import CommonOptions

if TYPE_CHECKING:
    from ..terminal.app import App

T = TypeVar("T")

# What the command line adds to a server's sentence, by the refusal's remedy or else by its code.
ADVICE = {
    "is-that-you": " Give --me if so, or --not-me",
    "choose-name": ": choose another with --name or, if it is yours, give `thieves join` --ask",
    "ask-in": " with `thieves join` and --ask",
    "name-server": ", and give its --server",
    "give-start": ": give --start",
    "play-live": ": leave out --window and --deal",
    "add-member": " with `thieves club add`",
    "reset-name": " with `thieves club reset`",
    "ban": ": `thieves admin ban` bans anyone",
    "host-reset": ", with `thieves-server reset`",
    "host-rotate": ", with `thieves-server invites --rotate organiser`",
}


def show(common: CommonOptions, client: Client, first: Callable[["App"], Screen]) -> None:
    """Take over the terminal until `first(app)` closes. The client connects at the first request.

    The terminal is checked before that, so no seat is taken for someone who cannot play.
    """
    # These are imported here so that --json works where Python has no curses.
    try:
        from ..terminal.app import App
        from ..terminal.display import Display
    except ImportError:
        raise ThievesError("this Python has no curses: on Windows, run Thieves in WSL") from None
    display = Display(common.settings)
    app = App(display, common.settings, client, asks_name=common.name is None)
    with display:
        status = asyncio.run(app.run(first))
    for line in app.exit_lines:
        click.echo(plain(line))
    raise click.exceptions.Exit(status)


def show_after(
    common: CommonOptions,
    client: Client,
    work: Callable[[Client], Awaitable[T]],
    screen: Callable[[Shell, T], Screen],
) -> None:
    """`show`, once `work` is done. If that fails, the program ends with its reason."""
    show(common, client, lambda app: Loading(app, partial(app.with_client, work), partial(screen, app)))


def fetch(client: Client, work: Callable[[Client], Awaitable[T]]) -> T:
    """Connect, do one thing without a screen, and hang up."""

    async def run() -> T:
        async with client:
            return await work(client)

    return asyncio.run(run())


def ask(client: Client, request: Request, kind: type[R]) -> R:
    """`fetch` the answer to one request."""
    return fetch(client, lambda client: client.ask(request, kind))


def follow(
    common: CommonOptions,
    client: Client,
    enter: Callable[[Client], Awaitable[object]],
    opens: bool = False,
    screen: Callable[[Shell], Screen] | None = None,
) -> None:
    """Connect, enter a race, a queue or an event, and stay with it. `screen` overrides the invite's own."""

    async def share_and_enter(client: Client) -> None:
        await common.share(client)
        await enter(client)

    async def in_json(client: Client) -> None:
        client.is_that_me = _refuse_to_guess
        await run_json(client, share_and_enter, opens)

    def next_screen(shell: Shell, _: None) -> Screen:
        invitation = client.invitation
        if client.public_port:
            shell.tell(port_advice(client.public_port))
        return screen(shell) if screen else destination(shell, invitation.opens if invitation else None)

    if common.json:
        fetch(client, in_json)
    else:
        show_after(common, client, share_and_enter, next_screen)


async def _refuse_to_guess(question: Refusal) -> bool:
    raise question
