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
from thieves_protocol.local import NOTE_NAME, LocalNote, read_note
from thieves_protocol.messages.session import Shared

from ..net import tls
from ..net.accept import Entrance, PortInUse
from ..net.addresses import lan_address, public_address, site_at
from ..net.listener import Listener
from ..service.accounts.server_key import ServerIdentity
from ..store.base import FORMAT

_LOOPBACK = "127.0.0.1"


class LocalPorts:
    """One port is for its own user. Another, while they share a game, is for other people."""

    _server: ServerIdentity
    _listener: Listener
    _note: LocalNote

    def __init__(self, folder: Path, lan_host: str, token: str) -> None:
        self._folder = folder
        self._lan_host = lan_host
        self.token = token
        self._sharing = asyncio.Lock()
        self._shared_host = ""  # where the shared port listens, while it does

    def shared_every_game(self) -> bool:
        """Whether an earlier release was sharing when it stopped. Ask this before `open`."""
        old = read_note(self._folder)
        return bool(old and old.shared and not old.by_game)

    async def open(self, server: ServerIdentity, listener: Listener, shared: bool) -> None:
        """Listen on the same ports as before, if possible, so that invites outlive a restart."""
        self._server, self._listener = server, listener
        old = read_note(self._folder)
        server.address = Address(_LOOPBACK, 0, "plain")
        port = await self._listen(_LOOPBACK, old.port if old else 0, Entrance())
        server.address = Address(_LOOPBACK, port, "plain")
        server.site = site_of(server.address)
        fingerprint, lan_port = server.key.fingerprint.hex(), old.lan_port if old else 0
        url = old.public_url if old else ""
        self._note = LocalNote(
            os.getpid(), port, fingerprint, self.token, lan_port, False, FORMAT, url, by_game=True
        )
        if shared:
            with contextlib.suppress(ThievesError):
                await self.share_again()
        self.mend_note()

    async def share(self, token: str, public_url: str) -> Shared:
        """Let in the LAN or, given the address of a tunnel or a forwarded port, whoever comes through it."""
        if not hmac.compare_digest(token.encode(), self.token.encode()):
            raise Refusal(RefusalCode.NOT_ALLOWED, "only this server's own user can open it to others")
        key = self._server.key
        # A mistyped address is refused before any port opens.
        tunnel = bool(public_url) and public_address(public_url, 0, b"").trust != "pinned"
        entrance = Entrance(tls.own_context(key), lan=not public_url, tunnel=tunnel, shared=True)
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
            return self.way_in(shared=True)

    async def share_again(self) -> None:
        if not self._shared_host:
            await self.share(self.token, self._note.public_url)

    async def unshare(self) -> None:
        """The connections that came in by the shared port stay."""
        async with self._sharing:
            if self._shared_host:
                self._shared_host, self._note = "", replace(self._note, shared=False)
                await self._listener.stop_listening(self._note.lan_port)

    def way_in(self, shared: bool) -> Shared:
        if shared:
            return Shared(self._server.address, self._server.site, self._note.lan_port)
        own = Address(_LOOPBACK, self._note.port, "plain")
        return Shared(own, site_of(own))

    def mend_note(self) -> None:
        """Write the note unless it is there and right. Raises OSError."""
        if read_note(self._folder) != self._note:
            draft = self._folder / f"{NOTE_NAME}.new"
            draft.touch(0o600)
            draft.write_bytes(msgspec.json.encode(self._note))
            draft.replace(self._folder / NOTE_NAME)

    async def _listen(self, host: str, port: int, entrance: Entrance) -> int:
        try:
            return await self._listener.listen(host, port, entrance)
        except PortInUse:
            return await self._listener.listen(host, 0, entrance)
