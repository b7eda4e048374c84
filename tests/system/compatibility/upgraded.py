"""Comparing stores that were upgraded apart."""

from thieves_server.domain.event.facts import Woken
from thieves_server.eventlog.kinds import EVENT
from thieves_server.store.base import CLOCK_KEY


async def content_of(store):
    """Everything but the clock. Each try at an upgrade wakes an event anew, so wakings are not counted."""
    content = {}
    async for kind, key, values in store.snapshot():
        wakings = [it for it in values if key.startswith("event:") and EVENT.decode(it)[2] == Woken()]
        if key != CLOCK_KEY:
            content[key] = kind, [it for it in values if it not in wakings], bool(wakings)
    return content
