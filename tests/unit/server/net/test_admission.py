"""Who may use plain text, and whose pages may open a websocket."""

import pytest

from tests.unit.server.net.fakes import request
from thieves_protocol.address import Address
from thieves_server.net.accept import Entrance
from thieves_server.net.addresses import site_at
from thieves_server.net.admission import Arrival
from thieves_server.service.accounts.server_key import ServerIdentity

LOCAL = Address("127.0.0.1", 4040, "plain")
LAN = Address("192.168.1.9", 4040, "pinned")
DOMAIN = Address("club.example", 443, "certified")
PLAIN, OWN_KEY = Entrance(), Entrance(object())


def arrival(address, entrance=PLAIN, peer="127.0.0.1", tls=False, **headers):
    server = ServerIdentity()
    server.address, server.site = address, site_at(address, entrance.lan)
    return Arrival(request(**headers), peer, tls, entrance, server)


@pytest.mark.parametrize(
    ("address", "host", "origin", "accepted"),
    [
        (LOCAL, "127.0.0.1:4040", "http://127.0.0.1:4040", True),
        (LOCAL, "LocalHost:4040", "http://localhost:4040", True),
        (LOCAL, "[::1]:4040", "http://[::1]:4040", True),
        (LOCAL, "127.0.0.1:4040", "http://127.0.0.1:3000", False),
        (LOCAL, "127.0.0.1:4040", "https://other.example", False),
        (LOCAL, "127.0.0.1:4040", "null", False),
        (LOCAL, "127.0.0.1:4040", "", False),
        (LOCAL, "rebound.example:4040", "http://rebound.example:4040", False),
        (LOCAL, "rebound.example:4040", "http://127.0.0.1:4040", False),
        (LOCAL, "127.0.0.1.rebound.example", "http://127.0.0.1.rebound.example", False),
        (LOCAL, "[", "http://[", False),
        (LAN, "192.168.1.9:4040", "http://192.168.1.9:4040", True),
        (LAN, "192.168.1.9:4040", "http://192.168.1.10:4040", False),
        (DOMAIN, "club.example", "https://club.example", True),
        (DOMAIN, "127.0.0.1:4040", "https://club.example", True),
        (DOMAIN, "club.example", "http://club.example", False),
        (DOMAIN, "club.example", "https://club.example:8443", False),
        (DOMAIN, "club.example", "https://club.example.other.example", False),
        (DOMAIN, "other.example", "https://other.example", False),
    ],
)
def test_only_our_own_pages_open_a_websocket(address, host, origin, accepted):
    asked = {"Host": host, "Upgrade": "websocket", "Connection": "keep-alive, Upgrade"}
    assert (arrival(address, Origin=origin, **asked).refuse_websocket() is None) == accepted
    assert arrival(address, **asked).refuse_websocket() is None


@pytest.mark.parametrize(
    ("peer", "neighbour"),
    [
        *((peer, True) for peer in ("192.168.1.5", "10.1.2.3", "::ffff:172.16.0.1", "fe80::1%eth0", "::1")),
        *((peer, False) for peer in ("192.0.2.1", "100.64.0.1", "172.32.0.1", "2001:db8::1")),
    ],
)
def test_plain_text_beside_tls_is_for_neighbours_browsers_only(peer, neighbour):
    def let_in(entrance, **how):
        return arrival(LAN, entrance, peer, **how).refuse_plain_text() is None

    lan = OWN_KEY._replace(lan=True)
    assert let_in(lan) == let_in(lan, Upgrade="websocket", Origin="http://192.168.1.9:4040") == neighbour
    assert not let_in(lan, Upgrade="websocket")
    assert not let_in(lan, X_Forwarded_For="192.168.1.5")
    assert not let_in(OWN_KEY)
    assert let_in(OWN_KEY._replace(tunnel=True)) == (peer == "::1")
    assert let_in(OWN_KEY, tls=True)


def test_tls_that_a_proxy_ended_counts_as_tls():
    assert arrival(DOMAIN, Host="Club.example").encrypted
    assert arrival(DOMAIN, Host="127.0.0.1:4040", X_Forwarded_For="192.0.2.1").encrypted
    assert arrival(DOMAIN, OWN_KEY._replace(tunnel=True), Host="127.0.0.1:4040").encrypted
    assert not arrival(DOMAIN, Host="127.0.0.1:4040").encrypted
    assert not arrival(LOCAL, Host="127.0.0.1:4040", X_Forwarded_For="192.0.2.1").encrypted


def test_only_a_program_on_this_machine_calls_directly():
    assert arrival(LAN, Host="127.0.0.1:4040").direct_from_loopback
    assert not arrival(LAN, peer="192.168.1.5", Host="127.0.0.1:4040").direct_from_loopback
    assert not arrival(LOCAL, OWN_KEY._replace(tunnel=True), Host="127.0.0.1:4040").direct_from_loopback
