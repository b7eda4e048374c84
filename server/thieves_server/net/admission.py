"""How a request reached this node, and whether it may be answered that way."""

from http import HTTPStatus

from websockets.http11 import Request

from ..service.accounts.server_key import ServerIdentity
from .accept import Entrance
from .addresses import is_local_peer, is_private
from .http import Page, text_page
from .origins import names_the_proxy, own_origins
from .requests import header

_FROM_A_PROXY = ("X-Forwarded-For", "X-Forwarded-Proto", "X-Forwarded-Host", "X-Real-IP", "Forwarded", "Via")
_NEEDS_TLS = "This Thieves server speaks TLS here: use `thieves join` with an invite, or an https:// link.\n"
_UNKNOWN_HOST = (
    "This Thieves server does not answer to that host name. Use the address in your link.\n"
    "If the server is yours, give it the name with --public-url.\n"
)


class Arrival:
    def __init__(
        self, request: Request, peer: str, tls: bool, entrance: Entrance, server: ServerIdentity
    ) -> None:
        """`tls` is whether this node's own socket has it."""
        self.request = request
        self.wants_websocket = "websocket" in header(request, "Upgrade").lower()
        self._peer, self._tls, self._entrance, self._server = peer, tls, entrance, server
        self._host = header(request, "Host")
        self._forwarded = any(name in request.headers for name in _FROM_A_PROXY)

    @property
    def encrypted(self) -> bool:
        """Whether the client used TLS, to this node or to a proxy in front of it."""
        address = self._server.address
        proxied = self._entrance.tunnel or self._forwarded or names_the_proxy(self._host, address)
        return self._tls or (proxied and address.trust == "certified")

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

    def refuse_page(self) -> Page | None:
        return None if self.own_origins else text_page(HTTPStatus.FORBIDDEN, _UNKNOWN_HOST)

    def refuse_websocket(self) -> Page | None:
        """Only browsers send an Origin, and a page cannot make them lie about it."""
        if "Origin" not in self.request.headers or header(self.request, "Origin") in self.own_origins:
            return None
        return self.refuse_page() or text_page(
            HTTPStatus.FORBIDDEN, "only this server's own pages may connect\n"
        )
