"""Whose connection this is, and which address invites should carry."""

import ipaddress
import re
from collections.abc import Iterable

from thieves_protocol.address import Address, Trust, is_loopback, parse_place
from thieves_protocol.errors import ThievesError

from ..runtime.config import Config

_IPV6_HOUSEHOLD = 64
_WITH_PORT = re.compile(r"^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$")
_NAMES_A_PORT = re.compile(r"(\[.*\]|[^:]*):\d+/*")
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "utun", "tun", "tailscale", "wg")


def client_address(peer: str, forwarded: Iterable[str], config: Config) -> str:
    """Behind trusted proxies, the last address that one of them vouches for. IPv6 counts by network."""
    address = ipaddress.ip_address(peer.partition("%")[0])
    hops = [hop.strip() for header in forwarded for hop in header.split(",")]
    while True:
        address = getattr(address, "ipv4_mapped", None) or address
        if not hops or not any(address in proxy for proxy in config.trusted_proxy):
            break
        try:
            # Some proxies add the client's port.
            address = ipaddress.ip_address(_WITH_PORT.sub(r"\1\2", hops.pop()).partition("%")[0])
        except ValueError:
            break
    if address.version == 4:
        return str(address)
    return str(ipaddress.ip_network((address, _IPV6_HOUSEHOLD), strict=False))


def is_trusted_proxy(peer: str, config: Config) -> bool:
    address = ipaddress.ip_address(peer.partition("%")[0])
    address = getattr(address, "ipv4_mapped", None) or address
    return any(address in proxy for proxy in config.trusted_proxy)


def spoken_trust(config: Config) -> Trust:
    """What this node's own socket speaks. Raises BadInput."""
    if config.cert:
        return "certified"
    host, _, tls = parse_place(config.public_url) if config.public_url else (config.host, 0, None)
    # A public address with no scheme, in front of loopback, is a tunnel, which adds no TLS of its own.
    stays_here = is_loopback(config.host) and (tls is not None or is_loopback(host))
    return "plain" if config.plain or (stays_here and not config.pinned) else "pinned"


def invite_address(config: Config, port: int, fingerprint: bytes) -> Address:
    """Raises ThievesError."""
    trust = "pinned" if config.pinned else spoken_trust(config)
    if config.public_url:
        host, public_port, tls = parse_place(config.public_url)
        if tls is not None or _NAMES_A_PORT.fullmatch(config.public_url.strip()):
            port = public_port
        if tls is False and trust != "plain":
            raise ThievesError("--public-url says plain text, but this server speaks TLS: use wss://")
        if tls and trust == "plain":
            trust = "certified"
    elif config.plain and config.pinned:
        raise ThievesError("with --plain and --pinned, give the proxy's address as --public-url")
    elif config.cert and _is_wildcard(config.host):
        raise ThievesError("with --cert, give the name on the certificate as --public-url")
    else:
        host = (lan_address() or "127.0.0.1") if _is_wildcard(config.host) else config.host.lower()
    return Address(host, port, trust, fingerprint if trust == "pinned" else b"")


def lan_address() -> str | None:
    """Read from the interfaces: a private IPv4 address on a real one, if there is such."""
    import ifaddr

    found = [
        (adapter.nice_name.startswith(_VIRTUAL), not address.is_private, str(address))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
        and not ((address := ipaddress.ip_address(ip.ip)).is_loopback or address.is_link_local)
    ]
    return min(found, key=lambda candidate: candidate[:2])[2] if found else None


def _is_wildcard(host: str) -> bool:
    return host in ("", "0.0.0.0", "::")
