"""Looking for damage that play has yet to meet, and telling the host once what to do about any loss."""

import asyncio
from dataclasses import dataclass

from ..runtime import logging
from ..runtime.clock import Clock
from ..store import key_of
from ..store.base import Damaged, NotOurs
from .data_folder import DataFolder

# A check of the store reads all of it, so the rest after one is this many times as long as it took.
_REST_FOR_A_CHECK = 200


@dataclass
class LossWatch:
    folder: DataFolder
    clock: Clock
    _next_check: float = 0
    _told: bool = False

    async def look(self) -> None:
        try:
            await self.folder.store.get([key_of.SERVER_KEY])
            if (began := self.clock.monotonic()) >= self._next_check:
                await self.folder.store.check()
                self._next_check = began + (self.clock.monotonic() - began) * _REST_FOR_A_CHECK
            self._told = False
        except (Damaged, NotOurs) as loss:
            if not self._told:
                self._told = True
                advice = await asyncio.to_thread(self.folder.advice)
                first = "Stop this server. " if isinstance(loss, Damaged) else ""
                logging.warn("the store has lost data", reason=str(loss), advice=first + advice)
