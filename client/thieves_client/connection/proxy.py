"""The proxy that the system's settings name, and what to say when it fails."""

import os
import socket
import ssl
import urllib.request

from websockets.exceptions import InvalidProxy, InvalidProxyStatus, ProxyError

from thieves_protocol.address import Address, is_loopback
from thieves_protocol.text import plain

_LOGIN_NEEDED = 407


def proxy_for(address: Address) -> str | None:
    """A URL. A server with a key of its own is on a local network as a rule, and is reached directly."""
    if (
        address.trust != "certified"
        or is_loopback(address.host)
        or urllib.request.proxy_bypass(address.place)
    ):
        return None
    proxies = urllib.request.getproxies()
    for kind in ("wss", "socks", "https"):
        if url := proxies.get(kind, "").strip():
            url = url if "://" in url else f"http://{url}"
            # macOS and Windows give a SOCKS proxy's address as an http URL.
            return url.replace("http://", "socks5h://", 1) if kind == "socks" else url
    return None


def proxy_name(url: str) -> str:
    """The URL without its user name and password."""
    scheme, _, rest = url.partition("://")
    return plain(f"{scheme}://{rest.rpartition('@')[2]}")


def proxy_fault(error: Exception) -> str | None:
    """What the proxy did wrong, or None if the error came from beyond it."""
    match error:
        case ImportError():
            return "is a SOCKS proxy, which needs `pip install 'python-socks[asyncio]'`"
        case InvalidProxyStatus() if error.response.status_code == _LOGIN_NEEDED:
            return "wants a user name and password (HTTP 407), written as http://USER:PASSWORD@HOST:PORT"
        case InvalidProxyStatus():
            return f"answered HTTP {error.response.status_code}"
        case ProxyError():
            return "did not make the connection"
        case socket.gaierror():
            return "cannot be reached: no host has that name"
        case ssl.SSLError() | ConnectionResetError():
            return None
        case OSError():
            return (
                f"cannot be reached: {os.strerror(error.errno).lower() if error.errno else 'no connection'}"
            )
        case InvalidProxy() | ValueError():
            return "is not a proxy's address: write it like http://HOST:PORT"
    return None
