"""Whether this node can serve, as told to players and to /healthz."""

import asyncio

from thieves_protocol.messages.session import Pong

from ..eventlog.scheduler import Scheduler
from ..runtime.tasks import Tasks
from ..store.base import FORMAT_KEY, Store, StoreFull, Unavailable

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
        try:
            async with asyncio.timeout(_PROBE_SECONDS):
                if not self._scheduler.trouble and await self._store.get([FORMAT_KEY]):
                    return ", ".join(f"the {name} has failed" for name in sorted(self._tasks.failed))
        except (Unavailable, TimeoutError):
            pass
        return "the store cannot be used"


def waiting_reason(trouble: Unavailable) -> str:
    """The reason that players get. The error's own text names the store's address, so it is only logged."""
    if isinstance(trouble, StoreFull):
        return "the server's disk or memory is full; nothing is lost, and clocks stand still"
    return "the server is waiting for its store; nothing is lost, and clocks stand still"
