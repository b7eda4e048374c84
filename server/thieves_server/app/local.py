"""The server that a client starts for its own user. It leaves once nobody needs it."""

import asyncio
import contextlib
import hmac
import os
import ssl
from pathlib import Path

import msgspec
from msgspec.structs import replace

from thieves_protocol.address import DEFAULT_PORT, Address
from thieves_protocol.errors import Refusal, RefusalCode, ThievesError
from thieves_protocol.local import NOTE_NAME, LocalNote, read_note

from ..domain.race.facts import Setup
from ..domain.race.policy import policy_of
from ..net import tls
from ..net.accept import PortInUse
from ..net.addresses import lan_address
from ..net.listener import Listener
from ..runtime.config import Config
from ..service.events.events import DORMANT_AFTER
from ..store import stored
from ..store.base import Unavailable
from .node import Node
from .serving import running

_LOOPBACK = "127.0.0.1"
# An invite may be on its way to a friend, so an empty waiting room is kept open for a while.
_PATIENCE_FOR_A_WAITING_ROOM = 12
_MOST_RACES_CHECKED = 1000


async def serve_locally(config: Config, linger: float, lan_host: str) -> None:
    """Exits after `linger` seconds with no connection and no race on the clock. Raises ThievesError."""
    local = _Local(config.data, lan_host)
    async with running(config, local.share) as (node, listener, stopping):
        await local.open(node, listener)
        alone_since = node.runtime.clock.monotonic()
        while not stopping.is_set() and (config.data / NOTE_NAME).exists():
            alone_for = node.runtime.clock.monotonic() - alone_since
            with contextlib.suppress(Unavailable):
                idle = alone_for > linger and not await _needed(node, alone_for / linger)
                if listener.connections:
                    alone_since = node.runtime.clock.monotonic()
                elif idle:
                    break
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(stopping.wait(), min(linger / 4, 1))
        if stopping.is_set():
            return
        local.unshare_if(not await _needed(node, 0))


class _Local:
    """The local server's ports, and the note that tells its user's clients of them."""

    _node: Node
    _listener: Listener
    _note: LocalNote

    def __init__(self, folder: Path, lan_host: str) -> None:
        self._folder = folder
        self._lan_host = lan_host
        self._sharing = asyncio.Lock()
        self._lan_open = False

    async def open(self, node: Node, listener: Listener) -> None:
        """Listen on the same ports as before, if possible, so that invites outlive a restart."""
        self._node, self._listener = node, listener
        old = read_note(self._folder)
        port = await self._listen(_LOOPBACK, old.port if old else 0, None)
        self._node.server.address = Address(_LOOPBACK, port, "plain")
        fingerprint = self._node.server.key.fingerprint.hex()
        self._note = LocalNote(
            os.getpid(),
            port,
            fingerprint,
            node.runtime.random.randbytes(16).hex(),
            old.lan_port if old else 0,
        )
        if old and old.shared:
            with contextlib.suppress(ThievesError):
                await self.share(self._note.token)
        self._save(self._note)

    def unshare_if(self, finished: bool) -> None:
        """The LAN is let in again after a restart only while a race may need it."""
        if finished and (self._folder / NOTE_NAME).exists():
            self._save(replace(self._note, shared=False))

    async def share(self, token: str) -> Address:
        if not hmac.compare_digest(token.encode(), self._note.token.encode()):
            raise Refusal(RefusalCode.NOT_ALLOWED, "only this server's own user can open it to the LAN")
        host = lan_address() if self._lan_host == "0.0.0.0" else self._lan_host
        async with self._sharing:
            if not self._lan_open:
                context = tls.own_context(self._node.server.key)
                port = await self._listen(self._lan_host, self._note.lan_port or DEFAULT_PORT, context)
                self._lan_open = True
                self._save(replace(self._note, lan_port=port, shared=True))
        self._node.server.address = Address(
            host or _LOOPBACK, self._note.lan_port, "pinned", self._node.server.key.fingerprint
        )
        return self._node.server.address

    async def _listen(self, host: str, port: int, context: ssl.SSLContext | None) -> int:
        try:
            return await self._listener.listen(host, port, context)
        except PortInUse:
            return await self._listener.listen(host, 0, context)

    def _save(self, note: LocalNote) -> None:
        self._note = note
        draft = self._folder / f"{NOTE_NAME}.new"
        draft.touch(0o600)
        draft.write_bytes(msgspec.json.encode(note))
        draft.replace(self._folder / NOTE_NAME)


async def _needed(node: Node, lingered: float) -> bool:
    """Whether an event is on, a race's clock runs, or a waiting room is still worth keeping open."""
    for event in await node.events.unfinished():
        if not lingered or node.store.now() - event.changed_at < DORMANT_AFTER:
            return True
    for _, value in await node.store.scan(stored.LIVE, _MOST_RACES_CHECKED):
        setup = stored.decode(value, Setup)
        if policy_of(setup).timed:
            log = await node.races.find(setup.id)
            if log.exists and (log.state.phase != "waiting" or lingered < _PATIENCE_FOR_A_WAITING_ROOM):
                return True
    return False
