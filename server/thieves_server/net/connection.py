"""One connection's requests: each is read, limited, handled and answered in turn."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from thieves_protocol import codec
from thieves_protocol.errors import BadInput, Refusal, RefusalCode, ThievesError
from thieves_protocol.messages.base import Ok, Refused, Request
from thieves_protocol.messages.race import Play
from thieves_protocol.messages.session import SignIn

from ..handlers.registry import ANSWERED, Route, Routes
from ..runtime import logging
from ..runtime.config import Config
from ..runtime.context import Runtime
from ..runtime.rate_limit import RateLimit
from ..service import permissions
from ..service.accounts.access import Access
from ..service.health import Health, waiting_reason
from ..service.session import Session
from ..store.base import Unavailable
from .socket import Socket

BURST_SECONDS = 10
SIGN_IN_SECONDS = 15
# Once a player has signed in, a request that is too long is refused up to this size. The link then stays.
LONGEST_REFUSED_BYTES = 1024 * 1024
_CHECK_EVERY_SECONDS = 5
_MOST_SLOW_AT_ONCE = 3
_YIELD_EVERY = 16
_UNREADABLE_COST = 20
# A long record is much work, so a long frame counts as many messages.
_BYTES_A_MESSAGE = 256
_LEAST_BURST = 400
_POLICY_VIOLATION = 1008


class Backend(NamedTuple):
    """What the network layer is given of a node."""

    config: Config
    runtime: Runtime
    routes: Routes
    sessions: set[Session]
    health: Health
    access: Access
    play: Callable[[Session, Play, Callable[[Exception | None], None]], None]
    calendar_feed: Callable[[str], Awaitable[bytes | None]]


class Connection:
    def __init__(self, backend: Backend, socket: Socket) -> None:
        self.socket = socket
        self.session = Session(socket, backend.runtime)
        self._backend, self._runtime = backend, backend.runtime
        self._burst = max(backend.config.max_rate * BURST_SECONDS, _LEAST_BURST)
        self._rate = RateLimit(backend.runtime.clock, backend.config.max_rate, self._burst)
        self._opened_at = backend.runtime.clock.monotonic()
        self.check_at = self._opened_at
        self._slow = self._frames = 0
        self._request: Request | None = None  # the latest that took the session's lock
        self._request_at_last_check: Request | None = None

    async def run(self) -> None:
        session = self.session
        self._backend.sessions.add(session)
        self.socket.shortcut = self._take_move
        try:
            while not session.closed and (frame := await self.socket.receive()) is not None:
                self._frames += 1
                if self._frames % _YIELD_EVERY == 0 and self.socket.has_unread:
                    # Reading a buffered frame never waits, so other connections are given a turn here.
                    await asyncio.sleep(0)
                async with session.lock:
                    if request := self._admit(frame):
                        await self._handle(request)
        finally:
            self._backend.sessions.discard(session)
            self._runtime.counts["departed"] += 1
            session.close()

    def check(self, now: float) -> None:
        """Called once `check_at` has come, and each second while the session's lock is taken."""
        session, socket = self.session, self.socket
        socket.check(now)
        if session.signed_in:
            self.check_at = now + _CHECK_EVERY_SECONDS
        if not session.signed_in and now - self._opened_at > SIGN_IN_SECONDS:
            socket.cut("never signed in")
        elif session.lock.taken and self._request is self._request_at_last_check:
            # The client's pings are queued behind a request that waits, so it would think the link dead.
            session.send(self._backend.health.pong())
        self._request_at_last_check = self._request

    def _take_move(self, frame: bytes) -> bool:
        """Play a move without the cost of waking `run`. False for anything else."""
        session, request = self.session, codec.decode_frequent(frame)
        # Only a player who has signed in can be at a race, and a move needs no other permission.
        if type(request) is not Play or session.lock.taken or not session.visit:
            return False
        if self._rate.spend() < 0:
            # It is given back, since `run` counts it again as it refuses the move.
            self._rate.spend(-1)
            return False
        session.lock.taken, self._request = True, request
        self._backend.play(session, request, self._move_ended)
        return True

    def _move_ended(self, error: Exception | None) -> None:
        self.session.lock.release()
        if error and self._request:
            self._refuse_for(self._request, error)

    async def _handle(self, request: Request) -> None:
        route, self._request = self._backend.routes[type(request)], request
        if route.slow:
            self._slow += 1
            self._runtime.tasks.start(self._answer_slowly(route, request))
            return
        await self._answer(route, request)
        if type(request) is SignIn and self.session.signed_in:
            self.socket.allow_messages_up_to(LONGEST_REFUSED_BYTES)

    def _admit(self, frame: bytes | str) -> Request | None:
        """The request, or None after refusing it."""
        if len(frame) > codec.MAX_REQUEST_BYTES:
            reason = f"that request is too long: a message has at most {codec.MAX_REQUEST_BYTES // 1024} KiB"
            self._refuse(codec.find_id(frame), Refusal(RefusalCode.BAD_FRAME, reason))
            self._spend(min(len(frame) // _BYTES_A_MESSAGE, self._burst // 2))
            return None
        try:
            request = codec.decode_request(frame)
        except BadInput as error:
            unknown = isinstance(error, codec.UnknownMessage)
            code = RefusalCode.UNKNOWN_MESSAGE if unknown else RefusalCode.BAD_FRAME
            self._refuse(getattr(error, "id", 0), Refusal(code, str(error)))
            self._spend(_UNREADABLE_COST + len(frame) // _BYTES_A_MESSAGE)
            return None
        route, most = self._backend.routes[type(request)], self._backend.config.max_rate
        if not self._spend(route.cost + len(frame) // _BYTES_A_MESSAGE):
            self._refuse(request.id, Refusal(RefusalCode.TOO_FAST, f"slow down: at most {most} a second"))
        elif route.slow and self._slow >= _MOST_SLOW_AT_ONCE:
            reason = "the server is still working on what you asked before"
            self._refuse(request.id, Refusal(RefusalCode.BUSY, reason))
        else:
            return request
        return None

    def _spend(self, cost: int) -> bool:
        left = self._rate.spend(cost)
        if left < -self._burst:
            self.socket.count_cut("flooding")
            self.socket.hang_up(_POLICY_VIOLATION)
            self.session.dismiss(RefusalCode.TOO_FAST, "you sent too many messages")
        return left >= 0

    async def _answer_slowly(self, route: Route, request: Request) -> None:
        try:
            await self._answer(route, request)
        finally:
            self._slow -= 1

    async def _answer(self, route: Route, request: Request) -> None:
        if self.session.closed:
            # The client sends an unanswered request again after reconnecting, but drops a refused one.
            return
        try:
            permissions.check_request(self.session, request, route.needs)
            if (reply := await route.handle(self.session, request) or Ok()) is not ANSWERED:
                reply.id = request.id
                self.session.send(reply)
        except Exception as error:
            self._refuse_for(request, error)

    def _refuse_for(self, request: Request, error: Exception) -> None:
        if isinstance(error, Refusal):
            refusal = error
        elif isinstance(error, Unavailable):
            refusal = Refusal(RefusalCode.UNAVAILABLE, waiting_reason(error))
        elif isinstance(error, ThievesError):
            refusal = Refusal(RefusalCode.BAD_INPUT, str(error))
        else:
            logging.bug(error, request=type(request).__name__)
            self._runtime.counts["bugs"] += 1
            refusal = Refusal(RefusalCode.BUG, "the server failed at that; its log has the details")
        self._refuse(request.id, refusal)

    def _refuse(self, id: int, refusal: Refusal) -> None:
        self._runtime.counts["refusals"] += 1
        self.session.send(Refused.of(refusal, id))
