"""Reading standard input under asyncio."""

import asyncio
import os
import sys
from collections.abc import Callable

from .decoder import Decoder, Input

_ESCAPE_SECONDS = 0.025
_SEQUENCE_SECONDS = 0.5


class Keyboard:
    """Calls `typed` with whatever has arrived, and `hung_up` when the terminal is gone."""

    def __init__(self, typed: Callable[[list[Input]], None], hung_up: Callable[[], None]) -> None:
        self._typed = typed
        self._hung_up = hung_up
        self._decoder = Decoder()
        self._loop = asyncio.get_running_loop()
        self._patience: asyncio.TimerHandle | None = None
        self._loop.add_reader(sys.stdin.fileno(), self._read)

    def close(self) -> None:
        self._loop.remove_reader(sys.stdin.fileno())
        if self._patience:
            self._patience.cancel()

    def _read(self) -> None:
        try:
            data = os.read(sys.stdin.fileno(), 4096)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if not data:
            self.close()
            self._hung_up()
            return
        if self._patience:
            self._patience.cancel()
        inputs = self._decoder.feed(data)
        if self._decoder.waiting:
            seconds = _ESCAPE_SECONDS if self._decoder.may_be_escape else _SEQUENCE_SECONDS
            self._patience = self._loop.call_later(seconds, lambda: self._typed(self._decoder.give_up()))
        self._typed(inputs)
