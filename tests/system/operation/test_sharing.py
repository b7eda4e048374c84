"""My local server, opened to the LAN or through a tunnel. Everything stays on loopback."""

import json
import socket
import ssl

import pytest
from websockets.asyncio.client import connect as open_socket
from websockets.exceptions import InvalidStatus

from tests.support.caddy import tunnel
from tests.support.races import accept, finish, refusal, start
from tests.support.servers import Proxy, free_port, is_gone, local_server
from tests.system.operation.tools import eventually, exchange
from thieves_protocol import codec
from thieves_protocol.address import Address
from thieves_protocol.invites import Invite
from thieves_protocol.links import invite_link
from thieves_protocol.local import NOTE_NAME, read_note
from thieves_protocol.messages.devices import LinkDevice
from thieves_protocol.messages.events import AddEntrants, GetReport, OpenEvent
from thieves_protocol.messages.lobby import GetProfile, GetReplay, ListRaces
from thieves_protocol.messages.race import Cancel, Done, Forfeit, Join, Leave, OpenRace, Options, Rematch
from thieves_protocol.messages.session import Hello, Share
from thieves_protocol.messages.windows import Begin, ChallengeBack, OpenChallenge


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
        await ana.open_race()
        bob = await accept(connect, outside.address, "Bob", Invite(outside.address, ana.state.race.join))
        assert bob.welcome.address == outside.address
        with pytest.raises(InvalidStatus, match="400"):
            await page_greeted(f"http://{tcp_tunnel.place}")


async def test_a_wrong_token_or_a_mistyped_address_shares_nothing(home, connect):
    ana = await connect(None, "Ana")
    assert (await refusal(ana.send(Share("guess", "https://club.example")))).code == "not-allowed"
    assert "has a path" in (await refusal(share(ana, home, "https://club.example/thieves"))).reason
    assert not read_note(home / "server").shared


@pytest.fixture(params=["lan", "tcp tunnel"])
def way(request, port, monkeypatch):
    """The public URL to share by. Either way, visitors come from loopback."""
    monkeypatch.setenv("THIEVES_LINGER", "1s")
    with Proxy(port) as tcp_tunnel:
        yield "" if request.param == "lan" else tcp_tunnel.place


@pytest.fixture
def visit(connect, tmp_path):
    """Signs in from another machine, and takes what the invite opens."""

    async def visit(name, address, code=b""):
        if not code:
            return await connect(address.place, name, home=tmp_path / name)
        client = await connect(None, name, invite=Invite(address, code), home=tmp_path / name)
        await client.accept()
        return client

    return visit


async def shared_challenge(connect, home, url=""):
    ana = await connect(None, "Ana")
    await ana.share(url)
    await ana.send(OpenChallenge(Options(countdown=0)))
    return ana, ana.welcome.address


async def restart(home, connect):
    process = local_server(home)
    process.kill()
    await eventually(lambda: is_gone(process))
    return await connect(None, "Ana")


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


async def test_only_a_shared_games_invite_admits_and_only_to_that_game(way, home, connect, visit):
    ana, outside = await shared_challenge(connect, home, way)
    invite = ana.state.window.join
    await ana.close()
    for host in (await connect(None, "Ana"), None):
        host = host or await restart(home, connect)
        await host.open_race()
        private = host.state.race
        assert host.welcome.address.trust == "plain"
        for code in (b"", private.join, private.watch):
            assert (await refusal(visit("Eve", outside, code))).code == "private"
        bob = await visit("Bob", outside, invite)
        assert (await refusal(bob.send(Join(private.join)))).code == "private"
        for request in (GetProfile("Ana"), ListRaces(), OpenChallenge(), OpenRace(), GetReplay(private.race)):
            assert (await refusal(bob.send(request))).code in ("not-allowed", "no-replay")
        await host.close()
        await bob.close()


async def test_a_guest_plays_a_match_and_its_rematch_and_then_the_port_closes(
    way, port, home, connect, visit
):
    ana = await connect(None, "Ana")
    await ana.share(way)
    await ana.open_race(Options(countdown=0, best_of=3))
    outside = ana.welcome.address
    bob = await visit("Bob", outside, ana.state.race.join)
    for game in (1, 2):
        race = ana.state.race.race
        await start(ana, bob)
        await bob.send(Forfeit())
        await finish(ana)
        if game == 1:
            for client in (ana, bob):
                await client.until(lambda state, race=race: state.race.race != race)
    for client in (bob, ana):
        await client.send(Rematch())
    viv = await visit("Viv", outside, ana.state.race.watch)
    assert viv.state.race.race == bob.state.race.race != race
    await bob.send(Cancel())
    for client in (bob, viv):
        await client.close()
    await eventually(lambda: not listens(port))
    await eventually(lambda: not read_note(home / "server").shared)


async def test_a_return_challenge_opens_the_port_again_for_its_players(
    way, port, home, connect, visit, tmp_path
):
    ana, outside = await shared_challenge(connect, home, way)
    first = ana.state.window
    bob = await visit("Bob", outside, first.join)
    for client in (ana, bob):
        await client.send(Begin(first.window))
        await client.until(lambda state: state.board)
        await client.send(Done())
    await bob.close()
    await eventually(lambda: not listens(port))
    await ana.close()

    ana = await connect(None, "Ana")
    await ana.send(ChallengeBack(first.window))
    assert ana.welcome.address == outside
    bob = await connect(outside.place, "Bob", home=tmp_path / "Bob")
    await bob.send(Begin(ana.state.window.window))


async def test_an_event_is_shared_afterwards_and_its_later_invites_lead_outside(port, home, connect, visit):
    ana = await connect(None, "Ana")
    await ana.send(OpenEvent("Club", Options(players=8)))
    event = ana.state.event.event
    sharer = await connect(None, "Ana")
    await sharer.send(GetReport(event))
    await sharer.share()

    later = await connect(None, "Ana")
    (cleo,) = (await later.send(AddEntrants(event, ["Cleo"]))).passes
    assert later.welcome.address == sharer.welcome.address
    assert (await visit("Cleo", later.welcome.address, cleo.code)).state.event.event == event


async def test_after_leaving_a_shared_game_the_next_is_not_shared(port, home, connect, visit):
    ana, outside = await shared_challenge(connect, home)
    await ana.send(Leave())
    await ana.open_race()
    assert ana.welcome.address.trust == "plain"
    assert (await refusal(visit("Eve", outside, ana.state.race.join))).code == "private"


async def test_my_linked_device_is_me_also_after_a_restart(way, home, connect, visit, tmp_path):
    ana = await connect(None, "Ana")
    await ana.share(way)
    outside, code = ana.welcome.address, (await ana.send(LinkDevice())).code
    await ana.close()
    await (await visit("Ana", outside, code)).close()
    await restart(home, connect)
    phone = await connect(outside.place, "Ana", home=tmp_path / "Ana")
    await phone.open_race()
    await visit("Bob", outside, phone.state.race.join)
    assert (await refusal(visit("Eve", outside))).code == "private"


async def test_the_server_stays_for_a_device_link_when_its_maker_has_left(way, home, connect, visit):
    ana = await connect(None, "Ana")
    await ana.share(way)
    outside, code = ana.welcome.address, (await ana.send(LinkDevice())).code
    await ana.close()
    # A server with no link is left later, so its exit shows that the first has had time to go.
    other = home.with_name("other")
    await (await connect(None, "Ben", home=other)).close()
    process = local_server(other)
    await eventually(lambda: is_gone(process))
    assert (await visit("Ana", outside, code)).welcome.role == "player"


async def test_a_guest_and_i_never_come_to_share_a_name(port, home, connect, visit):
    ana, outside = await shared_challenge(connect, home)
    await visit("Bob", outside, ana.state.window.join)
    assert (await refusal(connect(None, "Bob"))).code == "name-taken"


async def test_what_an_earlier_release_shared_stays_open_to_its_players(port, home, connect, visit, tmp_path):
    ana = await connect(None, "Ana")
    await ana.send(OpenChallenge(Options(players=3)))
    invite = ana.state.window.join
    await ana.close()
    process, file = local_server(home), home / "server" / NOTE_NAME
    process.kill()
    await eventually(lambda: is_gone(process))
    note = json.loads(file.read_text())
    del note["by_game"], note["public_url"]
    file.write_text(json.dumps(note | {"shared": True}))

    ana = await connect(None, "Ana")
    outside = Address("127.0.0.1", port, "pinned", bytes.fromhex(note["fingerprint"]))
    await visit("Bob", outside, invite)
    assert (await refusal(visit("Eve", outside))).code == "private"
