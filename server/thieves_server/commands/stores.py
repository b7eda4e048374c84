"""Opening a server's store for the length of one command."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

from thieves_protocol.errors import ThievesError

from ..store import make_store, stored
from ..store.base import Store
from .options import redis_replicas

T = TypeVar("T")


def with_store(
    data: Path,
    redis: str | None,
    work: Callable[[Store], Awaitable[T]],
    may_create: bool = False,
    alone: bool = False,
    as_it_is: bool = False,
) -> T:
    """Data of an older format is upgraded first, unless the work takes it `as_it_is`."""
    from ..app.opening import upgrade
    from ..store.sqlite import FILE_NAME

    if not (redis or may_create or (data / FILE_NAME).exists()):
        raise ThievesError(f"{data} holds no server's data: give the server's --data or --redis")

    async def run() -> T:
        store = make_store(data, redis, serving=alone, replicas=redis_replicas())
        try:
            await store.open()
            # Without this, a mistyped database number would replace a good backup with an empty one.
            if not may_create and await store.get([stored.SERVER_KEY]) == [None]:
                raise ThievesError("that store holds no server's data: give the server's --data or --redis")
            if not as_it_is:
                await upgrade(store)
            return await work(store)
        finally:
            await store.close()

    return asyncio.run(run())
