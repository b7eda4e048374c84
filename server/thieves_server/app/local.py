"""The server that a client starts for its own user. It leaves once nobody needs it."""

import asyncio
import contextlib
import dataclasses
import secrets
from pathlib import Path

from thieves_protocol.errors import ThievesError
from thieves_protocol.times import DAY_SECONDS

from ..domain.event.timetable import waits_to_start
from ..domain.race.facts import Setup
from ..domain.race.policy import policy_of
from ..runtime.config import Config
from ..service.events.events import DORMANT_AFTER
from ..store import key_of, stored
from ..store.base import Unavailable
from ..store.sqlite_file import FILE_NAME
from .local_ports import LocalPorts
from .node import Node
from .serving import running

# An invite may be on its way to a friend, so an empty waiting room is kept open for a while.
_PATIENCE_FOR_A_WAITING_ROOM = 12
_STAYS_FOR_A_START = 8 * DAY_SECONDS
_MOST_RACES_CHECKED = 1000
_LONGEST_WAIT_TO_CLOSE = 10  # seconds


async def serve_locally(config: Config, linger: float, lan_host: str, patience: float) -> None:
    """Exits after `linger` seconds with no connection and no race on the clock. Raises ThievesError."""
    token = secrets.token_hex(16)
    ports = LocalPorts(config.data, lan_host, token, patience)
    # Neither a tunnel nor another site's page may read the figures.
    config = dataclasses.replace(config, metrics_token=token)
    async with running(config, ports) as (node, listener, stopping):
        store_file = _inode(config.data / FILE_NAME)
        sharing = node.sharing
        await sharing.games.load(ports.shared_every_game())
        await ports.open(node, listener, await sharing.needs_port())
        node.pool.fill("forty-thieves")
        alone_since = shared_at = node.runtime.clock.monotonic()
        while not stopping.is_set():
            if _inode(config.data / FILE_NAME) != store_file:
                # The folder has been deleted, and may belong to a new server by now.
                return
            with contextlib.suppress(OSError, ThievesError, Unavailable):
                if await sharing.needs_port():
                    shared_at = node.runtime.clock.monotonic()
                    await ports.share_again(wait=False)
                # The wait lets a page that shows a result be loaded again.
                elif node.runtime.clock.monotonic() - shared_at > min(linger, _LONGEST_WAIT_TO_CLOSE):
                    await ports.unshare()
            with contextlib.suppress(OSError):
                ports.mend_note()
            alone_for = node.runtime.clock.monotonic() - alone_since
            with contextlib.suppress(Unavailable):
                idle = alone_for > linger and not await _needed(node, alone_for / linger)
                company = sharing.games.expects_devices() or await sharing.has_company()
                if company or any(not it.socket.shared for it in listener.connections):
                    alone_since = node.runtime.clock.monotonic()
                elif idle:
                    break
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(stopping.wait(), min(linger / 4, 0.5))


def _inode(file: Path) -> int | None:
    try:
        return file.stat().st_ino
    except OSError:
        return None


async def _needed(node: Node, lingered: float) -> bool:
    """Whether a challenge or an event is on, a race's clock runs, or a waiting room is worth keeping open."""
    if await node.store.scan(key_of.OPEN_CHALLENGES, 1):
        return True
    for event in await node.events.unfinished():
        window_open = event.plan.window and event.deal_in_play
        coming = waits_to_start(event) and event.starts_at - node.runtime.clock.date() < _STAYS_FOR_A_START
        if not lingered or window_open or coming or node.store.now() - event.changed_at < DORMANT_AFTER:
            return True
    for _, value in await node.store.scan(key_of.LIVE, _MOST_RACES_CHECKED):
        setup = stored.decode(value, Setup)
        if policy_of(setup).timed:
            log = await node.races.find(setup.id)
            if log.exists and (log.state.phase != "waiting" or lingered < _PATIENCE_FOR_A_WAITING_ROOM):
                return True
    return False
