"""The browser's page and its websocket, over real connections."""

import asyncio
import gzip
import http.client
import re
import ssl

import pytest
from websockets.asyncio.client import connect as open_socket
from websockets.exceptions import InvalidStatus

from tests.support.races import seated
from tests.system.operation.tools import certificate, exchange, websocket
from thieves_protocol import codec
from thieves_protocol.errors import BadInput
from thieves_protocol.invites import parse_invite
from thieves_protocol.links import invite_link
from thieves_protocol.local import read_note
from thieves_protocol.messages.lobby import ListRaces
from thieves_protocol.messages.session import Hello, Share, Shared, SignIn
from thieves_server.net.accept import allow_many_files

MODULES = [f"/parts/{number}.js" for number in range(60)]
SCRIPT = b"export const a = 1;\n" * 100


@pytest.fixture(autouse=True)
def small_page(tmp_path, monkeypatch):
    """Servers find this in place of the real page, whose files these tests need not know."""
    static = tmp_path / "page/thieves_web/static"
    (static / "parts").mkdir(parents=True)
    (static.parent / "__init__.py").touch()
    (static / "index.html").write_text("<!doctype html>")
    for path in MODULES:
        (static / path[1:]).write_bytes(SCRIPT)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "page"))


def fetch(port, path, tls=None, **headers):
    link = http.client.HTTPSConnection("127.0.0.1", port, context=tls) if tls else None
    link = link or http.client.HTTPConnection("127.0.0.1", port)
    try:
        link.request("GET", path, headers=headers)
        answer = link.getresponse()
        return answer.status, answer.headers, answer.read()
    finally:
        link.close()


async def status_of_websocket(port, host, origin):
    """The Host header is the test's, and the connection is always to loopback."""
    try:
        async with open_socket(f"ws://{host}/", host="127.0.0.1", port=port, origin=origin, proxy=None):
            return 101
    except InvalidStatus as refusal:
        return refusal.response.status_code


def test_the_page_comes_with_its_guards_and_nothing_else_is_served(server):
    status, headers, body = fetch(server.port, "/?from=chat")
    assert (status, body, headers["X-Content-Type-Options"]) == (200, b"<!doctype html>", "nosniff")
    assert headers["Content-Security-Policy"].endswith(f"connect-src 'self' ws://{server.place}")
    assert fetch(server.port, "/", **{"If-None-Match": headers["ETag"]})[::2] == (304, b"")
    assert re.fullmatch(rb"[0-9a-f]{16}\n", fetch(server.port, "/version")[2])
    for path in ("/../__init__.py", "/__init__.py", "/parts", "/parts/../index.html"):
        assert fetch(server.port, path)[0] == 404


async def test_other_sites_reach_nothing_of_my_local_server(connect, home):
    await connect(None, "Ana")
    port = read_note(home / "server").port
    mine, rebound = f"127.0.0.1:{port}", f"rebound.example:{port}"
    assert await status_of_websocket(port, mine, f"http://{mine}") == 101
    assert await status_of_websocket(port, mine, "https://other.example") == 403
    assert await status_of_websocket(port, rebound, f"http://{rebound}") == 403
    assert [fetch(port, path, Host=rebound)[0] for path in ("/", "/version", "/metrics")] == [403] * 3


async def test_a_private_server_shows_only_the_empty_page_without_an_invite(start_server):
    server = start_server("--private")
    printed = dict(re.findall(r"(\w+ \w+): +(\S+)", server.command("invites").stdout))
    for role in ("player", "watch", "organiser"):
        assert printed[f"{role} link"] == f"http://{server.place}/#{printed[f'{role} invite']}"
    assert fetch(server.port, "/")[::2] == (200, b"<!doctype html>")
    async with websocket(server, origin=f"http://{server.place}") as page:
        await exchange(page, Hello(codec.VERSION))
        for request in (ListRaces(), SignIn("Eve", bytes(32))):
            assert type(await exchange(page, request)).__name__ == "Refused"


async def test_a_preview_of_a_link_takes_no_seat_and_leaves_no_code_in_the_log(start_server, connect):
    server = start_server("--log-level", "debug")
    (ana,) = await seated(connect, server, ("Ana",), players=2)
    invite = ana.invite(ana.state.race.join)
    # Even a careless previewer that sends the fragment along gets only a page.
    for path in ("/", f"/#{invite}", f"/%23{invite}"):
        fetch(server.port, path)
    bob = await connect(None, "Bob", invite=invite_link(ana.welcome.site, invite) + ".")
    await bob.accept()
    assert [racer.name for racer in bob.state.progress.players] == ["Ana", "Bob"]
    assert invite.partition("/")[2] not in server.log


async def test_a_lan_port_gives_browsers_plain_text_and_terminals_the_pinned_key(start_server, connect):
    server = start_server("--lan", "--host", "127.0.0.1")
    assert f"http://{server.place}/#" in server.command("invites").stdout
    (link,) = re.findall(r"http://\S+", server.output)
    assert (link.startswith(f"http://{server.place}/#"), parse_invite(link).address.trust) == (True, "pinned")
    assert fetch(server.port, "/")[0] == 200
    assert await status_of_websocket(server.port, server.place, f"http://{server.place}") == 101
    assert await status_of_websocket(server.port, server.place, None) == 400
    for way_in in (link, server.place):
        assert (await connect(way_in, "Ana")).welcome.site == f"http://{server.place}"


async def test_a_link_that_is_cut_off_is_not_taken_for_an_address(server, connect):
    (link,) = re.findall(r"http://\S+", server.output)
    with pytest.raises(BadInput, match="cut short"):
        await connect(link[:-3], "Ana")


async def test_with_only_its_own_key_a_server_says_what_browsers_need(start_server, connect):
    server = start_server("--lan", "--public-url", "club.example")
    assert all(words in server.output for words in ("--lan is off", "--cert", "https://YOUR-DOMAIN"))
    status, _, body = fetch(server.port, "/")
    assert (status, b"speaks TLS" in body) == (400, True)
    assert (await connect(server, "Ana")).welcome.site == ""


async def test_a_given_certificate_serves_the_page(start_server, tmp_path):
    cert, key = certificate(tmp_path)
    server, tls = start_server("--cert", cert, "--key", key), ssl.create_default_context(cafile=cert)
    assert f"https://{server.place}/#" in server.output
    assert f"wss://{server.place}" in fetch(server.port, "/", tls)[1]["Content-Security-Policy"]
    async with open_socket(f"wss://{server.place}/", ssl=tls, origin=f"https://{server.place}", proxy=None):
        pass


@pytest.mark.ci_only
async def test_a_hundred_phones_behind_one_address_load_the_page_at_once(start_capped):
    server, links = start_capped(), []
    modules = [f"/static/{server.get('/version')[1].strip()}{path}" for path in MODULES]

    async def load(paths):
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        links.append(writer)
        for path in paths:
            writer.write(
                f"GET {path} HTTP/1.1\r\nHost: {server.place}\r\nAccept-Encoding: gzip\r\n\r\n".encode()
            )
            length = re.search(rb"Content-Length: (\d+)", await reader.readuntil(b"\r\n\r\n"))[1]
            assert gzip.decompress(await reader.readexactly(int(length))) == SCRIPT

    async def phone():
        # A browser opens six connections, and keeps them open beside its websocket.
        await asyncio.gather(*(load(modules[lane::6]) for lane in range(6)))
        page = await websocket(server, origin=f"http://{server.place}")
        links.append(page.transport)
        await exchange(page, Hello(codec.VERSION))

    allow_many_files()
    try:
        await asyncio.gather(*(phone() for _ in range(100)))
        assert (server.metric("connections"), server.metric("turned_away_total")) == (100, 0)
    finally:
        for link in links:
            link.close()


async def test_a_personal_server_does_not_ask_its_owner_to_trust_its_tunnel(connect, home):
    ana = await connect(None, "Ana")
    shared = await ana.ask(Share(read_note(home / "server").token, "https://tunnel.example"), Shared)
    assert fetch(shared.port, "/", Host="tunnel.example", **{"X-Forwarded-For": "192.0.2.1"})[0] == 200
    assert "--trusted-proxy" not in (home / "server/log").read_text()
