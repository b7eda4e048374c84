"""Options that are environment variables too."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from thieves_protocol.folders import data_folder

from ..runtime.config import Config

C = TypeVar("C", bound=Callable[..., object])
T = TypeVar("T")


def setting(flag: str, **details: Any) -> Callable[[C], C]:
    """`--public-url` is also THIEVES_PUBLIC_URL."""
    variable = "THIEVES_" + flag.removeprefix("--").replace("-", "_").upper()
    details.setdefault("show_default", not details.get("is_flag"))
    return click.option(flag, envvar=variable, show_envvar=True, **details)


def store_options(command: Callable[..., T]) -> Callable[..., T]:
    """Passes them to the command as `config`."""

    @setting(
        "--data",
        type=click.Path(path_type=Path),
        metavar="DIR",
        default=lambda: data_folder() / "hosted",
        show_default="`hosted` in your Thieves data folder",
        help="Where the server keeps its backups and, without --redis, its store.",
    )
    @setting(
        "--redis",
        metavar="URL",
        help="Use Redis instead: redis://[:password@]host:port/db, rediss://, or"
        " redis+sentinel://host:port,host:port/service/db",
    )
    @setting(
        "--redis-replicas",
        type=click.IntRange(0, 100),
        metavar="N",
        show_default="1 with Sentinels, otherwise 0",
        help="How many of Redis's replicas must have a write before it is acknowledged.",
    )
    @functools.wraps(command)
    def gather(data: Path, redis: str | None, redis_replicas: int | None, **rest: Any) -> T:
        return command(config=Config(data=data, redis=redis, redis_replicas=redis_replicas), **rest)

    return gather
