"""Servers to measure, and the measures."""

import contextlib
import os
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import psutil

from tests.support.servers import REDIS, Process, Redis, Server

# Every player comes from one address, and some play as fast as they are answered.
_UNLIMITED = ("--max-per-address", "100000", "--max-connections", "100000", "--max-rate", "100000")


@contextlib.contextmanager
def node(
    *flags: str, embedded: bool = False, source: Path | None = None
) -> Iterator[tuple[Server, Redis | None]]:
    """A real node on a fresh store: a Redis with `appendfsync always`, or the embedded one.

    It runs the code in `source`, if that is given: another release's tree, with this one's libraries.
    """
    if not (embedded or REDIS):
        raise SystemExit("The benchmark needs redis-server: `apt install redis-server`.")
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        redis = None if embedded else stack.enter_context(Redis(Path(folder, "redis")))
        paths = [str(source / part) for part in ("server", "protocol", "client")] if source else []
        server = Server(
            Path(folder, "server"),
            *(*_UNLIMITED, "--log-level", "warning", *flags),
            redis=redis,
            env={"PYTHONPATH": os.pathsep.join(paths)} if source else None,
            command=[sys.executable, "-P", "-m", "thieves_server"],
        )
        yield stack.enter_context(server), redis


def cpu_seconds(process: Process | None) -> float:
    """User and system time, of all its threads."""
    return sum(psutil.Process(process.process.pid).cpu_times()[:2]) if process else 0.0


def resident_kib(process: Process) -> float:
    return psutil.Process(process.process.pid).memory_info().rss / 1024


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(int(len(values) * share), len(values) - 1)]


def p99_ms(seconds: Sequence[float]) -> float:
    return round(percentile(seconds, 0.99) * 1000, 1)


@contextlib.contextmanager
def stage(title: str) -> Iterator[dict[str, float]]:
    """Prints the figures that are put in the dict."""
    figures: dict[str, float] = {}
    began = time.monotonic()
    yield figures
    print(f"{title} ({time.monotonic() - began:.0f} s)")
    for name, value in figures.items():
        print(f"  {name:36}{value:>12,}", flush=True)
