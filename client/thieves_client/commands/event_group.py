"""`thieves event`, and what its commands share: reaching the event that an ID or an invite names."""

import functools
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar

import click

from thieves_protocol.errors import BadInput
from thieves_protocol.invites import RACE_ID, parse_invite
from thieves_protocol.links import EVENT_PAGES, id_in
from thieves_protocol.messages import events as m
from thieves_protocol.text import quoted

from ..client import Client
from ..json_mode.event_lines import event_line
from .group import thieves
from .linked import at_link
from .options import Command, CommonOptions
from .run import fetch

T = TypeVar("T")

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
    def run(common: CommonOptions, word: str, **given: Any) -> None:
        at_event(common, word, partial(work, common, **given))

    return event_command(run)


def at_event(common: CommonOptions, word: str, work: Callable[[Client, str], Awaitable[T]]) -> T:
    """Do one thing with the event that an ID or an invite names. `work` is given its ID."""
    client = client_for(common, word)

    async def run(client: Client) -> T:
        return await work(client, await reach(client, word))

    return fetch(client, run)


def client_for(common: CommonOptions, word: str) -> Client:
    common, word = at_link(common, word, id_in(word, EVENT_PAGES))
    if RACE_ID.fullmatch(word.strip().lower()):
        return common.client(event=word.strip().lower())
    if len(word) < 20:
        raise BadInput(f"{quoted(word)} is not an event's ID: `thieves event list` shows them")
    return common.client(word, event="")


async def reach(client: Client, word: str) -> str:
    if linked := id_in(word, EVENT_PAGES):
        return linked[1]
    if RACE_ID.fullmatch(word.strip().lower()):
        return word
    if client.invitation and client.invitation.opens == "event-organise":
        await client.accept()
    else:
        await client.send(m.FollowEvent(code=parse_invite(word).code))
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
