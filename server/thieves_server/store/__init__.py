"""Where everything is kept: one small interface, with Redis and SQLite behind it."""

from pathlib import Path

from thieves_protocol.errors import BadInput

from ..runtime.clock import SYSTEM_CLOCK, Clock
from .base import Store


def make_store(
    data: Path,
    redis_url: str | None,
    serving: bool = True,
    clock: Clock = SYSTEM_CLOCK,
    replicas: int | None = None,
) -> Store:
    """`serving` is false for a command that works beside a running server."""
    # Imported late: a local server should not wait for a Redis library that it will never use.
    if redis_url:
        from .redis import RedisStore

        return RedisStore(redis_url, serving, clock, replicas)
    if replicas:
        raise BadInput("--redis-replicas needs --redis")
    from .sqlite import SqliteStore

    return SqliteStore(data, serving, clock)
