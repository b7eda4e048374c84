"""My local server, opened to the LAN or through a tunnel. Everything stays on loopback."""

import ssl

import pytest
from websockets.asyncio.client import connect as open_socket
from websockets.exceptions import InvalidStatus

from tests.support.caddy import tunnel
from tests.support.races import accept, finish, refusal, start
from tests.support.servers import Proxy, free_port, is_gone, local_server
from tests.system.operation.tools import eventually, exchange
from thieves_protocol import codec
from thieves_protocol.invites import Invite
from thieves_protocol.links import invite_link
from thieves_protocol.local import NOTE_NAME, read_note
from thieves_protocol.messages.race import Options
from thieves_protocol.messages.session import Hello, Share


@pytest.fixture
def port(home):
    """The shared port, which the server takes from its last note."""
    (home / "server").mkdir(parents=True)
    port = free_port()
    note = f'{{"pid": 0, "port": {free_port()}, "fingerprint": "", "token": "", "lan_port": {port}}}'
    (home / "server" / NOTE_NAME).write_text(note)
    return port


def share(client, home, url=""):
    return client.send(Share(read_note(home / "server").token, url))


async def page_greeted(site, **options):
    async with open_socket(f"ws{site.removeprefix('http')}/", origin=site, proxy=None, **options) as page:
        return await exchange(page, Hello(codec.VERSION))


# Some proxies pass on the Host that the browser sent, and some put the upstream's address there.
@pytest.mark.parametrize("options", ["", "header_up Host {upstream_hostport}"], ids=["as sent", "rewritten"])
async def test_a_tunnel_brings_terminals_and_browsers_to_my_race(options, port, home, connect, monkeypatch):
    url = f"https://localhost:{free_port()}"
    with tunnel(home.parent / "proxy", {url: port}, options) as proxy:
        monkeypatch.setenv("SSL_CERT_FILE", str(proxy.authority))
        ana = await connect(None, "Ana")
        shared = await share(ana, home, url)
        assert (shared.site, shared.port, shared.address.trust) == (url, port, "certified")
        await ana.open_race(Options(countdown=0))
        link = invite_link(shared.site, Invite(shared.address, ana.state.race.join))
        bob = await accept(connect, None, "Bob", link)
        await start(ana, bob)

        process = local_server(home)
        process.kill()
        await eventually(lambda: is_gone(process))
        assert len((await finish(ana, bob)).places) == 2
        assert (await page_greeted(url, ssl=ssl.create_default_context())).signature == b""


async def test_a_public_address_ends_plain_text_on_the_lan(port, home, connect):
    ana = await connect(None, "Ana")
    on_the_lan = await share(ana, home)
    assert (on_the_lan.site, on_the_lan.address.trust) == (f"http://127.0.0.1:{port}", "pinned")
    await page_greeted(on_the_lan.site)

    with Proxy(port) as tcp_tunnel:
        outside = await share(ana, home, tcp_tunnel.place)
        assert (outside.site, outside.address.place, outside.port) == ("", tcp_tunnel.place, port)
        assert (await connect(outside.address, "Bob")).welcome.address == outside.address
        with pytest.raises(InvalidStatus, match="400"):
            await page_greeted(f"http://{tcp_tunnel.place}")


async def test_a_wrong_token_or_a_mistyped_address_shares_nothing(home, connect):
    ana = await connect(None, "Ana")
    assert (await refusal(ana.send(Share("guess", "https://club.example")))).code == "not-allowed"
    assert "has a path" in (await refusal(share(ana, home, "https://club.example/thieves"))).reason
    assert not read_note(home / "server").shared
