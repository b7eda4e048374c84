"""A real browser on the ways in that are more than one plain port."""

import pytest

from tests.support.caddy import tunnel
from tests.support.servers import Server, free_port
from tests.system.browser.visitors import LAN_NAME
from thieves_protocol.messages.race import Options

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def joins_by_link(visitor, host):
    await host.open_race(Options())
    await visitor.page.goto(f"{host.welcome.site}/#{host.invite(host.state.race.join)}")
    # If only the fragment has changed, the last page stays until the next frame, and it too asks for a name.
    await visitor.settle()
    await visitor.give_name("Bob")
    await visitor.click("Ready")
    await host.until(lambda state: any(racer.name == visitor.name for racer in state.progress.players))


async def test_a_page_in_plain_text_meets_a_terminal_on_the_same_lan_port(visit, player, start_server):
    server = start_server("--lan", "--host", "127.0.0.1")
    ana, bob = await player("Ana", server), await visit(server=server)
    assert ana.welcome.address.trust == "pinned"
    await joins_by_link(bob, ana)


async def test_a_page_comes_through_a_proxy_that_ends_tls(visit, player, tmp_path):
    url = f"https://127.0.0.1:{free_port()}"
    with Server(tmp_path, "--public-url", url) as server, tunnel(tmp_path / "proxy", {url: server.port}):
        # Chromium gives a service worker only to a site whose certificate it really trusts.
        bob = await visit(
            server=server, ignore_https_errors=True, script="delete Navigator.prototype.serviceWorker;"
        )
        ana = await player("Ana", server)
        await joins_by_link(bob, ana)
        assert bob.page.url.startswith(f"{url}/#")
        await bob.page.goto("about:blank")


async def test_a_name_that_merely_leads_here_gets_a_sentence_and_no_page(browser, tmp_path):
    with Server(tmp_path) as server:
        async with await browser.new_page() as page:
            answer = await page.goto(f"http://{LAN_NAME}:{server.port}/")
            assert (answer.status, "--public-url" in await answer.text()) == (403, True)
