"""Running a node until it is told to stop."""

import asyncio
import contextlib
import signal
import socket
import sys
from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from thieves_protocol.address import Address
from thieves_protocol.errors import ThievesError
from thieves_protocol.invites import Invite
from thieves_protocol.links import invite_link
from thieves_protocol.messages.session import Role

from ..domain.shapes import recast
from ..handlers.session import LocalOwner
from ..net import tls
from ..net.accept import Entrance, listen_on
from ..net.addresses import invite_address, serves_lan, site_at, spoken_trust
from ..net.listener import Listener
from ..runtime import logging, memory, process_pool
from ..runtime.config import Config
from ..runtime.context import Runtime
from ..runtime.ledger import Ledger
from ..service.accounts.invites import OPEN_CODE
from ..store import key_of, stored
from .backup_schedule import BackupSchedule, back_up_in_a_child
from .backups import count_players
from .data_folder import command_for
from .loss_watch import LossWatch
from .node import Node
from .opening import data_folder, open_for_serving

INVITE_LABELS: dict[Role, str] = {"player": "player", "watcher": "watch", "organiser": "organiser"}


class Worker(NamedTuple):
    """What a node is given if it is one of a server's several processes."""

    bound: socket.socket
    ledger: Ledger
    report: Callable[[str | ThievesError], None]  # takes the greeting in place of printing it, or a failure


@contextlib.asynccontextmanager
async def running(
    config: Config, local: LocalOwner | None = None, ledger: Ledger | None = None
) -> AsyncIterator[tuple[Node, Listener, asyncio.Event]]:
    """A started node, its listener, and the event that SIGTERM and Ctrl-C set. Drains on the way out."""
    stopping = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    async with data_folder(config, alone=True) as folder:
        runtime = Runtime(ledger=ledger or Ledger())
        node, tasks = Node(config, folder.store, runtime, local), runtime.tasks
        listener = Listener(node.backend, node.server, node.gauges)
        try:
            await node.start(await open_for_serving(folder))
            tasks.repeat("check of the store", 2, LossWatch(folder, runtime.clock).look)
            memory.collect_rarely()
            tasks.repeat("garbage collection", 10, partial(memory.give_back, runtime.counts, node.sessions))
            yield node, listener, stopping
            logging.info("draining", connections=len(listener.connections))
            await listener.drain()
        finally:
            await tasks.stop()
            process_pool.stop_all()


async def serve(config: Config, worker: Worker | None = None) -> None:
    """Raises ThievesError."""
    # The address is checked before the store is opened, so that a mistake leaves no trace there.
    invite_address(config, config.port, b"")
    context = tls.given_context(config.cert, config.key) if config.cert else None
    async with running(config, ledger=worker.ledger if worker else None) as (node, listener, stopping):
        if spoken_trust(config) == "pinned":
            context = tls.own_context(node.server.key)
        bound = worker.bound if worker else listen_on(config.host, config.port)
        port = listener.listen(bound, Entrance(context, serves_lan(config)))
        node.server.address = invite_address(config, port, node.server.key.fingerprint)
        node.server.site = site_at(node.server.address, serves_lan(config))
        address = replace(recast(node.server.address, stored.InviteAddress), site=node.server.site)
        await node.store.commit({}, {key_of.ADDRESS: stored.encode(address)})
        private = (await node.access.records()).private
        logging.info("listening", host=config.host, port=port, tls=bool(context), private=private)
        greeting = "\n".join(await _greeting(node, Address(config.host, port, "plain").place))
        (worker.report if worker else partial(print, flush=True))(greeting)
        node.pool.fill("forty-thieves")
        schedule = BackupSchedule(node.store, node.runtime.clock, partial(back_up_in_a_child, config))
        node.runtime.tasks.repeat("backups", 60, schedule.back_up_if_due)
        await stopping.wait()


def invite_lines(address: Address, codes: dict[Role, bytes], site: str) -> list[str]:
    """The invites, and then their links if browsers can reach the server."""
    invites = {label: Invite(address, codes[role]) for role, label in INVITE_LABELS.items()}
    lines = [f"{label + ' invite:':18}{invite}" for label, invite in invites.items()]
    if site:
        lines += [f"{label + ' link:':18}{invite_link(site, invite)}" for label, invite in invites.items()]
    return lines


async def _greeting(node: Node, place: str) -> list[str]:
    address, site, advice = node.server.address, node.server.site, _advice_on_browsers(node)
    # A host who has mistyped --data or forgotten --redis should see at once that this is not their club.
    if not await count_players(node.store):
        advice.insert(0, f"It is new, with no players yet. Its store is {node.store.place}.")
    if not node.access.private:
        invite = Invite(address, OPEN_CODE)
        link = [f"Anyone can play in a browser at {invite_link(site, invite)}"] if site else []
        command = [
            "In a terminal:" if site else "Anyone can play in a terminal with:",
            f"thieves join {invite}",
        ]
        return [f"Thieves is listening on {place}.", *advice, *link, *command]
    codes, new = await node.invites.server_codes()
    heading = f"Thieves is listening on {place}, in private."
    # Anything but a terminal is a log, such as systemd's or Docker's, which others read and nobody clears.
    if new and sys.stdout.isatty():
        return [heading, *advice, *invite_lines(address, codes, site)]
    return [f"{heading} `{command_for(node.config, 'invites')}` shows its invites.", *advice]


def _advice_on_browsers(node: Node) -> list[str]:
    config, lines = node.config, []
    if config.lan and config.public_url:
        lines.append("--lan is off, because behind --public-url outsiders can look like neighbours.")
    if not node.server.site:
        on_a_lan = "" if config.lan or config.public_url else " On a local network, --lan is enough."
        lines.append(
            "Browsers cannot check this server's own key, so it has no links. They need a domain with a"
            f" certificate: --cert, or a proxy and --public-url https://YOUR-DOMAIN.{on_a_lan}"
        )
    return lines
