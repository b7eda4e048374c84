"""Whether this node can serve, as told to players and to /healthz."""

import asyncio

from thieves_protocol.messages.session import Pong

from ..eventlog.scheduler import Scheduler
from ..runtime.tasks import Tasks
from ..store.base import FORMAT_KEY, Damaged, NotOurs, Store, StoreFull, Unavailable, WentBack

_PROBE_SECONDS = 2


class Health:
    def __init__(self, store: Store, scheduler: Scheduler, tasks: Tasks) -> None:
        self._store = store
        self._scheduler = scheduler
        self._tasks = tasks

    def pong(self) -> Pong:
        trouble = self._scheduler.trouble
        return Pong(self._store.now(), bool(trouble), waiting_reason(trouble) if trouble else "")

    async def problem(self) -> str:
        """Empty if there is none."""
        trouble = self._scheduler.trouble
        if not trouble:
            try:
                async with asyncio.timeout(_PROBE_SECONDS):
                    await self._store.get([FORMAT_KEY])
            except (Unavailable, TimeoutError) as error:
                trouble = error if isinstance(error, Unavailable) else Unavailable()
        if isinstance(trouble, NotOurs):
            return "the store was emptied, or holds other data than this server's"
        if isinstance(trouble, Damaged):
            return "the store is damaged: the server's log says how to restore it"
        if trouble:
            return "the store cannot be used"
        if self._store.feed_trouble:
            return "other nodes cannot be heard"
        return ", ".join(f"the {name} has failed" for name in sorted(self._tasks.failed))


def waiting_reason(trouble: Unavailable) -> str:
    """The reason that players get. The error's own text names the store's address, so it is only logged."""
    if isinstance(trouble, Damaged):
        return "the server's store is damaged; nothing can be played until its host restores it"
    if isinstance(trouble, NotOurs):
        return "the server's store has lost its data; nothing can be played unless its host brings that back"
    if isinstance(trouble, WentBack):
        return "the server's store went back to an earlier state, so the last moves may be lost"
    if isinstance(trouble, StoreFull):
        return "the server's disk or memory is full; nothing is lost, and clocks stand still"
    return "the server is waiting for its store; nothing is lost, and clocks stand still"
