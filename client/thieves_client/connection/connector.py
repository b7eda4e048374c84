"""From a server as someone named it to a signed-in connection, at first and whenever the link drops."""

import asyncio
import itertools
import secrets
from pathlib import Path

from thieves_protocol.address import Address
from thieves_protocol.errors import BadInput, Refusal, ThievesError
from thieves_protocol.invites import Invite, parse_invite
from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.session import Invitation, Peek, SignIn, Welcome
from thieves_protocol.text import clean_name

from ..files.keyring import Keyring
from .dial import Connection, Unreachable, dial, dial_place
from .local_server import LocalServer

_SIGN_IN_SECONDS = 10


class Connector:
    def __init__(
        self,
        home: Path,
        server: str | Address | None,
        invite: str | Invite | None,
        name: str | None,
        any_name: bool = False,
    ) -> None:
        """With `any_name` and no `name`, my usual name gets a suffix if someone else has it."""
        self._any_name = any_name
        self.keyring = Keyring(home)
        self.local = LocalServer(home)
        self._admission = b""
        if isinstance(server, str) and (pasted := _as_invite(server)):
            if invite is None:
                server, invite = None, pasted
            else:
                server, self._admission = pasted.address, pasted.code
        self.invite = parse_invite(invite) if isinstance(invite, str) else invite
        self.invitation: Invitation | None = None
        self.name = None if name is None else clean_name(name)
        self._server = server
        self._server_id = ""
        self._run, self._attempts = secrets.token_bytes(16), itertools.count(1)
        if server is None and self.invite and not self.local.is_at(self.invite.address):
            self._server = self.invite.address
        self.place = self._server.place if isinstance(self._server, Address) else self._server

    @property
    def is_local(self) -> bool:
        return self._server is None

    async def connect(self, seconds: float) -> tuple[Connection, Welcome]:
        """Raises Unreachable if trying again may help, and another ThievesError if not."""
        connection = await self._dial(seconds)
        try:
            async with asyncio.timeout(_SIGN_IN_SECONDS):
                return connection, await self._sign_in(connection)
        except BaseException as error:
            connection.socket.transport.abort()
            if isinstance(error, TimeoutError):
                raise Unreachable(f"{connection.address.place} did not finish signing in") from None
            raise

    def keep_name(self) -> None:
        if self.name:
            self.keyring.set_usual_name(self._server_id, self.name)

    async def _dial(self, seconds: float) -> Connection:
        if self._server is None:
            return await self.local.dial()
        if isinstance(self._server, Address):
            connection = await dial(self._server, seconds)
        else:
            connection = await dial_place(self._server, self.keyring, seconds)
            pin = self.invite.address.fingerprint if self.invite else b""
            if pin and connection.address.trust != "certified" and connection.server != f"key-{pin.hex()}":
                connection.socket.transport.abort()
                raise ThievesError(f"{connection.address.place} is not the server that the invite is for")
        self._server = connection.address
        return connection

    async def _sign_in(self, connection: Connection) -> Welcome:
        if self._server_id not in ("", connection.server):
            raise ThievesError(f"a different server now answers at {connection.address.place}")
        code = self.invite.code if self.invite and not self._server_id else b""
        if code and isinstance(peeked := await connection.ask(Peek(code)), Invitation):
            self.invitation = peeked
        invited = self.invitation.name if self.invitation and code else ""
        if invited and (self.name is None or (self.invitation and self.invitation.opens == "identity")):
            self.name = clean_name(invited)
        name = self.name or clean_name(self.keyring.usual_name(connection.server))
        if self._admission and not (invited or self._server_id):
            code = self._admission
        try:
            welcome = await self._claim(connection, name, code)
        except Refusal as refusal:
            if refusal.code != "name-taken" or self.name or not self._any_name:
                raise
            name = self.keyring.stand_in(connection.server, name)
            welcome = await self._claim(connection, name, code)
        if not isinstance(welcome, Welcome):
            raise Unreachable(f"{connection.address.place} does not answer like a Thieves server")
        if name == invited:
            self.keyring.set_usual_name(connection.server, name)
        if not self.is_local:
            self.keyring.remember(connection.address)
        self.name, self._server_id = name, connection.server
        return welcome

    async def _claim(self, connection: Connection, name: str, code: bytes) -> Reply:
        secret = self.keyring.secret(connection.server, name)
        return await connection.ask(SignIn(name, secret, code, self._run, next(self._attempts)))


def _as_invite(text: str) -> Invite | None:
    try:
        return parse_invite(text)
    except BadInput:
        return None
