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

from thieves_protocol.errors import Refusal, RefusalCode

T = TypeVar("T")
Args = TypeVarTuple("Args")


# Jobs with this owner go before all others.
URGENT = "urgent"


class ProcessPool:
    """A queue of jobs for one child process, which starts on first use and has a lower priority.

    Owners take turns, so that whoever has many jobs waiting delays only their own.
    """

    def __init__(self, niceness: int, most_owners: int) -> None:
        self._niceness = niceness
        self._most_owners = most_owners
        self._waiting: dict[str, deque[asyncio.Future[None]]] = {}  # whose turn is next comes first
        self._busy = False
        self._process: Executor | None = None

    async def run(self, owner: str, work: Callable[[*Args], T], *arguments: *Args) -> T:
        """Raises Refusal with the code `busy` if too many owners wait or the process has died."""
        if len(self._waiting) >= self._most_owners and owner not in (*self._waiting, URGENT):
            raise Refusal(RefusalCode.BUSY, "the server has too much to work out: try again in a minute")
        turn = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(owner, deque()).append(turn)
        self._pass_turn()
        try:
            await turn
            return await self._execute(work, *arguments)
        finally:
            if not turn.cancelled():
                self._busy = False
                self._pass_turn()

    def _pass_turn(self) -> None:
        while self._waiting and not self._busy:
            owner = URGENT if URGENT in self._waiting else next(iter(self._waiting))
            turns = self._waiting.pop(owner)
            if not (turn := turns.popleft()).cancelled():
                self._busy = True
                turn.set_result(None)
            if turns:
                self._waiting[owner] = turns

    async def _execute(self, work: Callable[[*Args], T], *arguments: *Args) -> T:
        if self._process is None:
            from concurrent.futures import ProcessPoolExecutor

            # It is spawned, because a fork would keep the server's sockets and its folder's lock open.
            context = multiprocessing.get_context("spawn")
            self._process = ProcessPoolExecutor(1, context, _set_up_child, (self._niceness,))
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


def cpu_budget(seconds: float) -> Callable[[], bool]:
    """An `out_of_time` for the solver, in this process's CPU time."""
    end = time.process_time() + seconds
    return lambda: time.process_time() >= end


def _set_up_child(niceness: int) -> None:
    os.nice(niceness)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_server, daemon=True).start()


def _die_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
