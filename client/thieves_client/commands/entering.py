"""Checking in to an event with no invite, and saying whether a listed name is mine."""

import time

import click

from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.links import EVENT_PAGES
from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.evenings import EnterEvent
from thieves_protocol.messages.events import Events, ListEvents
from thieves_protocol.text import quoted

from ..client import Client
from ..model.event_lists import next_for_me
from ..screens.events.screen import EventScreen
from .options import CommonOptions
from .run import follow
from .target import Target, read_target

me_option = click.option(
    "--me/--not-me", default=None, help="Whether a name like mine on an event's list is mine. [default: ask]"
)


def check_me_in(common: CommonOptions, word: str, me: bool | None) -> None:
    """Enter the event with this ID, or the next that is open to me, and stay with it."""
    target = read_target(word, EVENT_PAGES) if word.strip() else Target()
    if target.invite:
        raise BadInput(f"{quoted(word)} is not an event's ID: use an invite with `thieves join`")

    async def enter(client: Client) -> None:
        await client.ask(EnterEvent(target.id or await _next_event(client), me), Reply)

    follow(common, common.client(target, event=target.id), enter, screen=EventScreen)


async def _next_event(client: Client) -> str:
    if found := next_for_me((await client.ask(ListEvents(), Events)).events, time.time()):
        return found.event
    advice = "give your club's invite as --server" if client.is_local else "ask the organiser for an invite"
    raise Refusal(RefusalCode.UNKNOWN, f"no event is open to {client.welcome.name} here: {advice}")
