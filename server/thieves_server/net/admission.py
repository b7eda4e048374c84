"""How a request reached this node, and whether it may be answered that way."""

from http import HTTPStatus
from typing import NamedTuple

from websockets.http11 import Request

from ..service.accounts.server_key import ServerIdentity
from .accept import Entrance
from .addresses import is_local_peer, is_private
from .http import Page, text_page
from .origins import names_loopback, names_the_proxy, own_origins
from .requests import header

_FROM_A_PROXY = ("X-Forwarded-For", "X-Forwarded-Proto", "X-Forwarded-Host", "X-Real-IP", "Forwarded", "Via")
_NEEDS_TLS = "This Thieves server speaks TLS here: use `thieves join` with an invite, or an https:// link.\n"
_UNKNOWN_HOST = "This Thieves server does not answer to that host name."
_GIVE_THE_NAME = "If the server is yours, give it its address with --public-url."
_PASS_THE_HOST = (
    "A proxy in front of it must pass on the Host header: in nginx, `proxy_set_header Host $host;`."
)
_FOREIGN_PAGE = "Only this server's own pages may connect."
_NO_UPGRADE = "A proxy on the way has dropped this websocket's Upgrade header."
_PASS_THE_UPGRADE = (
    "It must pass on Upgrade and Connection, over HTTP/1.1: in nginx, `proxy_http_version 1.1;"
    " proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection upgrade;`."
)


class Mismatch(NamedTuple):
    """Why a request is refused. The cause is often in the server's settings or a proxy's, so it is logged."""

    status: HTTPStatus
    cause: str
    advice: str

    @property
    def page(self) -> Page:
        upgrade = self.status == HTTPStatus.UPGRADE_REQUIRED
        offer = {"Upgrade": "websocket", "Connection": "upgrade"} if upgrade else {}
        return text_page(self.status, f"{self.cause}\n{self.advice}\n", **offer)


class Arrival:
    def __init__(
        self,
        request: Request,
        peer: str,
        tls: bool,
        entrance: Entrance,
        server: ServerIdentity,
        public_url: str | None = None,
    ) -> None:
        """`tls` is whether this node's own socket has it."""
        self.request = request
        self._upgrades = "websocket" in header(request, "Upgrade").lower()
        # A proxy that drops Upgrade still passes the key on.
        self.wants_websocket = self._upgrades or "Sec-WebSocket-Key" in request.headers
        self._asks_to_switch = "upgrade" in header(request, "Connection").lower()
        self._peer, self._tls, self._entrance, self._server = peer, tls, entrance, server
        self._has_public_url = bool(public_url) or entrance.tunnel
        self._host = header(request, "Host")
        self._forwarded = any(name in request.headers for name in _FROM_A_PROXY)

    @property
    def encrypted(self) -> bool:
        """Whether the client used TLS, to this node or to a proxy in front of it."""
        address = self._server.address
        proxied = self._entrance.tunnel or self._forwarded or names_the_proxy(self._host, address)
        return self._tls or (proxied and address.trust == "certified")

    @property
    def proxied(self) -> bool:
        """Whether a proxy has marked the request, or must have ended its TLS."""
        return self._forwarded or (self.encrypted and not self._tls)

    @property
    def direct_from_loopback(self) -> bool:
        """Whether it comes from a program on this machine, and not through one."""
        # Left to its defaults, nginx adds no header and names loopback as the host, but speaks HTTP/1.0.
        # Set up for websockets, it asks for an upgrade in every request.
        like_nginx = self.request.protocol == "HTTP/1.0" or self._asks_to_switch
        relayed = self.proxied or like_nginx or self._entrance.tunnel
        return is_local_peer(self._peer) and names_loopback(self._host) and not relayed

    @property
    def own_origins(self) -> set[str]:
        # Some health checks and scripts send no Host, and no browser leaves it out.
        return own_origins(self._host or "localhost", self._tls, self._server.address, self._server.site)

    def refuse_plain_text(self) -> Page | None:
        entrance = self._entrance
        if self._tls or entrance.tls is None or (entrance.tunnel and is_local_peer(self._peer)):
            return None
        # A terminal can pin the key, and tries TLS next when it is answered with this status.
        terminal = self.wants_websocket and "Origin" not in self.request.headers
        if entrance.lan and is_private(self._peer) and not self._forwarded and not terminal:
            return None
        return text_page(HTTPStatus.BAD_REQUEST, _NEEDS_TLS)

    def refuse_page(self) -> Mismatch | None:
        if self.own_origins:
            return None
        advice = _PASS_THE_HOST if self._has_public_url else _GIVE_THE_NAME
        return Mismatch(HTTPStatus.FORBIDDEN, _UNKNOWN_HOST, f"Use the address in your link. {advice}")

    def refuse_websocket(self) -> Mismatch | None:
        if not (self._upgrades and self._asks_to_switch and self.request.protocol == "HTTP/1.1"):
            return Mismatch(HTTPStatus.UPGRADE_REQUIRED, _NO_UPGRADE, _PASS_THE_UPGRADE)
        # Only browsers send an Origin, and a page cannot make them lie about it.
        if "Origin" not in self.request.headers or header(self.request, "Origin") in self.own_origins:
            return None
        advice = "Use the address in your link." if self._has_public_url else _GIVE_THE_NAME
        return self.refuse_page() or Mismatch(HTTPStatus.FORBIDDEN, _FOREIGN_PAGE, advice)
