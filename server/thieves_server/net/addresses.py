"""Whose connection this is, and which address invites should carry."""

import contextlib
import ipaddress
import re
from collections.abc import Iterable

from websockets.datastructures import Headers

from thieves_protocol.address import Address, Trust, is_loopback, parse_place
from thieves_protocol.errors import ThievesError
from thieves_protocol.links import site_of

from ..runtime.config import Config

_IPV6_HOUSEHOLD = 64
_WITH_PORT = re.compile(r"^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$")
_NAMES_A_PORT = re.compile(r"(\[.*\]|[^:]*):\d+/*")
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "utun", "tun", "tailscale", "wg")
# WSL 2 gives its loopback adapter a second address, which looks like a LAN's.
_LOOPBACK_ADAPTER = re.compile(r"lo\d*(:.*)?")
# Python's `is_private` also takes in ranges that are merely reserved.
_PRIVATE = [
    ipaddress.ip_network(network)
    for networks in (
        ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "169.254.0.0/16", "127.0.0.0/8"),
        ("fc00::/7", "fe80::/10", "::1"),
    )
    for network in networks
]


def client_address(peer: str, forwarded: Iterable[str], config: Config) -> str:
    """Behind trusted proxies, the last address that one of them vouches for. IPv6 counts by network."""
    address = _ip(peer)
    hops = [hop.strip() for header in forwarded for hop in header.split(",")]
    with contextlib.suppress(ValueError):
        while hops and any(address in proxy for proxy in config.trusted_proxy):
            # Some proxies add the client's port.
            address = _ip(_WITH_PORT.sub(r"\1\2", hops.pop()))
    return _household(address)


def visitor_address(peer: str, headers: Headers) -> str:
    """Behind cloudflared, the address that Cloudflare has put after whatever the visitor sent."""
    hops = headers.get_all("X-Forwarded-For") or headers.get_all("CF-Connecting-IP")
    with contextlib.suppress(ValueError):
        if hops and is_local_peer(peer):
            return _household(_ip(hops[-1].rpartition(",")[2].strip()))
    return _household(_ip(peer))


def _household(address: ipaddress.IPv4Address | ipaddress.IPv6Address) -> str:
    return str(
        address if address.version == 4 else ipaddress.ip_network((address, _IPV6_HOUSEHOLD), strict=False)
    )


def is_trusted_proxy(peer: str, config: Config) -> bool:
    return any(_ip(peer) in proxy for proxy in config.trusted_proxy)


def is_private(peer: str) -> bool:
    """Whether an address belongs to this machine or to a local network."""
    return any(_ip(peer) in network for network in _PRIVATE)


def is_local_peer(peer: str) -> bool:
    return _ip(peer).is_loopback


def serves_lan(config: Config) -> bool:
    """Whether browsers get plain HTTP beside TLS. Behind a public address, outsiders can look private."""
    return config.lan and not config.public_url and spoken_trust(config) == "pinned"


def behind_bare_tunnel(config: Config) -> bool:
    """Whether a tunnel leaves TLS to this node, and so brings a stranger's own bytes from loopback."""
    outside = config.public_url and not is_loopback(parse_place(config.public_url)[0])
    return bool(outside) and is_loopback(config.host) and spoken_trust(config) != "plain"


def spoken_trust(config: Config) -> Trust:
    """What this node's own socket speaks. Raises BadInput."""
    if config.cert:
        return "certified"
    host, _, tls = parse_place(config.public_url) if config.public_url else (config.host, 0, None)
    # A public address with no scheme, in front of loopback, is a tunnel, which adds no TLS of its own.
    stays_here = is_loopback(config.host) and (tls is not None or is_loopback(host))
    wants_own_key = config.pinned or (config.lan and not config.public_url)
    return "plain" if config.plain or (stays_here and not wants_own_key) else "pinned"


def invite_address(config: Config, port: int, fingerprint: bytes) -> Address:
    """Raises ThievesError."""
    trust = "pinned" if config.pinned else spoken_trust(config)
    if config.public_url:
        public = public_address(config.public_url, port, fingerprint)
        host, port = public.host, public.port
        if public.trust == "plain" and trust != "plain":
            raise ThievesError("--public-url says plain text, but this server speaks TLS: use wss://")
        if public.trust == "certified" and trust == "plain":
            trust = "certified"
    elif config.plain and config.pinned:
        raise ThievesError("with --plain and --pinned, give the proxy's address as --public-url")
    elif config.cert and _is_wildcard(config.host):
        raise ThievesError("with --cert, give the name on the certificate as --public-url")
    else:
        host = (lan_address() or "127.0.0.1") if _is_wildcard(config.host) else config.host.lower()
    return Address(host, port, trust, fingerprint if trust == "pinned" else b"")


def public_address(url: str, port: int, fingerprint: bytes) -> Address:
    """Where a tunnel or a router lets people in. Without a scheme it adds no TLS. Raises BadInput."""
    host, public_port, tls = parse_place(url)
    if tls is not None:
        return Address(host, public_port, "certified" if tls else "plain")
    return Address(host, public_port if _NAMES_A_PORT.fullmatch(url.strip()) else port, "pinned", fingerprint)


def site_at(address: Address, lan: bool) -> str:
    """The origin that browsers should use, or "". `lan` is whether plain HTTP is served beside TLS."""
    try:
        return site_of(address, lan and is_private(address.host))
    except ValueError:
        # It is a host's name, and only its visitors' addresses will tell.
        return site_of(address, lan)


def lan_address() -> str | None:
    """Read from the interfaces: a private IPv4 address on a real one, if there is such."""
    import ifaddr

    found = [
        (adapter.nice_name.startswith(_VIRTUAL), not address.is_private, str(address))
        for adapter in ifaddr.get_adapters()
        if not _LOOPBACK_ADAPTER.fullmatch(adapter.nice_name)
        for ip in adapter.ips
        if isinstance(ip.ip, str)
        and not ((address := ipaddress.ip_address(ip.ip)).is_loopback or address.is_link_local)
    ]
    return min(found, key=lambda candidate: candidate[:2])[2] if found else None


def _ip(peer: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    address = ipaddress.ip_address(peer.partition("%")[0])
    return getattr(address, "ipv4_mapped", None) or address


def _is_wildcard(host: str) -> bool:
    return host in ("", "0.0.0.0", "::")
