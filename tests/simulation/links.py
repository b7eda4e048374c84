"""The real client, on simulated links to the nodes."""

import asyncio
import hashlib
import itertools
import os
from pathlib import Path

from websockets.exceptions import ConnectionClosedError

from tests.simulation.pipes import Pipe
from tests.support.cluster import FakePeer
from thieves_client.client import Client
from thieves_client.connection.dial import Connection, Unreachable
from thieves_protocol import codec
from thieves_protocol.address import Address
from thieves_protocol.messages.session import Greeting, Hello, SignIn, Welcome

ADDRESS = Address("127.0.0.1", 4040, "plain")
LINK_FAULTS = ("cut link", "lost requests", "lost replies", "late requests", "late replies")
_DELAY_SECONDS = 0.03
_SIGN_IN_SECONDS = 10


class _NodeEnd(FakePeer):
    def __init__(self, link):
        super().__init__(ADDRESS.host)
        self._link = link

    def push(self, frame):
        if not self.closed:
            self._link.down.send(self._link.arrive, frame)

    def check(self, now):
        pass

    def cut(self, why="the link dropped"):
        if not self.closed:
            self._link.down.send(self._link.arrive, None)
            super().cut(why)


class Link:
    """One connection. To the client, it is a websocket and that socket's transport."""

    def __init__(self, random, node_context, on_frame):
        self.up, self.down = Pipe(random, _DELAY_SECONDS, node_context), Pipe(random, _DELAY_SECONDS)
        self.node_end, self.transport = _NodeEnd(self), self
        self.closed = self._greeted = False
        self._random, self._on_frame = random, on_frame
        self._unread = asyncio.Queue()

    def suffer(self, fault):
        loop, seconds = asyncio.get_running_loop(), self._random.choice((0.3, 1, 3, 9))
        pipe = self.up if "requests" in fault else self.down
        if fault.startswith("late"):
            pipe.late_until = loop.time() + seconds
        elif fault.startswith("lost"):
            pipe.sever()
            loop.call_later(seconds, self.cut)
        else:
            self.cut()

    def cut(self):
        """The client finds out at once, and the node perhaps much later."""
        self.up.sever()
        self.up.lossy = False
        self.up.late_until = asyncio.get_running_loop().time() + self._random.choice((0, 0, 8))
        self.abort()
        self.up.send(self.node_end.cut)

    def abort(self):
        """What the client has sent may still reach the node."""
        if not self.closed:
            self.closed = True
            self.down.sever()
            self._unread.put_nowait(None)
            self.up.send(self.node_end.cut)

    def arrive(self, frame):
        self._unread.put_nowait(frame)

    async def send(self, frame):
        if not self.closed:
            self.up.send(self.node_end.arrive, frame)

    async def recv(self):
        if (frame := await self._unread.get()) is None:
            raise ConnectionClosedError(None, None)
        # The first frame is the greeting, whose signature has dice of its own.
        if self._greeted:
            self._on_frame(frame)
        self._greeted = True
        return frame

    def __aiter__(self):
        return self

    __anext__ = recv


class _Connector:
    def __init__(self, name, code, dial, run):
        self._dial, self._attempts = dial, itertools.count(1)
        self._claim = name, hashlib.sha256(name.encode()).digest(), code, run

    async def connect(self, seconds):
        link = self._dial()
        connection = Connection(link, ADDRESS, "simulated")
        try:
            async with asyncio.timeout(seconds):
                await connection.ask(Hello(codec.VERSION), Greeting)
            async with asyncio.timeout(_SIGN_IN_SECONDS):
                sign_in = SignIn(*self._claim, next(self._attempts))
                return connection, await connection.ask(sign_in, Welcome)
        except BaseException as error:
            link.abort()
            if isinstance(error, TimeoutError):
                raise Unreachable("no answer") from None
            raise

    def keep_name_in_event(self, view):
        pass


class SimulatedClient(Client):
    """`dial` gives a Link. Only the finding of the server and the keyring are replaced."""

    def __init__(self, name, code, dial, random):
        # No folder can be made under this one, so the client keeps no files, and carries on without them.
        super().__init__(ADDRESS, name, home=Path(os.devnull))
        self._connector = _Connector(name, code, dial, random.randbytes(16))
