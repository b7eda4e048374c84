"""Serving one port from several processes. Each is a whole node, and this one only looks after them."""

import contextlib
import dataclasses
import multiprocessing
import secrets
import signal
import socket
import sys
import time
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from thieves_protocol.errors import ThievesError

from ..net.accept import allow_many_files, listen_on
from ..runtime import logging, loop
from ..runtime.config import Config
from ..runtime.process_pool import end_with_parent
from ..runtime.shared_ledger import SharedLedger
from .serving import Worker, serve

_RESTART_SECONDS = 1
_DRAIN_SECONDS = 15
_STOP_SIGNALS = signal.SIGTERM, signal.SIGINT
_PROCESSES = multiprocessing.get_context("spawn")


def serve_with_workers(config: Config) -> None:
    """Raises ThievesError if the first worker cannot start."""
    allow_many_files()
    # This process holds the sockets, so connections wait in a dead worker's queue for its replacement.
    sockets = _sockets(config.host, config.port, config.workers)
    config = dataclasses.replace(config, port=sockets[0].getsockname()[1])
    ledger = SharedLedger(config.workers, secrets.token_bytes(16))
    workers: dict[int, BaseProcess] = {}

    def start(number: int) -> Connection:
        ours, theirs = _PROCESSES.Pipe(duplex=False)
        ledger.worker = number
        worker = Worker(sockets[number], ledger, theirs.send)
        workers[number] = _PROCESSES.Process(target=_work, args=(config, worker))
        _start_with_signals_held(workers[number])
        theirs.close()
        return ours

    try:
        for signum in _STOP_SIGNALS:
            signal.signal(signum, signal.default_int_handler)
        # The first starts alone, because it may upgrade the store or make the invites that are shown once.
        greeting = _when_ready(start(0))
        for report in [start(number) for number in range(1, config.workers)]:
            _when_ready(report)
        print(greeting, flush=True)
        while wait([worker.sentinel for worker in workers.values()]):
            for number in [number for number, worker in workers.items() if not worker.is_alive()]:
                logging.warn("a worker has died, and is replaced", status=workers[number].exitcode)
                ledger.clear(number)
                try:
                    _when_ready(start(number))
                except ThievesError as error:
                    logging.warn("a worker cannot start", reason=str(error))
                    time.sleep(_RESTART_SECONDS)
    except KeyboardInterrupt:
        pass
    finally:
        for signum in _STOP_SIGNALS:
            signal.signal(signum, signal.SIG_IGN)
        _drain(sockets, [worker for worker in workers.values() if worker.pid])


def _sockets(host: str, port: int, count: int) -> list[socket.socket]:
    """The socket of each worker. Raises ThievesError."""
    # A port that is bound as shared could be another server's too, so it is first bound alone.
    alone = listen_on(host, port)
    if sys.platform != "linux":
        # Only Linux spreads a shared port's connections. macOS gives them all to one of its sockets.
        return [alone] * count
    with alone:
        port = alone.getsockname()[1]
    return [listen_on(host, port, shared=True) for _ in range(count)]


def _start_with_signals_held(worker: BaseProcess) -> None:
    """The worker lets them in once it has loaded its modules, where Ctrl-C would print a traceback."""
    # Left to start with the first worker, this would let them in again.
    resource_tracker.ensure_running()
    signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
    try:
        worker.start()
    finally:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)


def _when_ready(report: Connection) -> str:
    """Returns the worker's greeting. Raises ThievesError."""
    with report:
        try:
            outcome = report.recv()
        except EOFError:
            raise ThievesError("a worker ended as it started") from None
    if isinstance(outcome, ThievesError):
        raise outcome
    return str(outcome)


def _drain(sockets: list[socket.socket], workers: list[BaseProcess]) -> None:
    for bound in sockets:
        bound.close()
    for worker in workers:
        worker.terminate()
    deadline = time.monotonic() + _DRAIN_SECONDS
    for worker in workers:
        worker.join(max(deadline - time.monotonic(), 0))
        worker.kill()


def _work(config: Config, worker: Worker) -> None:
    logging.start(config.log_level)
    end_with_parent(signal.SIGTERM)
    worker.bound.setblocking(False)
    try:
        # The pipe breaks if the server is stopped before this worker is ready.
        with contextlib.suppress(KeyboardInterrupt, BrokenPipeError):
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
            loop.run(serve(config, worker))
    except ThievesError as error:
        with contextlib.suppress(OSError):
            worker.report(ThievesError(str(error)))
