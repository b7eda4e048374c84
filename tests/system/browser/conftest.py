import contextlib

import pytest
import pytest_asyncio

from tests.support.programs import missing
from tests.support.servers import Proxy, Server
from tests.system.browser.visitors import CHROMIUM, Visitor, chromium, unique
from thieves_client.client import Client


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    """Every test shares one browser, and so one event loop."""
    if not CHROMIUM:
        missing("needs Chromium: `apt install chromium`, or set THIEVES_CHROMIUM to Chrome's program")
    async with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def club(browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("club"), "--max-rate", "1000") as server:
        yield server


@pytest.fixture
def link(club):
    with Proxy(club.port) as link:
        yield link


@pytest_asyncio.fixture(loop_scope="session")
async def visit(browser, club, link, start_server):
    """Opens the page in a browser of its own. Any error in its console fails the test.

    A page that outlives its server dials again, and Chromium logs that as an error if it gets the time.
    This asks for `link` and `start_server` so that they end after the pages do.
    """
    visitors = []

    async def visit(*arguments, server=club, host="127.0.0.1", **options):
        visitors.append(await Visitor.arrive(browser, f"{host}:{server.port}", *arguments, **options))
        return visitors[-1]

    yield visit
    stranded = [visitor.place for visitor in visitors if visitor.is_stranded()]
    for visitor in visitors:
        await visitor.page.context.close()
    assert not stranded, "a page outlived its server: close it first, or use `start_server` or `link`"
    assert [error for visitor in visitors for error in visitor.errors] == []


@pytest_asyncio.fixture(loop_scope="session")
async def player(club, tmp_path):
    """Signs in someone who uses the Python client, under a name that no other test has."""
    async with contextlib.AsyncExitStack() as stack:

        async def player(name, server=club, **options):
            client = Client(server.place, unique(name), home=tmp_path / "home", **options)
            return await stack.enter_async_context(client)

        yield player


@pytest.fixture
def axe(request):
    script = request.config.rootpath / "node_modules" / "axe-core" / "axe.min.js"
    if not script.exists():
        missing("needs axe-core: install Node, and run `make node_modules`")
    return script.read_text()
