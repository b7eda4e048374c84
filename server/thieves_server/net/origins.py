"""Which web pages are this server's own. Any other site's page may not open a websocket to it."""

import ipaddress
from urllib.parse import urlsplit

from thieves_protocol.address import Address, is_loopback, parse_place
from thieves_protocol.errors import BadInput
from thieves_protocol.links import origin_of


def own_origins(host: str, encrypted: bool, address: Address, site: str) -> set[str]:
    """The origins of our pages, for a request with this Host header. None if the name is not ours.

    Anyone can point a name of theirs at this machine, and a browser then takes their page for ours. So the
    server answers only to the name in its invites, to `localhost` and to addresses in numbers.
    """
    try:
        name, port, _ = parse_place(f"{'https' if encrypted else 'http'}://{host}")
    except BadInput:
        return set()
    if not (_needs_no_dns(name) or name == address.host):
        return set()
    # A proxy may put the node's own address in Host, so the site counts under any name of ours.
    origins = {site} if site else set()
    # Anyone on the way could forge a plain page under a name that should have TLS.
    if encrypted or address.trust == "plain" or _needs_no_dns(name):
        origins.add(origin_of(name, port, encrypted))
    return origins


def names_the_proxy(host: str, address: Address) -> bool:
    """Whether a request without TLS, with this Host header, was sent to the address in invites."""
    try:
        parts = urlsplit(f"//{host}")
        same_port = (parts.port or 443) == address.port
    except ValueError:
        return False
    return parts.hostname == address.host and (same_port or not _needs_no_dns(address.host))


def names_loopback(host: str) -> bool:
    """Whether this Host header names the machine itself, in a way that no other site's name can."""
    try:
        return is_loopback(parse_place(host)[0])
    except BadInput:
        return False


def _needs_no_dns(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return name == "localhost"
    return True
