"""The asyncio client that the curses client and `--json` are both built on."""

import asyncio
import contextlib
import os
import secrets
import shutil
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Self, TypeVar

from msgspec import structs

from thieves_protocol.address import Address
from thieves_protocol.errors import BadInput, Refusal, ThievesError
from thieves_protocol.folders import data_folder
from thieves_protocol.invites import Invite
from thieves_protocol.links import invite_link
from thieves_protocol.messages.base import Reply, Request
from thieves_protocol.messages.devices import Asked
from thieves_protocol.messages.evenings import EnterEvent
from thieves_protocol.messages.race import Join, OpenRace, Options, Play, Watch
from thieves_protocol.messages.session import Invitation, Listen, Share, Shared

from .connection.connector import NOT_MY_SECRET, WATCH_INSTEAD, Connector, Naming
from .connection.dial import Unreachable
from .connection.link import Link
from .files.attempts import SeenDeals
from .model.state import State

R = TypeVar("R", bound=Reply)
T = TypeVar("T")

_TOO_FAST_PAUSE = 0.5
_ASK_SECONDS = 8
_TRY_AGAIN_SECONDS = 1.5


class Client(Link):
    """One player's link to a server. It reconnects by itself and returns to the same seat.

    `server` is `host:port`, a URL or an invite; with neither it nor `invite`, my local server is
    used, and started if need be; `port` is for it to take. Use it as `async with Client(...) as client`.
    """

    def __init__(
        self,
        server: str | Address | None = None,
        name: str | None = None,
        *,
        invite: str | Invite | None = None,
        home: Path | None = None,
        any_name: bool = False,
        naming: Naming | None = None,
        port: int = 0,
    ) -> None:
        home = home or data_folder()
        super().__init__(Connector(home, server, invite, name, any_name, naming or Naming()), SeenDeals(home))
        self._port = port
        self.public_port = 0  # after `share` with an address: the port on this machine that it must lead to
        # Set this to be asked whether a name like mine on an event's list is mine.
        self.is_that_me: Callable[[Refusal], Awaitable[bool]] | None = None
        # This is awaited when a request needs a name, and I have been watching without one.
        self.needs_name: Callable[[], Awaitable[None]] = self.take_name

    async def __aenter__(self) -> Self:
        await self.connect()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    @property
    def invitation(self) -> Invitation | None:
        """What the invite that this client came with opens."""
        return self._connector.invitation

    @property
    def is_local(self) -> bool:
        return self._connector.is_local

    @property
    def server(self) -> str | None:
        """The server as `--server` would name it; None for my local one."""
        return self._connector.place

    @property
    def name(self) -> str | None:
        """If `connect` was refused for the name, set another and connect again."""
        return self._connector.name

    @name.setter
    def name(self, name: str) -> None:
        self._connector.name = name

    async def connect(self) -> None:
        if self._port and not self.is_local:
            raise BadInput("--port is for my local server: another one's port is in its address")
        await super().connect()
        if self._port:
            await self.send(Listen(self._port))

    async def take_name(self) -> None:
        """`connect` under a name, and carry on watching. After a refusal I go on without one."""
        self._connector.nameless = False
        try:
            await super().connect()
        finally:
            self._connector.nameless = not self.welcome.name

    async def ask_in(self, show: Callable[[Asked], object]) -> None:
        """`connect`, for a name that I have lost: it shows a code, and waits until someone has allowed it."""
        if await self._gets_in():
            return None
        show(asked := await self._connector.ask_in(_ASK_SECONDS))
        try:
            async with asyncio.timeout(asked.lasts / 1000):
                while True:
                    await asyncio.sleep(_TRY_AGAIN_SECONDS)
                    with contextlib.suppress(Unreachable):
                        if await self._gets_in():
                            return self.keep_name()
        except TimeoutError:
            raise ThievesError(
                "nobody let you in before the code expired: check the name, and ask again"
            ) from None

    async def _gets_in(self) -> bool:
        try:
            await (self.take_name() if self._connector.nameless else self.connect())
        except Refusal as refusal:
            if refusal.code not in (*NOT_MY_SECRET, "name-listed"):
                raise
            return False
        return True

    def invite(self, code: bytes) -> str:
        return str(Invite(self.welcome.address, code))

    def link(self, code: bytes) -> str:
        """The invite for a browser. It is empty if browsers cannot reach this server."""
        return invite_link(self.welcome.site, self.invite(code))

    async def until(self, condition: Callable[[State], T | None]) -> T:
        """Wait until the condition gives something true, and return that. Raises `error` if the link ends."""
        met: asyncio.Future[T] = asyncio.get_running_loop().create_future()

        def check(_: Reply | None) -> None:
            if met.done():
                return
            try:
                if value := condition(self.state):
                    met.set_result(value)
                elif self.error:
                    met.set_exception(self.error)
            except Exception as error:
                met.set_exception(error)

        stop = self.listen(check)
        try:
            check(None)
            return await met
        finally:
            stop()

    def send(self, request: Request) -> asyncio.Future[Reply]:
        if isinstance(request, Join | EnterEvent) and request.me is None and not self.is_that_me:
            # A script cannot say whether a listed name is its own, and must still get in.
            request = structs.replace(request, me=False)
        return super().send(request)

    async def ask(self, request: Request, kind: type[R]) -> R:
        """Send a request whose answer is of this kind."""
        try:
            answer = await self.send(request)
        except Refusal as refusal:
            if refusal.code == "sign-in":
                await self.needs_name()
            elif refusal.code == "is-that-you" and self.is_that_me:
                request = structs.replace(request, me=await self.is_that_me(refusal))
            else:
                raise
            answer = await self.send(request)
        if not isinstance(answer, kind):
            raise ThievesError("the server gave an answer of the wrong kind")
        return answer

    async def patiently(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """Try again for as long as the server says only that requests come too fast."""
        while True:
            try:
                return await attempt()
            except Refusal as refusal:
                if refusal.code != "too-fast" or refusal is self.error:
                    raise
            await asyncio.sleep(_TOO_FAST_PAUSE)

    def play(self, move: str, auto: bool = False) -> asyncio.Future[Reply]:
        """Play a move, a pile, `undo`, `redo`, `elsewhere` or `auto`; the future gives the stored Board.

        Calls need not wait for each other. Each is played at most once, also across a reconnect, and
        a refusal drops the ones behind it with the code `stale`.
        """
        board = self.state.board
        return self.send(Play(move, (board.step if board else 0) + len(self._pending(Play)), auto))

    async def open_race(self, options: Options | None = None) -> None:
        await self.send(OpenRace(options or Options(), secrets.token_bytes(16)))

    async def accept(self, me: bool | None = None) -> None:
        """Take the seat, or the view, that my invite opens. `me` claims a listed name that is like mine."""
        invite, invitation = self._connector.invite, self.invitation
        if invite is None or invitation is None:
            raise BadInput("this client has no invite")
        if invitation.opens not in ("server", "identity"):
            watching = invitation.opens.endswith("watch")
            try:
                await self.ask(Watch(invite.code) if watching else Join(invite.code, me), Reply)
            except Refusal as refusal:
                refusal.reason += WATCH_INSTEAD.get(refusal.code, "")
                raise

    async def share(self, public_url: str = "", internet: bool = False, port: int = 0) -> None:
        """Share my game, and those that I open until I leave one: on the LAN, by address or by tunnel."""
        # The server may have been started long ago, with another PATH.
        program = os.path.abspath(found) if internet and (found := shutil.which("cloudflared")) else ""
        shared = await self.ask(
            Share(self._connector.local.token(), public_url, internet, program, port), Shared
        )
        self.public_port = shared.port if public_url else 0

    def keep_name(self) -> None:
        """Use this name on this server from now on, whenever none is given."""
        self._connector.keep_name()
