"""Child processes for work that would stall the event loop."""

import asyncio
import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor
from typing import TypeVar, TypeVarTuple
from weakref import WeakSet

from thieves_protocol.errors import Refusal, RefusalCode

T = TypeVar("T")
Args = TypeVarTuple("Args")


# Jobs with this owner go before all others.
URGENT = "urgent"
_EXECUTORS: WeakSet[Executor] = WeakSet()


class ProcessPool:
    """A queue of jobs for one child process, which starts on first use and has a lower priority.

    Addresses take turns, and so do the owners at each, so that whoever has many jobs waiting delays only
    their own. The server's own work counts as one address. `most_owners` bounds the addresses, and the
    owners at each.
    """

    def __init__(self, niceness: int, most_owners: int) -> None:
        self._niceness = niceness
        self._most_owners = most_owners
        # By address and owner. Whose turn is next comes first, and a job stays until it has run.
        self._jobs: dict[str, dict[str, deque[asyncio.Future[None]]]] = {}
        self._running: asyncio.Future[None] | None = None
        self._process: Executor | None = None

    async def run(self, owner: str, work: Callable[[*Args], T], *arguments: *Args) -> T:
        """For the server's own work. Raises Refusal."""
        return await self.run_for(URGENT if owner == URGENT else "", owner, work, *arguments)

    async def run_for(self, address: str, owner: str, work: Callable[[*Args], T], *arguments: *Args) -> T:
        """Raises Refusal with the code `busy` if too many others wait or the process has died."""
        if address in self._jobs:
            full = owner not in self._jobs[address] and len(self._jobs[address]) >= self._most_owners
        else:
            full = address not in ("", URGENT) and len(self._jobs) >= self._most_owners
        if full:
            raise Refusal(RefusalCode.BUSY, "the server has too much to work out: try again in a minute")
        ticket = asyncio.get_running_loop().create_future()
        self._jobs.setdefault(address, {}).setdefault(owner, deque()).append(ticket)
        self._start_next()
        try:
            await ticket
            return await self._execute(work, *arguments)
        finally:
            self._forget(address, owner, ticket)
            self._start_next()

    def _start_next(self) -> None:
        if self._jobs and self._running is None:
            owners = self._jobs.get(URGENT) or next(iter(self._jobs.values()))
            self._running = next(iter(owners.values()))[0]
            # A job that has been cancelled is about to start the next itself.
            if not self._running.cancelled():
                self._running.set_result(None)

    def _forget(self, address: str, owner: str, ticket: asyncio.Future[None]) -> None:
        """Its owner and its address go to the back."""
        owners = self._jobs.pop(address)
        tickets = owners.pop(owner)
        tickets.remove(ticket)
        if tickets:
            owners[owner] = tickets
        if owners:
            self._jobs[address] = owners
        if ticket is self._running:
            self._running = None

    async def _execute(self, work: Callable[[*Args], T], *arguments: *Args) -> T:
        if self._process is None:
            from concurrent.futures import ProcessPoolExecutor

            # It is spawned, because a fork would keep the server's sockets and its folder's lock open.
            context = multiprocessing.get_context("spawn")
            self._process = ProcessPoolExecutor(1, context, _set_up_child, (self._niceness,))
            _EXECUTORS.add(self._process)
        process = self._process
        try:
            return await asyncio.get_running_loop().run_in_executor(process, work, *arguments)
        except BrokenExecutor:
            if self._process is process:
                self._process = None
            raise Refusal(RefusalCode.BUSY, "the server's solver stopped: try again") from None


def stop_all() -> None:
    for child in multiprocessing.active_children():
        child.kill()
    # Python's own exit would race with their threads, which are closing pipes, and print a traceback.
    for executor in list(_EXECUTORS):
        executor.shutdown()


def cpu_budget(seconds: float) -> Callable[[], bool]:
    """An `out_of_time` for the solver, in this process's CPU time."""
    end = time.process_time() + seconds
    return lambda: time.process_time() >= end


def end_with_parent(by: signal.Signals) -> None:
    """A child process would otherwise outlive a server that was killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os.kill(os.getpid(), by)

    threading.Thread(target=watch, daemon=True).start()


def _set_up_child(niceness: int) -> None:
    os.nice(niceness)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with_parent(signal.SIGKILL)
