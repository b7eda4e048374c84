"""Real nodes in this process: on virtual time, over a store in memory, with fake peers for sockets."""

import asyncio
import hashlib
import inspect
import logging
import pickle
from pathlib import Path
from random import Random

from tests.support.memory_store import Memory, MemoryStore
from tests.support.virtual_time import VirtualLoop
from thieves_client.model.state import State
from thieves_protocol import codec
from thieves_protocol.address import Address
from thieves_protocol.errors import Refusal, ThievesError
from thieves_protocol.messages import events, race
from thieves_protocol.messages.base import Refused
from thieves_protocol.messages.devices import AskIn
from thieves_protocol.messages.session import Hello, LookIn, SignIn
from thieves_server.app.node import Node
from thieves_server.app.opening import tie_to_key
from thieves_server.net.connection import Connection
from thieves_server.runtime.config import Config
from thieves_server.runtime.context import Runtime
from thieves_server.runtime.process_pool import ProcessPool


def simulated(test):
    """Runs an async test with a Cluster as its first argument. Any bug that a node logs fails the test."""

    def run(**fixtures):
        async def main():
            async with Cluster() as cluster:
                await test(cluster, **fixtures)

        with asyncio.Runner(loop_factory=VirtualLoop) as runner:
            runner.run(main())

    # pytest then sees the test's name and its other parameters, and not that it is async.
    run.__name__, run.__doc__ = test.__name__, test.__doc__
    signature = inspect.signature(test)
    run.__signature__ = signature.replace(parameters=list(signature.parameters.values())[1:])
    return run


class InlinePool(ProcessPool):
    async def _execute(self, work, *arguments):
        try:
            return work(*arguments)
        except ThievesError as error:
            # From a real process, it comes back pickled.
            raise pickle.loads(pickle.dumps(error)) from None


class FakePeer:
    """Both ends of a connection: a Socket to the node, and a simple client to the test."""

    encrypted = shared = has_unread = _awaited = False

    def __init__(self, address):
        self.address = address
        self.backlog = 0
        self.heard, self.state = [], State()
        self.closed = None  # why, once it is
        self._unread = asyncio.Queue()
        self._answers = {}
        self._last_id = 0

    async def receive(self):
        self._awaited = self._unread.empty()
        return await self._unread.get()

    def arrive(self, frame):
        """As a Socket does, it offers the shortcut a frame that the node is waiting for."""
        if not (self._awaited and not self.closed and self.shortcut(frame)):
            self._awaited = False
            self._unread.put_nowait(frame)

    def push(self, frame):
        if not self.closed:
            self.heard.append(reply := codec.decode_reply(frame))
            self.state.take(reply)
            if reply.id in self._answers:
                self._answers.pop(reply.id).set_result(reply)

    def flush(self):
        pass

    def allow_messages_up_to(self, size):
        pass

    def count_cut(self, why):
        pass

    def hang_up(self, code=1000):
        self.cut("hung up")

    def cut(self, why="the link dropped"):
        if not self.closed:
            self.closed = why
            self._unread.put_nowait(None)
            for answer in self._answers.values():
                answer.set_result(self.dismissal or Refused("link-lost", why))

    async def ask(self, request):
        """Returns the answer, or raises Refusal."""
        assert not self.closed, self.dismissal or self.closed
        self._last_id = request.id = self._last_id + 1
        answer = self._answers[request.id] = asyncio.get_running_loop().create_future()
        self.arrive(codec.encode(request))
        async with asyncio.timeout(600):
            reply = await answer
        if isinstance(reply, Refused):
            raise Refusal(reply.code, reply.reason)
        return reply

    async def refused(self, request):
        """Returns the refusal's code."""
        try:
            await self.ask(request)
        except Refusal as refusal:
            return refusal.code
        raise AssertionError(f"{request} was not refused")

    async def until(self, condition, seconds=30):
        async with asyncio.timeout(seconds):
            while not (value := condition(self.state)):
                await asyncio.sleep(0.05)
        return value

    def play(self, move):
        return self.ask(race.Play(move, self.state.board.step))

    async def score(self):
        """Send one card home."""
        while not (homing := [move for move in self.state.board.offers if move.endswith(">f")]):
            await self.play("draw")
        await self.play(homing[0])

    def organise(self, action, name="", **fields):
        return self.ask(events.Organise(self.state.event.event, action, name, **fields))

    def all(self, kind):
        return [reply for reply in self.heard if isinstance(reply, kind)]

    @property
    def dismissal(self):
        return next((refused for refused in self.all(Refused) if refused.final), None)


class Cluster(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self.memory = Memory()
        self.nodes = []
        self.bugs = []
        self.letters, self.push_status = [], 201
        self._seeds = Random(1)

    def emit(self, record):
        self.bugs.append(record)

    async def __aenter__(self):
        logging.getLogger().addHandler(self)
        return self

    async def __aexit__(self, *_):
        for node in list(self.nodes):
            await self.stop(node)
        logging.getLogger().removeHandler(self)
        for bug in self.bugs:
            raise bug.exc_info[1] if bug.exc_info else AssertionError(bug.getMessage())

    async def start(self, **settings):
        clock = asyncio.get_running_loop().clock
        config = Config(**{"data": Path(), "pool": 0} | settings)
        runtime = Runtime(clock, Random(self._seeds.random()), InlinePool, self._post)
        node = Node(config, MemoryStore(self.memory, clock), runtime)
        node.server.address = Address("127.0.0.1", 4040, "plain")
        self.nodes.append(node)
        await start_node(node)
        return node

    async def _post(self, letter):
        self.letters.append(letter)
        return self.push_status

    async def stop(self, node):
        self.nodes.remove(node)
        await node.runtime.tasks.stop()
        await node.store.close()

    async def greeted(self, node=None, address="127.0.0.1"):
        """A new connection to this node, or to the first, which is started if there is none."""
        node = node or (self.nodes[0] if self.nodes else await self.start())
        peer = FakePeer(address)
        node.runtime.tasks.start(Connection(node.backend, peer).run()).add_done_callback(lambda _: peer.cut())
        await peer.ask(Hello(codec.VERSION))
        return peer

    async def asking(self, name, device="new", address="127.0.0.1"):
        """The digits that a device is shown. Once it is let in, `connect` works for that `device`."""
        peer = await self.greeted(address=address)
        return (await peer.ask(AskIn(name, _secret(name, device), "A phone"))).digits

    async def connect(self, name, node=None, code=b"", device="", address="127.0.0.1"):
        """A signed-in connection. Each `device` has another secret."""
        peer = await self.greeted(node, address)
        peer.welcome = await peer.ask(SignIn(name, _secret(name, device), code))
        return peer

    async def onlooker(self, code=b"", node=None, address="127.0.0.1"):
        """A connection that watches with no name."""
        peer = await self.greeted(node, address)
        peer.welcome = await peer.ask(LookIn(code))
        return peer

    async def seated(self, *names, nodes=None, **options):
        """Peers in one waiting room, which the first has opened."""
        peers = [await self.connect(name, nodes and nodes[index]) for index, name in enumerate(names)]
        await peers[0].ask(race.OpenRace(race.Options(**{"players": len(names), "countdown": 0} | options)))
        for peer in peers[1:]:
            await peer.ask(race.Join(peers[0].state.race.join))
        return peers

    async def racing(self, *names, **options):
        peers = await self.seated(*names, **options)
        await start_racing(*peers)
        return peers

    async def event(
        self, organiser, *names, format="all-play", rounds=0, break_time=None, window=0, **options
    ):
        """The peers of these names, entered in a new event of the organiser's."""
        options = race.Options(**{"players": events.MOST_ENTRANTS, "countdown": 0} | options)
        await organiser.ask(events.OpenEvent("Club", options, format, rounds, break_time, window=window))
        code = organiser.state.event.join
        peers = [await self.connect(name, code=code) for name in names]
        for peer in peers:
            await peer.ask(race.Join(code))
        return peers

    async def skip(self, milliseconds, outage=False):
        """Put the calendar forward at once, and the store's clock too unless the time is an outage."""
        asyncio.get_running_loop().date_offset += milliseconds / 1000
        if not outage:
            self.memory.put_clock_forward(milliseconds)
        await asyncio.sleep(3)


async def start_node(node):
    await node.store.open()
    await node.start(await tie_to_key(node.store))


async def start_racing(*peers):
    for peer in peers:
        await peer.ask(race.Ready())
    for peer in peers:
        await peer.until(lambda state: state.board)


def _secret(name, device):
    return hashlib.sha256(f"{name} {device}".encode()).digest()
