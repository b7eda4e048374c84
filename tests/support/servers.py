"""Real servers, a real Redis and an unreliable link, all on loopback."""

import contextlib
import json
import os
import queue
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
import urllib.error
import urllib.request
from pathlib import Path

import psutil
import pytest

from thieves_protocol.local import read_note
from thieves_server.store import make_store
from thieves_server.store.base import CLOCK_KEY

REDIS = shutil.which("redis-server") or shutil.which("valkey-server")
SERVER = [sys.executable, "-m", "thieves_server"]
CLIENT = [sys.executable, "-m", "thieves_client"]


# Python prints this in a child process whose server was killed just as it started the child.
_ORPHANS_COMPLAINT = re.compile(
    r'Traceback.*\n  File "<string>".*\n.*in spawn_main\n(?: .*\n)*'
    r"(?:(?:EOFError|FileNotFoundError|_pickle.UnpicklingError).*\n|\Z)"
)


def server_at(date, python=(sys.executable,)):
    """Like SERVER, for a process whose calendar starts at this Unix time. Its children have the true one."""
    shift = f"import time; true = time.time; ahead = {date} - true(); time.time = lambda: true() + ahead"
    return [*python, "-c", f"{shift}; from thieves_server.cli import main; main()"]


def server_ahead_by(file):
    """Like SERVER, for a process whose calendar is ahead by as many seconds as this file says just then."""
    file.touch()
    ahead = f"float(pathlib.Path({str(file)!r}).read_text() or 0)"
    shift = f"import pathlib, time; true = time.time; time.time = lambda: true() + {ahead}"
    return [sys.executable, "-c", f"{shift}; from thieves_server.cli import main; main()"]


def wait_for(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still false after {seconds} s: {condition}")
        time.sleep(0.02)
    return value


def free_port():
    """A port for a server that will be restarted on it.

    It is below the range that outgoing connections take theirs from, so none can take it meanwhile,
    and it stays claimed, through the same number in UDP, against other test processes.
    """
    for port in range(20_000 + os.getpid() % 100 * 100, 32_000):
        claim = socket.socket(type=socket.SOCK_DGRAM)
        try:
            claim.bind(("127.0.0.1", port))
            socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            claim.close()
        else:
            _CLAIMS.append(claim)
            return port
    raise OSError("no free port")


_CLAIMS = []


def clean_environment(**extra):
    return {name: value for name, value in os.environ.items() if not name.startswith("THIEVES_")} | extra


# For a slow test that takes `either_store`: `make test` runs it on SQLite, and `make test-ci-only` on Redis.
redis_in_ci_only = pytest.mark.parametrize(
    "either_store", ["sqlite", pytest.param("redis", marks=pytest.mark.ci_only)], indirect=True
)


class Process:
    process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def stall(self):
        self.process.send_signal(signal.SIGSTOP)

    def flow(self):
        self.process.send_signal(signal.SIGCONT)


class Server(Process):
    """`thieves-server run`. It keeps no pool of winnable deals unless the flags ask for one."""

    def __init__(self, folder, *flags, redis=None, env=None, command=SERVER):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.place = f"127.0.0.1:{self.port}"
        self.data = self.folder / "data"
        self._redis_url = redis and redis.url
        self.store_flags = ["--data", str(self.data), *(["--redis", redis.url] if redis else [])]
        self.flags = [str(flag) for flag in flags]
        self._command = command
        self._env = clean_environment(THIEVES_POOL="0") | (env or {})
        self._out, self._log = self.folder / f"out-{self.port}", self.folder / f"log-{self.port}"

    def start(self, wait=True):
        with self._out.open("w") as out, self._log.open("a") as log:
            command = [*self._command, "run", "--port", str(self.port), *self.store_flags, *self.flags]
            # Linux shares the cores among sessions first. In the tests' session, its solver would starve.
            self.process = subprocess.Popen(
                command, stdout=out, stderr=log, env=self._env, start_new_session=True
            )
        if wait:
            wait_for(lambda: self.output or self.process.poll() is not None)
            assert self.output, self.log

    def terminate(self):
        self.process.terminate()
        return self.process.wait(30)

    def __exit__(self, kind, *_):
        self.kill()
        bugs = [line for line in self.log.splitlines() if '"error"' in line or "Traceback" in line]
        assert not bugs, "\n".join(bugs)

    @property
    def output(self):
        return self._out.read_text()

    @property
    def log(self):
        return _ORPHANS_COMPLAINT.sub("", self._log.read_text())

    @property
    def invites(self):
        """A private server's, by the words `player`, `watch` and `organiser`."""
        return dict(re.findall(r"(\w+) invite: +(\S+)", self.command("invites").stdout))

    def command(self, name, *arguments, check=True):
        """Another subcommand, on this server's store."""
        words = [*SERVER, name, *self.store_flags, *map(str, arguments)]
        return subprocess.run(words, capture_output=True, text=True, check=check, env=self._env)

    @contextlib.asynccontextmanager
    async def store(self):
        """Its store, opened beside it as a command would."""
        store = make_store(self.data, self._redis_url, serving=False)
        await store.open()
        try:
            yield store
        finally:
            await store.close()

    async def put_forward(self, milliseconds):
        """Move the store's clock, on which a race's deadlines are. The node finds out at its next tick."""
        async with self.store() as store:
            while True:
                (clock,) = await store.get([CLOCK_KEY])
                now, wall = map(int, clock.split())
                if await store.commit({CLOCK_KEY: clock}, {CLOCK_KEY: b"%d %d" % (now + milliseconds, wall)}):
                    return

    def get(self, path, **headers):
        request = urllib.request.Request(f"http://{self.place}{path}", headers=headers)
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as error:
            with error:
                return error.code, error.read().decode()

    def metric(self, name):
        return float(re.search(rf"^thieves_{name} (\S+)", self.get("/metrics")[1], re.MULTILINE)[1])

    def events(self):
        return [json.loads(line) for line in self.log.splitlines() if line.startswith("{")]


class Redis(Process):
    def __init__(self, folder, *flags):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self._flags = [str(flag) for flag in flags]

    def start(self):
        log = self.folder / "redis.log"
        with log.open("w") as out:
            durable = ["--appendonly", "yes", "--appendfsync", "always", "--save", ""]
            place = ["--bind", "127.0.0.1", "--port", str(self.port), "--dir", str(self.folder)]
            self.process = subprocess.Popen([REDIS, *place, *durable, *self._flags], stdout=out, stderr=out)
        wait_for(lambda: "eady to accept" in log.read_text() or self.process.poll() is not None)
        assert self.process.poll() is None, log.read_text()


def local_server(home):
    return psutil.Process(read_note(home / "server").pid)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def stop_local_server(home):
    """End the local server that a client started in this THIEVES_HOME, if it still runs."""
    folder = Path(home) / "server"
    if note := read_note(folder):
        with contextlib.suppress(psutil.Error):
            process = psutil.Process(note.pid)
            if str(folder) in process.cmdline():
                process.kill()


class Proxy:
    """A link to a port that can be slow, stall or be cut. `latency` is in seconds, each way."""

    def __init__(self, port, latency=0.0):
        self.target = port
        self.latency = latency
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.place = f"127.0.0.1:{self.port}"
        self._open = {"up": threading.Event(), "down": threading.Event()}
        self._links = []
        self.flow()

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        _shut(self._listener)
        self.cut()

    def stall(self, *directions):
        """Hold back what goes `up` to the server or comes `down` from it; with neither named, both."""
        for direction in directions or self._open:
            self._open[direction].clear()

    def flow(self):
        for gate in self._open.values():
            gate.set()

    def cut(self):
        """Drop every connection, with whatever was held back. New ones flow."""
        while self._links:
            _shut(self._links.pop())
        self.flow()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                try:
                    far = socket.create_connection(("127.0.0.1", self.target))
                except OSError:
                    near.close()
                    continue
                self._links += [near, far]
                for source, sink, direction in ((near, far, "up"), (far, near, "down")):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    chunks = queue.SimpleQueue()
                    threading.Thread(target=self._read, args=(source, chunks), daemon=True).start()
                    threading.Thread(target=self._write, args=(sink, chunks, direction), daemon=True).start()

    def _read(self, source, chunks):
        with contextlib.suppress(OSError):
            while chunk := source.recv(65536):
                chunks.put((time.monotonic() + self.latency, chunk))
        chunks.put((time.monotonic() + self.latency, b""))

    def _write(self, sink, chunks, direction):
        with contextlib.suppress(OSError):
            while True:
                due, chunk = chunks.get()
                time.sleep(max(due - time.monotonic(), 0))
                self._open[direction].wait()
                if not chunk:
                    break
                sink.sendall(chunk)
        _shut(sink)


def _shut(link):
    with contextlib.suppress(OSError):
        link.shutdown(socket.SHUT_RDWR)
    link.close()
