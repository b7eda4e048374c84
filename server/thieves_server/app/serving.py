"""Running a node until it is told to stop."""

import asyncio
import contextlib
import signal
from collections.abc import AsyncIterator

from thieves_protocol.address import Address
from thieves_protocol.invites import Invite
from thieves_protocol.messages.session import Role

from ..net import tls
from ..net.addresses import invite_address, spoken_trust
from ..net.listener import Listener
from ..runtime import logging, memory
from ..runtime.config import Config
from ..service.accounts import access
from ..store import stored
from .node import Node

_INVITE_LABELS: dict[Role, str] = {"player": "player", "watcher": "watch", "organiser": "organiser"}


@contextlib.asynccontextmanager
async def running(config: Config) -> AsyncIterator[tuple[Node, Listener, asyncio.Event]]:
    """A started node, its listener, and the event that SIGTERM and Ctrl-C set. Drains on the way out."""
    stopping = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    node = Node(config)
    listener = Listener(node)
    try:
        await node.start()
        memory.collect_rarely()
        yield node, listener, stopping
        logging.info("draining", connections=len(listener.connections))
        await listener.drain()
    finally:
        await node.stop()


async def serve(config: Config) -> None:
    """Raises ThievesError."""
    # Before the store is opened, so that a mistake in the address leaves no trace there.
    invite_address(config, config.port, b"")
    context = tls.given_context(config.cert, config.key) if config.cert else None
    async with running(config) as (node, listener, stopping):
        if spoken_trust(config) == "pinned":
            context = tls.own_context(node.key)
        node.address = invite_address(config, config.port, node.key.fingerprint)
        port = await listener.listen(config.host, config.port, context)
        node.address = invite_address(config, port, node.key.fingerprint)
        await node.store.commit({}, {stored.ADDRESS: stored.encode(node.address)})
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
        invite = Invite(node.address, access.OPEN_CODE)
        return [f"Thieves is listening on {place}. Anyone can play with:", f"thieves join {invite}"]
    codes, new = await access.server_codes(node.store)
    heading = f"Thieves is listening on {place}, in private."
    if new:
        return [heading, *invite_lines(node.address, codes)]
    return [f"{heading} `thieves-server invites` shows its invites."]
