"""The local server's ports, and the note that tells its user's clients of them."""

import asyncio
import contextlib
import hmac
import os
from pathlib import Path

import msgspec
from msgspec.structs import replace

from thieves_protocol.address import DEFAULT_PORT, Address
from thieves_protocol.errors import Refusal, RefusalCode, ThievesError
from thieves_protocol.links import site_of
from thieves_protocol.local import NOTE_NAME, LocalNote
from thieves_protocol.messages.session import Shared

from ..net import tls
from ..net.accept import Entrance, PortInUse
from ..net.addresses import lan_address, public_address, site_at
from ..net.listener import Listener
from ..service.accounts.server_key import ServerIdentity
from ..store.base import FORMAT

_LOOPBACK = "127.0.0.1"


class _Note(LocalNote, frozen=True):
    public_url: str = ""  # no client needs it; it lets links outlive a restart


class LocalPorts:
    """One port is for its own user. Another, once they ask, is for the LAN or for people outside."""

    _server: ServerIdentity
    _listener: Listener
    _note: _Note

    def __init__(self, folder: Path, lan_host: str, token: str) -> None:
        self._path = folder / NOTE_NAME
        self._lan_host = lan_host
        self._token = token
        self._sharing = asyncio.Lock()
        self._shared_host = ""  # where the shared port listens, once it does

    async def open(self, server: ServerIdentity, listener: Listener) -> None:
        """Listen on the same ports as before, if possible, so that invites outlive a restart."""
        self._server, self._listener = server, listener
        old = self._read()
        server.address = Address(_LOOPBACK, 0, "plain")
        port = await self._listen(_LOOPBACK, old.port if old else 0, Entrance())
        server.address = Address(_LOOPBACK, port, "plain")
        server.site = site_of(server.address)
        fingerprint, lan_port = server.key.fingerprint.hex(), old.lan_port if old else 0
        self._note = _Note(os.getpid(), port, fingerprint, self._token, lan_port, format=FORMAT)
        if old and old.shared:
            with contextlib.suppress(ThievesError):
                await self.share(self._token, old.public_url)
        self.mend_note()

    async def share(self, token: str, public_url: str) -> Shared:
        """Let in the LAN or, given the address of a tunnel or a forwarded port, whoever comes through it."""
        if not hmac.compare_digest(token.encode(), self._token.encode()):
            raise Refusal(RefusalCode.NOT_ALLOWED, "only this server's own user can open it to others")
        key = self._server.key
        # A mistyped address is refused before any port opens.
        tunnel = bool(public_url) and public_address(public_url, 0, b"").trust != "pinned"
        entrance = Entrance(tls.own_context(key), lan=not public_url, tunnel=tunnel)
        async with self._sharing:
            if not self._shared_host or public_url != self._note.public_url:
                # Terminals that are racing on the LAN must still be able to come back.
                host = (self._shared_host or _LOOPBACK) if tunnel else self._lan_host
                if self._shared_host:
                    self._shared_host = ""
                    await self._listener.stop_listening(self._note.lan_port)
                port = await self._listen(host, self._note.lan_port or DEFAULT_PORT, entrance)
                self._shared_host = host
                self._note = replace(self._note, lan_port=port, shared=True, public_url=public_url)
                self.mend_note()
            if public_url:
                address = public_address(public_url, self._note.lan_port, key.fingerprint)
            else:
                own = lan_address() if self._lan_host == "0.0.0.0" else self._lan_host
                address = Address(own or _LOOPBACK, self._note.lan_port, "pinned", key.fingerprint)
            self._server.address, self._server.site = address, site_at(address, entrance.lan)
            return Shared(address, self._server.site, self._note.lan_port)

    def unshare(self) -> None:
        """Others are not let in again after a restart."""
        self._note = replace(self._note, shared=False, public_url="")
        self.mend_note()

    def mend_note(self) -> None:
        """Write the note unless it is there and right. Raises OSError."""
        if self._read() != self._note:
            draft = self._path.with_suffix(".json.new")
            draft.touch(0o600)
            draft.write_bytes(msgspec.json.encode(self._note))
            draft.replace(self._path)

    def _read(self) -> _Note | None:
        try:
            return msgspec.json.decode(self._path.read_bytes(), type=_Note)
        except (OSError, ValueError):
            return None

    async def _listen(self, host: str, port: int, entrance: Entrance) -> int:
        try:
            return await self._listener.listen(host, port, entrance)
        except PortInUse:
            return await self._listener.listen(host, 0, entrance)
