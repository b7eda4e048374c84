"""One connection, as the services see it: who it is, and what it follows."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple, Protocol, TypeVar, TypeVarTuple

from thieves_protocol import codec
from thieves_protocol.errors import Refusal
from thieves_protocol.messages.base import Refused, Reply
from thieves_protocol.messages.session import Role

from ..domain.race.state import Race
from ..runtime.context import Runtime
from ..runtime.lock import Lock
from ..runtime.process_pool import ProcessPool
from ..store.base import Unavailable

T = TypeVar("T")
Args = TypeVarTuple("Args")


class Peer(Protocol):
    """The other end of a connection."""

    address: str
    encrypted: bool
    shared: bool

    @property
    def backlog(self) -> int:
        """Bytes that it has not taken yet."""

    def push(self, frame: bytes) -> None:
        """Send in a moment. A peer that falls too far behind is cut off."""

    def flush(self) -> None:
        """Send what has been pushed, now."""

    def hang_up(self) -> None:
        """Close, after what has been pushed."""

    def cut(self, why: str) -> None:
        """Close at once."""


class Player(NamedTuple):
    id: str
    name: str  # empty for an onlooker, who has no account
    role: Role
    address: str = ""
    device: bytes = b""  # the digest of the secret that it signed in with
    kicks: int = 0  # as counted at sign-in; one more ends this connection
    guest_of: tuple[str, ...] = ()  # the events and races whose invites let a guest in
    member: bool = False  # listed in the club, or one of the server's organisers
    visiting: bool = False  # came by a personal server's shared port, and is not its owner
    owner: bool = False  # of a personal server
    door: bytes = b""  # for an onlooker: `AccessRecords.door` when they were let in
    invite: bytes = b""  # for an onlooker: the code that they came with

    async def run_in(self, pool: ProcessPool, work: Callable[[*Args], T], *arguments: *Args) -> T:
        """Have another process do something in this player's turn."""
        return await pool.run_for(self.address, self.id, work, *arguments)


class Visit(Protocol):
    """A session's stay at one race."""

    def leave(self) -> None: ...


class Subscription(Protocol):
    """What takes a session from race to race: the quick-match queue, or an event."""

    def race_changed(self, race: Race) -> None:
        """The session has arrived at this race, or the race has changed phase or been settled."""

    def role_changed(self) -> None:
        """The session's player has another role now."""

    def stop(self) -> None: ...


class Session:
    player: Player  # set at sign-in, and kept true by Access

    def __init__(self, peer: Peer, runtime: Runtime) -> None:
        self.peer = peer
        self.token = runtime.random.randbytes(8)
        self.greeted = self.signed_in = self.closed = False
        self.visit: Visit | None = None
        self.subscription: Subscription | None = None
        self.lists: Subscription | None = None
        self.featured: Subscription | None = None
        self.news: Subscription | None = None
        self.waiting: Subscription | None = None  # for a quick match, while it does something else
        self.at_home = False  # whether it has queued or looked at who is online, and so shows there itself
        self.upload = b""  # the pieces of a roster so far
        # This is held for each request and each `later`, so that a session does one thing at a time.
        self.lock = Lock()
        self.on_close: Callable[[Session], None] | None = None
        self._tasks = runtime.tasks

    def send(self, reply: Reply) -> None:
        self.peer.push(codec.encode(reply))

    def dismiss(self, code: str, reason: str) -> None:
        """End the connection, and tell the client not to come back."""
        self.send(Refused(code, reason, final=True))
        self.peer.hang_up()
        self.close()

    def drop(self, why: str) -> None:
        """End the connection at once. The client will reconnect, and be sent everything afresh."""
        self.peer.cut(why)
        self.close()

    def later(self, work: Callable[[], Awaitable[object]]) -> None:
        """Do something for this session that it did not ask for, between its requests."""

        async def run() -> None:
            async with self.lock:
                try:
                    if not self.closed:
                        await work()
                except Unavailable:
                    # The client will reconnect and ask for the same again.
                    self.peer.cut("store down")
                except Refusal as refusal:
                    self.dismiss(refusal.code, refusal.reason)

        self._tasks.start(run())

    def go_to(self, visit: Visit | None) -> None:
        old, self.visit = self.visit, visit
        if old:
            old.leave()

    def subscribe(self, subscription: Subscription | None) -> None:
        old, self.subscription = self.subscription, subscription
        if old:
            old.stop()

    def close(self) -> None:
        self.closed = True
        self.subscribe(None)
        self.go_to(None)
        for following in filter(None, (self.lists, self.featured, self.news, self.waiting)):
            following.stop()
        on_close, self.on_close = self.on_close, None
        if on_close:
            on_close(self)
