"""Looking for damage that play has yet to meet, and telling the host once what to do about any loss."""

import asyncio

from ..runtime import logging
from ..runtime.clock import Clock
from ..store import key_of
from ..store.base import Damaged, NotOurs, Store
from .data_folder import DataFolder

# A check of the store reads all of it, so the rest after one is this many times as long as it took.
_REST_FOR_A_CHECK = 200


class LossWatch:
    def __init__(self, store: Store, clock: Clock, folder: DataFolder) -> None:
        self._store, self._clock, self._folder = store, clock, folder
        self._next_check = 0.0
        self._told = False

    async def look(self) -> None:
        try:
            await self._store.get([key_of.SERVER_KEY])
            if (began := self._clock.monotonic()) >= self._next_check:
                await self._store.check()
                self._next_check = began + (self._clock.monotonic() - began) * _REST_FOR_A_CHECK
            self._told = False
        except (Damaged, NotOurs) as loss:
            if not self._told:
                self._told = True
                advice = await asyncio.to_thread(self._folder.advice)
                first = "Stop this server. " if isinstance(loss, Damaged) else ""
                logging.warn("the store has lost data", reason=str(loss), advice=first + advice)
