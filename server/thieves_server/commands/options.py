"""Options that are environment variables too."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
import platformdirs

C = TypeVar("C", bound=Callable[..., object])

_REPLICAS = "thieves.redis_replicas"


def setting(flag: str, **details: Any) -> Callable[[C], C]:
    """`--public-url` is also THIEVES_PUBLIC_URL."""
    variable = "THIEVES_" + flag.removeprefix("--").replace("-", "_").upper()
    details.setdefault("show_default", not details.get("is_flag"))
    return click.option(flag, envvar=variable, show_envvar=True, **details)


def store_options(command: C) -> C:
    folder = setting(
        "--data",
        type=click.Path(path_type=Path),
        metavar="DIR",
        default=_usual_folder,
        show_default="`hosted` in your Thieves data folder",
        help="Where the server keeps its backups and, without --redis, its store.",
    )
    redis = setting(
        "--redis",
        metavar="URL",
        help="Use Redis instead: redis://[:password@]host:port/db, rediss://, or"
        " redis+sentinel://host:port,host:port/service/db",
    )
    replicas = setting(
        "--redis-replicas",
        type=click.IntRange(0, 100),
        metavar="N",
        show_default="1 with Sentinels, otherwise 0",
        expose_value=False,
        callback=lambda context, _, value: context.meta.update({_REPLICAS: value}),
        help="How many of Redis's replicas must have a write before it is acknowledged.",
    )
    return folder(redis(replicas(command)))


def redis_replicas() -> int | None:
    """The running command's `--redis-replicas`, which only the code that opens the store has a use for."""
    replicas: int | None = click.get_current_context().meta[_REPLICAS]
    return replicas


def _usual_folder() -> Path:
    home = os.environ.get("THIEVES_HOME")
    return (
        Path(home).expanduser() if home else platformdirs.user_data_path("thieves", appauthor=False)
    ) / "hosted"
