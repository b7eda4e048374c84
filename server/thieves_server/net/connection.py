"""One connection's requests: each is read, limited, handled and answered in turn."""

import asyncio
import contextlib
from typing import NamedTuple

import msgspec

from thieves_protocol import codec
from thieves_protocol.errors import BadInput, Refusal, RefusalCode, ThievesError
from thieves_protocol.messages.base import Refused, Request
from thieves_protocol.messages.session import SignIn

from ..handlers.registry import Route, Routes
from ..runtime import logging
from ..runtime.config import Config
from ..runtime.context import Runtime
from ..runtime.rate_limit import RateLimit
from ..service import permissions
from ..service.health import Health, waiting_reason
from ..service.session import Session
from ..store.base import Unavailable
from .socket import Socket

BURST_SECONDS = 10
SIGN_IN_SECONDS = 15
# Once a player has signed in, a request that is too long is refused up to this size. The link then stays.
LONGEST_REFUSED_BYTES = 1024 * 1024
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


class _Envelope(msgspec.Struct):
    id: int = 0


class Connection:
    def __init__(self, backend: Backend, socket: Socket) -> None:
        self.socket = socket
        self.session = Session(socket, backend.runtime)
        self._backend, self._runtime = backend, backend.runtime
        self._burst = max(backend.config.max_rate * BURST_SECONDS, _LEAST_BURST)
        self._rate = RateLimit(backend.runtime.clock, backend.config.max_rate, self._burst)
        self._opened_at = backend.runtime.clock.monotonic()
        self._slow = 0
        self._frames = self._frames_at_last_check = 0

    async def run(self) -> None:
        session = self.session
        self._backend.sessions.add(session)
        try:
            while not session.closed and (frame := await self.socket.receive()) is not None:
                self._frames += 1
                if self._frames % _YIELD_EVERY == 0 and self.socket.has_unread:
                    # Reading a buffered frame never waits, so other connections are given a turn here.
                    await asyncio.sleep(0)
                if request := self._admit(frame):
                    route = self._backend.routes[type(request)]
                    if route.slow:
                        self._slow += 1
                        self._runtime.tasks.start(self._answer_slowly(route, request))
                    else:
                        async with session.turn:
                            await self._answer(route, request)
                        if type(request) is SignIn and session.signed_in:
                            self.socket.longest_message = LONGEST_REFUSED_BYTES
        finally:
            self._backend.sessions.discard(session)
            self._runtime.counts["departed"] += 1
            session.close()

    def check(self, now: float) -> None:
        """Called each second."""
        session = self.session
        self.socket.check(now)
        if not session.signed_in and now - self._opened_at > SIGN_IN_SECONDS:
            self.socket.cut("never signed in")
        elif session.turn.locked() and self._frames == self._frames_at_last_check:
            # The client's pings are queued behind a request that waits, so it would think the link dead.
            session.send(self._backend.health.pong())
        self._frames_at_last_check = self._frames

    def _admit(self, frame: bytes | str) -> Request | None:
        """The request, or None after refusing it."""
        if len(frame) > codec.MAX_REQUEST_BYTES:
            reason = f"that request is too long: a message has at most {codec.MAX_REQUEST_BYTES // 1024} KiB"
            self._refuse(_id_of(frame), RefusalCode.BAD_FRAME, reason)
            self._spend(min(len(frame) // _BYTES_A_MESSAGE, self._burst // 2))
            return None
        try:
            request = codec.decode_request(frame)
        except BadInput as error:
            unknown = isinstance(error, codec.UnknownMessage)
            code = RefusalCode.UNKNOWN_MESSAGE if unknown else RefusalCode.BAD_FRAME
            self._refuse(getattr(error, "id", 0), code, str(error))
            self._spend(_UNREADABLE_COST + len(frame) // _BYTES_A_MESSAGE)
            return None
        route = self._backend.routes[type(request)]
        if not self._spend(route.cost + len(frame) // _BYTES_A_MESSAGE):
            self._refuse(
                request.id,
                RefusalCode.TOO_FAST,
                f"slow down: at most {self._backend.config.max_rate} a second",
            )
        elif route.slow and self._slow >= _MOST_SLOW_AT_ONCE:
            self._refuse(request.id, RefusalCode.BUSY, "the server is still working on what you asked before")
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
            permissions.check_request(self.session, request)
            if reply := await route.handle(self.session, request):
                reply.id = request.id
                self.session.send(reply)
        except Refusal as refusal:
            self._refuse(request.id, refusal.code, refusal.reason)
        except Unavailable as error:
            self._refuse(request.id, RefusalCode.UNAVAILABLE, waiting_reason(error))
        except ThievesError as error:
            self._refuse(request.id, RefusalCode.BAD_INPUT, str(error))
        except Exception as error:
            logging.bug(error, request=type(request).__name__)
            self._runtime.counts["bugs"] += 1
            self._refuse(request.id, RefusalCode.BUG, "the server failed at that; its log has the details")

    def _refuse(self, id: int, code: str, reason: str) -> None:
        self._runtime.counts["refusals"] += 1
        self.session.send(Refused(code, reason, id=id))


def _id_of(frame: bytes | str) -> int:
    """The other fields are skipped without being built, so this is quick whatever they hold."""
    with contextlib.suppress(msgspec.DecodeError, RecursionError, UnicodeError):
        return msgspec.msgpack.decode(frame, type=_Envelope).id if isinstance(frame, bytes) else 0
    return 0
