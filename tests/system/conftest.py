import contextlib
import os
import signal

import pytest

from tests.support.cloudflared import Cloudflare
from tests.support.programs import missing
from tests.support.release import Release
from tests.support.servers import REDIS, Redis, Server, stop_local_server
from thieves_client.client import Client

# Under `nohup` or `&` these are ignored, and every child would inherit that. A handler is not inherited.
for number in (signal.SIGHUP, signal.SIGINT):
    if signal.getsignal(number) == signal.SIG_IGN:
        signal.signal(number, lambda *_: None)


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A user's own files. A local server that is started there listens on loopback only."""
    for name in [name for name in os.environ if name.startswith("THIEVES_")]:
        monkeypatch.delenv(name)
    folder = tmp_path / "home"
    monkeypatch.setenv("THIEVES_HOME", str(folder))
    monkeypatch.setenv("THIEVES_LAN_HOST", "127.0.0.1")
    yield folder
    stop_local_server(folder)


@pytest.fixture
def cloudflare(home, tmp_path, monkeypatch):
    """A stand-in, which every local server and client of the test will use."""
    with Cloudflare(tmp_path / "cloudflare") as cloudflare:
        for name, value in cloudflare.environment.items():
            monkeypatch.setenv(name, value)
        yield cloudflare


@pytest.fixture
def server(tmp_path):
    """A node on the embedded store."""
    with Server(tmp_path / "server") as server:
        yield server


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """The first release, which stores format 1. `with release.server(folder) as node:` runs a node of it."""
    return Release(tmp_path_factory.mktemp("release"))


@pytest.fixture
def needs_redis():
    if not REDIS:
        missing("needs redis-server: `apt install redis-server` or `brew install redis`")


@pytest.fixture
def redis(needs_redis, tmp_path):
    with Redis(tmp_path / "redis") as redis:
        yield redis


@pytest.fixture(params=["sqlite", "redis"])
def either_store(request):
    """Runs a test twice: with None, and with a Redis, to pass to `Server(redis=...)`."""
    return request.getfixturevalue("redis") if request.param == "redis" else None


@pytest.fixture
def start_server(tmp_path):
    """Starts a node with the given flags, and ends it with the test."""
    with contextlib.ExitStack() as stack:

        def start(*flags, folder="server", **options):
            return stack.enter_context(Server(tmp_path / folder, *flags, **options))

        yield start


@pytest.fixture
async def connect(home):
    """Signs a Client in, and closes it with the test. `client.heard` is every message that it got."""
    async with contextlib.AsyncExitStack() as stack:

        async def connect(where, name, **options):
            client = Client(getattr(where, "place", where), name, **options)
            client.heard = []
            client.listen(lambda reply: reply and client.heard.append(reply))
            return await stack.enter_async_context(client)

        yield connect
