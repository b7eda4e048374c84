"""Whose connection it is, what a node speaks, and what its invites carry."""

from ipaddress import ip_network
from pathlib import Path

import ifaddr
import pytest

from thieves_protocol.errors import ThievesError
from thieves_server.net.addresses import (
    client_address,
    invite_address,
    lan_address,
    serves_lan,
    site_at,
    spoken_trust,
)
from thieves_server.runtime.config import Config


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("192.0.2.9", ["198.51.100.1"], "192.0.2.9"),
        ("10.0.0.1", [], "10.0.0.1"),
        ("10.0.0.1", ["198.51.100.1"], "198.51.100.1"),
        ("10.0.0.1", ["203.0.113.7, 198.51.100.1"], "198.51.100.1"),
        ("10.0.0.1", ["203.0.113.7", "198.51.100.1, 10.0.0.2"], "198.51.100.1"),
        ("10.0.0.1", ["198.51.100.1, unknown"], "10.0.0.1"),
        ("10.0.0.1", ["198.51.100.1:50123"], "198.51.100.1"),
        ("10.0.0.1", ["[2001:db8::1]:50123"], "2001:db8::/64"),
        ("::ffff:10.0.0.1", ["::ffff:198.51.100.1"], "198.51.100.1"),
        ("fe80::1%eth0", [], "fe80::/64"),
    ],
)
def test_only_a_trusted_proxy_is_believed(peer, forwarded, client):
    config = Config(data=Path(), trusted_proxy=(ip_network("10.0.0.0/8"),))
    assert client_address(peer, forwarded, config) == client


@pytest.mark.parametrize(
    ("settings", "speaks", "invite"),
    [
        ({}, "plain", "plain 127.0.0.1:5000"),
        ({"host": "192.0.2.1"}, "pinned", "pinned 192.0.2.1:5000"),
        ({"host": "192.0.2.1", "plain": True}, "plain", "plain 192.0.2.1:5000"),
        ({"host": "0.0.0.0", "public_url": "club.example"}, "pinned", "pinned club.example:5000"),
        ({"host": "::", "public_url": "2001:db8::1"}, "pinned", "pinned [2001:db8::1]:5000"),
        ({"host": "::", "public_url": "[2001:db8::1]:443"}, "pinned", "pinned [2001:db8::1]:443"),
        ({"public_url": "tunnel.example:7000"}, "pinned", "pinned tunnel.example:7000"),
        ({"public_url": "localhost:7000"}, "plain", "plain localhost:7000"),
        ({"public_url": "https://Club.example/"}, "plain", "certified club.example:443"),
        ({"public_url": "club.example:1", "plain": True, "pinned": True}, "plain", "pinned club.example:1"),
        ({"public_url": "club.example", "cert": Path("c")}, "certified", "certified club.example:5000"),
    ],
)
def test_what_a_node_speaks_and_what_its_invites_carry(settings, speaks, invite):
    config = Config(data=Path(), **settings)
    address = invite_address(config, 5000, b"fingerprint!")
    assert (spoken_trust(config), f"{address.trust} {address.place}") == (speaks, invite)
    assert bool(address.fingerprint) == (address.trust == "pinned")


@pytest.mark.parametrize(
    "settings",
    [
        {"host": "0.0.0.0", "public_url": "ws://club.example"},
        {"host": "0.0.0.0", "cert": Path("c")},
        {"plain": True, "pinned": True},
    ],
)
def test_settings_whose_invites_could_not_work_are_refused(settings):
    with pytest.raises(ThievesError, match="--public-url"):
        invite_address(Config(data=Path(), **settings), 5000, b"fingerprint!")


@pytest.mark.parametrize(
    ("settings", "site"),
    [
        ({}, "http://127.0.0.1:5000"),
        ({"host": "192.168.1.9"}, ""),
        ({"host": "192.168.1.9", "lan": True}, "http://192.168.1.9:5000"),
        ({"host": "192.0.2.1", "lan": True}, ""),
        ({"host": "0.0.0.0", "lan": True, "public_url": "192.168.1.9"}, ""),
        ({"lan": True, "public_url": "https://club.example"}, "https://club.example"),
        ({"public_url": "club.example", "cert": Path("c")}, "https://club.example:5000"),
        ({"public_url": "club.example:1", "plain": True, "pinned": True}, ""),
    ],
)
def test_where_browsers_are_sent(settings, site):
    config = Config(data=Path(), **settings)
    assert site_at(invite_address(config, 5000, b"fingerprint!"), serves_lan(config)) == site


@pytest.mark.parametrize(
    ("adapters", "chosen"),
    [
        ({"lo": "10.255.255.254", "eth0": "172.20.1.2"}, "172.20.1.2"),
        ({"lo": "10.255.255.254", "lo0": "10.0.0.1", "lo:1": "10.0.0.2"}, None),
        ({"docker0": "172.17.0.1", "eth0": "169.254.0.9", "wlo1": "192.168.1.9"}, "192.168.1.9"),
    ],
)
def test_the_lan_address_is_a_real_adapters(adapters, chosen, monkeypatch):
    found = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in adapters.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    assert lan_address() == chosen
