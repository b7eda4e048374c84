"""A real node on a simulated machine, which can crash and start again."""

import asyncio
import contextlib
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from random import Random

from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519

from tests.simulation.hosts import Host
from tests.simulation.links import ADDRESS
from tests.simulation.store import SimulatedStore
from tests.support.cluster import InlinePool, start_node
from thieves_server.app.node import Node
from thieves_server.domain.deal import Deal
from thieves_server.net.connection import Connection
from thieves_server.runtime.config import Config
from thieves_server.runtime.context import Runtime
from thieves_server.service.races import deal_pool
from thieves_server.store.base import Unavailable


class _Pool(InlinePool):
    async def _execute(self, work, *arguments):
        await asyncio.sleep(0.05)
        # The solver stops when its real time is up, which no seed can repeat. Any deal passes as winnable.
        return (
            Deal(seed=arguments[-1])
            if getattr(work, "func", work) is deal_pool._try_a_deal
            else work(*arguments)
        )


class Machine:
    """One life of one node."""

    def __init__(self, memory, random):
        loop = asyncio.get_running_loop()
        self.host, self.serving = Host(loop), False
        self.store = SimulatedStore(memory, loop.clock, Random(random.random()), self.host.context)
        runtime = Runtime(loop.clock, Random(random.random()), _Pool)
        self.node = Node(Config(data=Path(), pool=0), self.store, runtime)
        self.node.server.address = ADDRESS
        self._connections = {}  # by link
        self.starting = self.host.context.run(runtime.tasks.start, self._start())

    def accept(self, link):
        connection = self._connections[link] = Connection(self.node.backend, link.node_end)

        def closed(_):
            del self._connections[link]
            link.node_end.cut()

        self.host.context.run(self.node.runtime.tasks.start, connection.run()).add_done_callback(closed)

    def crash(self):
        """Nothing more leaves it, though what is on its way still arrives. Then call `clear_away`."""
        self.serving, self.store.dead = False, True
        for link in self._connections:
            link.node_end.cut()

    async def clear_away(self):
        self.host.flow()
        await self.node.runtime.tasks.stop()

    async def _start(self):
        # A node that cannot reach its store as it starts gives up, and must be started again.
        with contextlib.suppress(Unavailable):
            await start_node(self.node)
            self.node.runtime.tasks.repeat("check of connections", 1, self._check_connections)
            self.serving = not self.store.dead

    async def _check_connections(self):
        for connection in list(self._connections.values()):
            connection.check(self.node.runtime.clock.monotonic())


@cache
def server_key():
    """IDs are made from the server's key, so it is fixed. An Ed25519 signature has no dice in it."""
    key, signer = ec.derive_private_key(40, ec.SECP256R1()), ed25519.Ed25519PrivateKey.from_private_bytes
    name, pem = x509.Name.from_rfc4514_string("CN=simulation"), serialization.Encoding.PEM
    dates = [datetime(year, 1, 1, tzinfo=UTC) for year in (2020, 2040)]
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, *dates).sign(
        signer(bytes(32)), None
    )
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return private + certificate.public_bytes(pem)
