"""From a server as someone named it to a signed-in connection, at first and whenever the link drops."""

import asyncio
import contextlib
import itertools
import secrets
import socket
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from thieves_protocol.address import Address
from thieves_protocol.errors import BadInput, Refusal, ThievesError
from thieves_protocol.invites import Invite, parse_invite
from thieves_protocol.messages.devices import Asked, AskIn
from thieves_protocol.messages.events import EventView
from thieves_protocol.messages.session import Invitation, LookIn, Peek, SignIn, Welcome
from thieves_protocol.text import clean_name, name_key

from ..files.keyring import Keyring, login_name
from .dial import Connection, Unreachable, dial, dial_place
from .local_server import LocalServer

_SIGN_IN_SECONDS = 10
_FORMER_NAMES_TRIED = 5
# What a server may answer to the right name with the wrong secret.
NOT_MY_SECRET = ("name-taken", "private", "bad-invite")
# What is added to a refusal of a race's seat, by its code.
WATCH_INSTEAD = dict.fromkeys(("full", "over"), "; `thieves watch` takes the same invite")


class NameNeeded(ThievesError):
    """This is my first visit to a shared server, and I am to be asked what to be called there."""


@dataclass(frozen=True)
class Naming:
    """How my name is chosen when none is given. My name in an event comes before any other."""

    default: str | None = None  # from the settings; it comes before my usual name on a server
    event: str | None = None  # the ID of the event that a command is about; empty if it is not known
    ask: bool = False  # whether to raise NameNeeded rather than use my login name on a new shared server
    seat: bool = False  # whether I come only for the invite's seat, and so need no name if it has none
    watching: bool = False  # whether I need none until I ask for more, on a server where I have none


class _Entry(NamedTuple):
    """What I sign in with."""

    name: str | None  # None if the keyring is to say
    code: bytes = b""
    invited: str = ""  # whom the code is for


class Connector:
    def __init__(
        self,
        home: Path,
        server: str | Address | None,
        invite: str | Invite | None,
        name: str | None,
        any_name: bool,
        naming: Naming,
    ) -> None:
        """With `any_name` and no `name`, my usual name gets a suffix if someone else has it."""
        self._any_name, self._naming = any_name, naming
        # Once I have looked in, only `nameless` says whether the next connection does so too.
        self.nameless = self._has_looked_in = False
        self._events_noted: set[tuple[str, bool]] = set()
        self.keyring = Keyring(home)
        self.local = LocalServer(home)
        self._admission = b""  # the code of a second invite, which was given as the server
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

    async def ask_in(self, seconds: float) -> Asked:
        """Ask to be let in under the name that `connect` was refused. Raises ThievesError."""
        connection = await self._dial(seconds)
        try:
            self.name = self.name or self._names_to_try(connection.server)[-1]
            secret = self.keyring.secret(connection.server, self.name)
            asked = await connection.ask(AskIn(self.name, secret, _device()), Asked)
        finally:
            connection.socket.transport.abort()
        if self.invitation is None:
            # It is used up, and each try with it would count as a guess.
            self.invite = None
        return asked

    def keep_name(self) -> None:
        if self.name:
            self.keyring.set_usual_name(self._server_id, self.name)

    def keep_name_in_event(self, view: EventView) -> None:
        """Note the name that I have in an event, under each word by which a command can name that event."""
        # With several names on one machine, the ID means the organiser and an invite its latest entrant.
        replaces: dict[str, bool] = {}
        if view.organiser:
            replaces = {view.event: True, view.organise.hex(): True, view.join.hex(): False}
        if view.you is not None and self.invite and self.invitation and self.invitation.opens == "event":
            replaces = {view.event: False} | replaces | {self.invite.code.hex(): True}
        for word, replace in replaces.items() - self._events_noted:
            self._events_noted.add((word, replace))
            # A failure here must not end a connection that has a game on it.
            with contextlib.suppress(ThievesError):
                self.keyring.set_name_in_event(self._server_id, word, self.name or "", replace)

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
        self._recognise(connection)
        # A code may be good for one use, so it is shown only until it has let me in.
        entry = _Entry(self.name) if self._server_id else await self._read_invites(connection)
        found, newcomer = self.invitation, not (entry.invited or self.keyring.names(connection.server))
        if self._naming.seat and newcomer and found and found.refusal:
            raise Refusal(found.refusal, found.reason + WATCH_INSTEAD.get(found.refusal, ""))
        if self.nameless or not (entry.name or self._has_looked_in or self._needs_name(connection.server)):
            return await self._look_in(connection, entry.code)
        self.name = entry.name
        names = [entry.name] if entry.name else self._names_to_try(connection.server)
        # My own server gives a name to whoever can read its note, unless it is a guest's.
        code = entry.code or (self.local.token().encode() if self.is_local else b"")
        name, welcome = await self._claim_any(connection, names, code)
        self.name, self._server_id = self._remember(connection, entry, name, welcome), connection.server
        return welcome

    def _needs_name(self, server: str) -> bool:
        """To watch, I sign in only under a name that I have used on this server before."""
        if not self._naming.watching:
            return True
        try:
            mine = set(map(name_key, self._names_to_try(server)))
        except NameNeeded:
            return False
        return not mine.isdisjoint(map(name_key, self.keyring.names(server)))

    async def _look_in(self, connection: Connection, code: bytes) -> Welcome:
        welcome = await connection.ask(LookIn(code), Welcome)
        self.nameless = self._has_looked_in = True
        if not self.is_local:
            self.keyring.remember(connection.address)
        return welcome

    def _recognise(self, connection: Connection) -> None:
        """It must be the server that I had. What is filed under its host name is filed under its key too."""
        if self._server_id not in ("", connection.server, connection.former):
            raise ThievesError(f"a different server now answers at {connection.address.place}")
        if connection.former:
            self.keyring.adopt(connection.former, connection.server)

    async def _read_invites(self, connection: Connection) -> _Entry:
        code = self.invite.code if self.invite else b""
        if code:
            self.invitation = await connection.ask(Peek(code), Invitation)
        found = self.invitation
        if found and found.opens == "identity" and found.name:
            return _Entry(clean_name(found.name), code, found.name)
        if member := await self._member_admitted(connection):
            return _Entry(clean_name(member), self._admission, member)
        if found and found.name:
            named = self.name or self._naming.default
            return _Entry(self.name if named else clean_name(found.name), code, found.name)
        return _Entry(self.name, self._admission or code)

    async def _member_admitted(self, connection: Connection) -> str:
        """Whose personal invite was given as the server, beside another invite; empty if it is no such."""
        with contextlib.suppress(Refusal):
            if self._admission and (names := (await connection.ask(Peek(self._admission), Invitation)).names):
                return names[-1]
        return ""

    def _remember(self, connection: Connection, entry: _Entry, name: str, welcome: Welcome) -> str:
        """File what this sign-in has shown, and return the name that I have now."""
        keyring, server = self.keyring, connection.server
        if name == entry.invited:
            keyring.set_usual_name(server, name)
        if name_key(welcome.name) != name_key(name):
            name = self._follow_rename(server, name, clean_name(welcome.name))
        if (
            entry.code
            and welcome.role == "organiser"
            and self.invitation
            and self.invitation.opens == "server"
        ):
            # Otherwise a member who later joins on this machine would be the next to use this invite.
            keyring.set_name_in_event(server, entry.code.hex(), name, replace=True)
        if not self.is_local:
            keyring.remember(connection.address)
        return name

    def _follow_rename(self, server: str, old: str, new: str) -> str:
        """File my secret under the name that an organiser has given me, and return that name."""
        keyring = self.keyring
        usual = keyring.usual_name(server)
        if {name_key(name) for name in ([usual] if usual else keyring.names(server))} == {name_key(old)}:
            keyring.set_usual_name(server, new)
        keyring.set_secret(server, new, keyring.secret(server, old))
        return new

    def _names_to_try(self, server: str) -> list[str]:
        keyring, naming = self.keyring, self._naming
        usual = naming.default or keyring.usual_name(server)
        word = naming.event or (self.invite.code.hex() if self.invite else "")
        in_event = keyring.name_in_event(server, word) if word else None
        if not (usual or in_event):
            tried = keyring.names(server)
            if naming.event is not None and len(tried) == 1:
                in_event = tried[0]
            elif naming.ask and not self.is_local and name_key(login_name()) not in map(name_key, tried):
                raise NameNeeded("this server needs a name for you: choose Name in the menu")
        return [clean_name(name) for name in (in_event, usual or login_name()) if name]

    async def _claim_any(self, connection: Connection, names: list[str], code: bytes) -> tuple[str, Welcome]:
        """Sign in under the first of the names that is not someone else's."""
        for name in names:
            try:
                return name, await self._claim(connection, name, code)
            except Refusal as refusal:
                if refusal.code != "name-taken":
                    raise
                taken = refusal
            if self.is_local:
                with contextlib.suppress(Refusal):
                    return name, await self._claim(connection, name, self.local.token().encode())
        if self.name or self._naming.default or not self._any_name:
            raise taken
        name = self.keyring.stand_in(connection.server, names[-1])
        return name, await self._claim(connection, name, code)

    async def _claim(self, connection: Connection, name: str, code: bytes) -> Welcome:
        """Sign in with this name's secret, or else with another of mine, which is then filed under it."""
        keyring, server = self.keyring, connection.server

        async def sign_in(secret: bytes) -> Welcome:
            request = SignIn(name, secret, code, self._run, next(self._attempts), _device())
            welcome = await connection.ask(request, Welcome)
            if secret != own:
                keyring.set_secret(server, name, secret)
            return welcome

        own = keyring.secret(server, name)
        try:
            return await sign_in(own)
        except Refusal as refusal:
            refused = refusal
        # A keyring may hold one secret under the key and another under the host name.
        if connection.former and (other := keyring.other_secret(connection.former, server, name)):
            return await sign_in(other)
        # If I have been renamed, my secret is filed under the name that I had.
        for other in self._other_secrets(server, name) if refused.code in NOT_MY_SECRET else ():
            with contextlib.suppress(Refusal):
                return await sign_in(other)
        raise refused

    def _other_secrets(self, server: str, name: str) -> list[bytes]:
        names = filter(None, [name, self.keyring.usual_name(server), *self.keyring.names(server)])
        distinct = list(dict.fromkeys(self.keyring.secret(server, it) for it in names))
        return distinct[1 : 1 + _FORMER_NAMES_TRIED]


def _device() -> str:
    return f"Terminal on {socket.gethostname()}"


def _as_invite(text: str) -> Invite | None:
    try:
        return parse_invite(text)
    except BadInput:
        # Only a link has a `#`, and one that is cut off must not pass for a bare address.
        # A link to one of the server's pages does name the server.
        if "#" in text and "#/" not in text:
            raise
        return None
