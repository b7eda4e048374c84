"""Keeping within a server's limit on messages a second, for callers that are faster than any person."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from thieves_protocol.errors import Refusal

from .client import Client

T = TypeVar("T")

_TOO_FAST_PAUSE = 0.5


async def patiently(client: Client, attempt: Callable[[], Awaitable[T]]) -> T:
    """Try again for as long as the server says only that it came too fast."""
    while True:
        try:
            return await attempt()
        except Refusal as refusal:
            if refusal.code != "too-fast" or refusal is client.error:
                raise
        await asyncio.sleep(_TOO_FAST_PAUSE)
