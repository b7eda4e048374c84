"""The local server's ports, and the note that tells its user's clients of them."""

import asyncio
import contextlib
import os
import socket
from pathlib import Path

import msgspec
from msgspec.structs import replace

from thieves_protocol.address import DEFAULT_PORT, Address
from thieves_protocol.errors import Refusal, RefusalCode, ThievesError
from thieves_protocol.links import site_of
from thieves_protocol.local import NOTE_NAME, LocalNote, read_note
from thieves_protocol.messages.session import Share, Shared

from ..net import tls
from ..net.accept import Entrance, PortInUse, listen_on
from ..net.addresses import lan_address, public_address, site_at
from ..net.listener import Listener
from ..store.base import FORMAT
from .node import Node
from .tunnel import Tunnel, find_cloudflared

_LOOPBACK = "127.0.0.1"


class LocalPorts:
    """One port is for its own user. Another, while they share a game, is for other people."""

    _node: Node
    _listener: Listener
    _note: LocalNote
    _tunnelling: asyncio.Task[object]  # while there is a tunnel

    def __init__(self, folder: Path, lan_host: str, token: str, patience: float) -> None:
        """`patience` is how many seconds a tunnel may take to connect."""
        self._folder, self._lan_host, self._patience = folder, lan_host, patience
        self.token = token
        self._sharing = asyncio.Lock()
        self._shared_host = ""  # where the shared port listens, while it does
        self._tunnel: Tunnel | None = None

    @property
    def by_tunnel(self) -> bool:
        return bool(self._note.tunnel)

    def shared_every_game(self) -> bool:
        """Whether an earlier release was sharing when it stopped. Ask this before `open`."""
        old = read_note(self._folder)
        return bool(old and old.shared and not old.by_game)

    async def open(self, node: Node, listener: Listener, shared: bool) -> None:
        """Listen on the same ports as before, if possible, so that invites outlive a restart."""
        self._node, self._listener = node, listener
        old = read_note(self._folder) or LocalNote(0, 0, "", "")
        port = listener.listen(_this_port_or_any(_LOOPBACK, old.port), Entrance())
        self._move_to(Address(_LOOPBACK, port, "plain"))
        note = LocalNote(os.getpid(), port, node.server.key.fingerprint.hex(), self.token, old.lan_port)
        self._note = replace(note, format=FORMAT, public_url=old.public_url, tunnel=old.tunnel, by_game=True)
        if shared:
            with contextlib.suppress(ThievesError):
                await self.share_again(wait=False)
        self.mend_note()

    async def listen(self, port: int) -> Shared:
        """The port that it had stays open, for the pages that are there."""
        if port != self._note.port:
            port = self._listener.listen(listen_on(_LOOPBACK, port), Entrance())
            self._note = replace(self._note, port=port)
            self.mend_note()
        return self.way_in(shared=False)

    async def share(self, request: Share) -> Shared:
        """Let in the LAN or whoever comes through a tunnel or a forwarded port."""
        program = find_cloudflared(request.program) if request.internet else ""
        ends_tunnel = not request.internet or request.port not in (0, self._note.lan_port)
        if ends_tunnel and self._tunnel and self._tunnel.url and await self._node.sharing.games.any_on():
            reason = "a game is shared over the internet, and another way in or port would end its link"
            raise Refusal(RefusalCode.NOT_ALLOWED, f"{reason}: share this one the same way, or end that one")
        await self._open_shared_port(request.public_url, program, request.port, insist=False)
        if self._tunnel:
            await self._tunnel.works()
        return self.way_in(shared=True)

    async def share_again(self, wait: bool = True) -> None:
        if not self._shared_host:
            await self._open_shared_port(self._note.public_url, self._note.tunnel, 0, insist=not wait)
        if self._tunnel and wait and not self._tunnel.url:
            await self._tunnel.works()

    async def unshare(self) -> None:
        """The connections that came in by the shared port stay, unless they came through its tunnel."""
        async with self._sharing:
            await self._close_shared_port()

    async def _open_shared_port(self, url: str, program: str, port: int, insist: bool) -> None:
        key = self._node.server.key
        # A mistyped address is refused before any port opens.
        tunnel = bool(program or (url and public_address(url, 0, b"").trust != "pinned"))
        entrance = Entrance(
            tls.own_context(key), not (url or program), tunnel, True, cloudflare=bool(program)
        )
        async with self._sharing:
            given_up = self._tunnel and self._tunnelling.done()
            same_way = (url, bool(program)) == (self._note.public_url, self.by_tunnel)
            if not self._shared_host or given_up or not same_way or port not in (0, self._note.lan_port):
                # Terminals that are racing on the LAN must still be able to come back.
                host = (self._shared_host or _LOOPBACK) if tunnel else self._lan_host
                await self._close_shared_port()
                if port == self._note.port:
                    await self.listen(0)
                    await self._listener.stop_listening(port)
                usual = self._note.lan_port or DEFAULT_PORT
                bound = listen_on(host, port) if port else _this_port_or_any(host, usual)
                port, self._shared_host = self._listener.listen(bound, entrance), host
                self._note = replace(self._note, lan_port=port, shared=True, public_url=url, tunnel=program)
                self.mend_note()
                if program:
                    self._start_tunnel(program, insist)
            if url:
                self._move_to(public_address(url, self._note.lan_port, key.fingerprint))
            elif not program:
                own = lan_address() if self._lan_host == "0.0.0.0" else self._lan_host
                address = Address(own or _LOOPBACK, self._note.lan_port, "pinned", key.fingerprint)
                self._move_to(address, lan=True)

    async def _close_shared_port(self) -> None:
        if self._tunnel:
            self._tunnel = None
            self._tunnelling.cancel()
            await asyncio.wait([self._tunnelling])
        if self._shared_host:
            self._shared_host, self._note = "", replace(self._note, shared=False)
            await self._listener.stop_listening(self._note.lan_port)

    def _start_tunnel(self, program: str, insist: bool) -> None:
        """It must `insist` if it is for games that are under way, whose links have died with the last one."""
        say, log = self._node.sharing.say, self._folder / "cloudflared.log"
        self._tunnel = Tunnel(program, self._note.lan_port, log, self._patience, insist, say, self._arrive)
        self._tunnelling = self._node.runtime.tasks.start(self._tunnel.run())
        say("Starting cloudflared…")

    async def _arrive(self, url: str, replaces_a_link: bool) -> None:
        self._move_to(public_address(url, 0, b""))
        if replaces_a_link:
            await self._node.sharing.tell_of_new_link()
        else:
            self._node.sharing.say("The link works. Cloudflare carries these games, and can read them.")

    def _move_to(self, address: Address, lan: bool = False) -> None:
        self._node.server.address, self._node.server.site = address, site_at(address, lan)

    def way_in(self, shared: bool) -> Shared:
        if shared:
            return Shared(self._node.server.address, self._node.server.site, self._note.lan_port)
        own = Address(_LOOPBACK, self._note.port, "plain")
        return Shared(own, site_of(own))

    def mend_note(self) -> None:
        """Write the note unless it is there and right. Raises OSError."""
        if read_note(self._folder) != self._note:
            draft = self._folder / f"{NOTE_NAME}.new"
            draft.touch(0o600)
            draft.write_bytes(msgspec.json.encode(self._note))
            draft.replace(self._folder / NOTE_NAME)


def _this_port_or_any(host: str, port: int) -> socket.socket:
    try:
        return listen_on(host, port)
    except PortInUse:
        return listen_on(host, 0)
