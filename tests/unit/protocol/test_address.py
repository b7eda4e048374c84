import pytest

from tests.unit.protocol.fuzz import damaged, survivors
from thieves_protocol.address import Address, is_loopback, parse_place
from thieves_protocol.errors import BadInput

PLACES = {
    "example.org": ("example.org", 4040, None),
    " Example.ORG:81 ": ("example.org", 81, None),
    "192.0.2.7:4041": ("192.0.2.7", 4041, None),
    "::1": ("::1", 4040, None),
    "[2001:db8::1]:81": ("2001:db8::1", 81, None),
    "ws://example.org": ("example.org", 80, False),
    "https://example.org/": ("example.org", 443, True),
    "wss://bücher.example:8443": ("xn--bcher-kva.example", 8443, True),
}


@pytest.mark.parametrize(("text", "place"), PLACES.items())
def test_an_address_is_read_as_people_write_it(text, place):
    assert parse_place(text) == place


@pytest.mark.parametrize(
    "text", ["", ":81", "a:0", "a:65536", "a:x", "a b", "ftp://a", "a/b", "me@a", "[::1", ":::", "a" * 64]
)
def test_anything_else_is_refused_with_an_example(text):
    with pytest.raises(BadInput, match=r"example\.org:4040"):
        parse_place(text)


def test_a_huge_address_is_refused():
    with pytest.raises(BadInput):
        parse_place("a." * 100_000)


def test_a_damaged_address_is_read_or_refused():
    for host, port, _ in survivors(parse_place, damaged(list(PLACES), 5_000)):
        assert parse_place(Address(host, port, "certified").url) == (host, port, True)


def test_only_this_machine_is_loopback():
    assert all(map(is_loopback, ["127.0.0.1", "::1", "LocalHost"]))
    assert not any(map(is_loopback, ["0.0.0.0", "192.0.2.7", "localhost.example.org", ""]))


@pytest.mark.parametrize("text", ["wss://host/thieves", "https://host:8443/a/b/", "host:4040/thieves"])
def test_a_path_is_named_as_the_cause(text):
    with pytest.raises(BadInput, match="has a path"):
        parse_place(text)
