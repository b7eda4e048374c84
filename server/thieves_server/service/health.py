"""Whether this node can serve, as told to players and to /healthz."""

import asyncio
from dataclasses import dataclass

from thieves_protocol.messages.session import Pong

from ..eventlog.scheduler import Scheduler
from ..runtime.tasks import Tasks
from ..store.base import FORMAT_KEY, Damaged, NotOurs, Store, StoreFull, Unavailable, WentBack

_PROBE_SECONDS = 2
_PROBLEMS = {
    NotOurs: "the store was emptied, or holds other data than this server's",
    Damaged: "the store is damaged: the server's log says how to restore it",
}
_REASONS = {
    Damaged: "the server's store is damaged; nothing can be played until its host restores it",
    NotOurs: "the server's store has lost its data; nothing can be played unless its host brings that back",
    WentBack: "the server's store went back to an earlier state, so the last moves may be lost",
    StoreFull: "the server's disk or memory is full; nothing is lost, and clocks stand still",
    Unavailable: "the server is waiting for its store; nothing is lost, and clocks stand still",
}


@dataclass
class Health:
    store: Store
    scheduler: Scheduler
    tasks: Tasks

    def pong(self) -> Pong:
        trouble = self.scheduler.trouble
        return Pong(self.store.now(), bool(trouble), waiting_reason(trouble) if trouble else "")

    async def problem(self) -> str:
        """Empty if there is none."""
        trouble = self.scheduler.trouble
        if not trouble:
            try:
                async with asyncio.timeout(_PROBE_SECONDS):
                    await self.store.get([FORMAT_KEY])
            except (Unavailable, TimeoutError) as error:
                trouble = error if isinstance(error, Unavailable) else Unavailable()
        if trouble:
            return _PROBLEMS.get(type(trouble), "the store cannot be used")
        if self.store.feed_trouble:
            return "other nodes cannot be heard"
        return ", ".join(f"the {name} has failed" for name in sorted(self.tasks.failed))


def waiting_reason(trouble: Unavailable) -> str:
    """The reason that players get. The error's own text names the store's address, so it is only logged."""
    return _REASONS.get(type(trouble), _REASONS[Unavailable])
