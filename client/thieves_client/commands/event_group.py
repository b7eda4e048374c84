"""`thieves event`, and what its commands share: reaching the event that an ID or an invite names."""

import contextlib
import functools
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

import click

from thieves_protocol.errors import BadInput
from thieves_protocol.invites import parse_invite
from thieves_protocol.links import EVENT_PAGES
from thieves_protocol.messages import events as m
from thieves_protocol.text import quoted

from ..client import Client
from ..json_mode.event_lines import event_line
from .group import thieves
from .options import Command, CommonOptions
from .target import Target, read_target

player_argument = click.argument("player", metavar="NAME")


@thieves.group()
def event() -> None:
    """Hold a tournament. In place of an event's ID, its organiser invite will do."""


def event_command(command: Command) -> click.Command:
    """Put a command under `thieves event`, with the event's ID as its first argument, `word`."""
    return event.command()(click.argument("word", metavar="ID")(command))


def connected_command(work: Callable[..., Awaitable[None]]) -> click.Command:
    """An `event_command` that runs `at_event`. It is given `common`, a client, the ID and its own options."""

    @functools.wraps(work)
    async def run(common: CommonOptions, word: str, **given: Any) -> None:
        async with at_event(common, word) as (client, id):
            await work(common, client, id, **given)

    return event_command(run)


@contextlib.asynccontextmanager
async def at_event(common: CommonOptions, word: str) -> AsyncIterator[tuple[Client, str]]:
    """A connected client, and the ID of the event that an ID, a link or an invite names."""
    target = read_target(word, EVENT_PAGES)
    async with client_for(common, target) as client:
        yield client, target.id or await follow_event(client, target)


def client_for(common: CommonOptions, target: Target) -> Client:
    if target.invite is not None and len(target.invite) < 20:
        raise BadInput(f"{quoted(target.invite)} is not an event's ID: `thieves event list` shows them")
    return common.client(target, event=target.id)


async def follow_event(client: Client, target: Target) -> str:
    """Returns its ID."""
    if target.invite is None:
        await client.send(m.FollowEvent(target.id))
    elif client.invitation and client.invitation.opens == "event-organise":
        await client.accept()
    else:
        await client.send(m.FollowEvent(code=parse_invite(target.invite).code))
    return (await client.until(lambda state: state.event)).event


async def view_of(client: Client, id: str) -> m.EventView:
    return (await client.ask(m.GetReport(id), m.Report)).view


def report_change(
    common: CommonOptions, before: m.EventView, after: m.EventView, otherwise: str = "That was so already."
) -> None:
    """Print the lines that have been added to the event's log."""
    known = before.log[-1].number if before.log else 0
    added = "; ".join(f"{line.by} {line.text}" for line in after.log if line.number > known)
    common.report(event_line(after), added or otherwise)
