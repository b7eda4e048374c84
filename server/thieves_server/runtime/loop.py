"""The event loop that a server runs on."""

import asyncio
import os
from collections.abc import Coroutine


def run(main: Coroutine[object, None, None]) -> None:
    """On uvloop, which makes a move cheaper, wherever pyproject.toml installs it.

    Unlike asyncio's own, its transports raise RuntimeError if they are written to once closed.
    """
    try:
        import uvloop
    except ImportError:
        asyncio.run(main)
    else:
        _fill_standard_files()
        uvloop.run(main)


def _fill_standard_files() -> None:
    """If standard input, output or error is closed, uvloop takes its number, and aborts on closing that."""
    while (number := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(number, True)
    os.close(number)
