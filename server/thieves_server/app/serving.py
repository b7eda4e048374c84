"""Running a node until it is told to stop."""

import asyncio
import contextlib
import signal
from collections.abc import AsyncIterator
from functools import partial

from thieves_protocol.address import Address
from thieves_protocol.invites import Invite
from thieves_protocol.messages.session import Role

from ..domain.shapes import recast
from ..handlers.session import Share
from ..net import tls
from ..net.addresses import invite_address, spoken_trust
from ..net.listener import Listener
from ..runtime import logging, memory, process_pool
from ..runtime.config import Config
from ..runtime.context import Runtime
from ..service.accounts.invites import OPEN_CODE
from ..store import make_store, stored
from .node import Node

_INVITE_LABELS: dict[Role, str] = {"player": "player", "watcher": "watch", "organiser": "organiser"}


@contextlib.asynccontextmanager
async def running(
    config: Config, share: Share | None = None
) -> AsyncIterator[tuple[Node, Listener, asyncio.Event]]:
    """A started node, its listener, and the event that SIGTERM and Ctrl-C set. Drains on the way out."""
    stopping = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    node = Node(config, make_store(config.data, config.redis), Runtime(), share)
    listener = Listener(node.backend, node.gauges)
    try:
        await node.start()
        memory.collect_rarely()
        collect = partial(memory.give_back, node.runtime.counts, node.sessions)
        node.runtime.tasks.repeat("garbage collection", 10, collect)
        yield node, listener, stopping
        logging.info("draining", connections=len(listener.connections))
        await listener.drain()
    finally:
        await node.stop()
        process_pool.stop_all()


async def serve(config: Config) -> None:
    """Raises ThievesError."""
    # The address is checked before the store is opened, so that a mistake leaves no trace there.
    invite_address(config, config.port, b"")
    context = tls.given_context(config.cert, config.key) if config.cert else None
    async with running(config) as (node, listener, stopping):
        if spoken_trust(config) == "pinned":
            context = tls.own_context(node.server.key)
        node.server.address = invite_address(config, config.port, node.server.key.fingerprint)
        port = await listener.listen(config.host, config.port, context)
        node.server.address = invite_address(config, port, node.server.key.fingerprint)
        address = recast(node.server.address, stored.InviteAddress)
        await node.store.commit({}, {stored.ADDRESS: stored.encode(address)})
        logging.info("listening", host=config.host, port=port, tls=bool(context), private=config.private)
        print("\n".join(await _greeting(node, Address(config.host, port, "plain").place)), flush=True)
        node.pool.fill("forty-thieves")
        await stopping.wait()


def invite_lines(address: Address, codes: dict[Role, bytes]) -> list[str]:
    return [
        f"{label + ' invite:':18}{Invite(address, codes[role])}" for role, label in _INVITE_LABELS.items()
    ]


async def _greeting(node: Node, place: str) -> list[str]:
    if not node.config.private:
        invite = Invite(node.server.address, OPEN_CODE)
        return [f"Thieves is listening on {place}. Anyone can play with:", f"thieves join {invite}"]
    codes, new = await node.invites.server_codes()
    heading = f"Thieves is listening on {place}, in private."
    if new:
        return [heading, *invite_lines(node.server.address, codes)]
    return [f"{heading} `thieves-server invites` shows its invites."]
