"""One connection's requests: each is read, limited, handled and answered in turn."""

import asyncio
import time

from thieves_protocol import codec
from thieves_protocol.errors import BadInput, Refusal, RefusalCode, ThievesError
from thieves_protocol.messages.base import Refused, Request

from ..app.node import Node
from ..handlers import HANDLERS
from ..handlers.greeting import pong, waiting_reason
from ..handlers.registry import Handler, check_standing
from ..runtime import logging
from ..runtime.rate_limit import Allowance
from ..service.session import Session
from ..store.base import Unavailable
from .socket import Socket

BURST_SECONDS = 10
SIGN_IN_SECONDS = 15
_MOST_SLOW_AT_ONCE = 3
_YIELD_EVERY = 16
_UNREADABLE_COST = 20
# A long record is much work, so a long frame counts as many messages.
_BYTES_A_MESSAGE = 256
_LEAST_BURST = 400
_POLICY_VIOLATION = 1008


class Connection:
    def __init__(self, node: Node, socket: Socket) -> None:
        self.socket = socket
        self.session = Session(socket, node.tasks)
        self._node = node
        self._burst = max(node.config.max_rate * BURST_SECONDS, _LEAST_BURST)
        self._allowance = Allowance(node.config.max_rate, self._burst)
        self._opened_at = time.monotonic()
        self._slow = 0
        self._frames = self._frames_at_last_check = 0
        socket.on_cut = self._count_cut

    async def run(self) -> None:
        session = self.session
        self._node.sessions.add(session)
        try:
            while not session.closed and (frame := await self.socket.receive()) is not None:
                self._frames += 1
                if self._frames % _YIELD_EVERY == 0 and self.socket.has_unread:
                    # Buffered frames come without a pause, in which others could be served.
                    await asyncio.sleep(0)
                if request := self._admit(frame):
                    handler = HANDLERS[type(request)]
                    if handler.slow:
                        self._slow += 1
                        self._node.tasks.start(self._answer_slowly(handler, request))
                    else:
                        async with session.turn:
                            await self._answer(handler, request)
        finally:
            self._node.sessions.discard(session)
            self._node.departed += 1
            self.socket.on_cut = None
            session.close()

    def check(self, now: float) -> None:
        """Called each second."""
        session = self.session
        self.socket.check(now)
        if not session.signed_in and now - self._opened_at > SIGN_IN_SECONDS:
            self.socket.cut("never signed in")
        elif session.turn.locked() and self._frames == self._frames_at_last_check:
            # Its pings are queued behind a request that waits, so it would think the link dead.
            session.send(pong(self._node))
        self._frames_at_last_check = self._frames

    def _admit(self, frame: bytes | str) -> Request | None:
        """The request, or None after refusing it."""
        try:
            request = codec.decode_request(frame)
        except BadInput as error:
            unknown = isinstance(error, codec.UnknownMessage)
            self._refuse(getattr(error, "id", 0), "unknown-message" if unknown else "bad-frame", str(error))
            self._spend(_UNREADABLE_COST + len(frame) // _BYTES_A_MESSAGE)
            return None
        handler = HANDLERS[type(request)]
        if not self._spend(handler.cost + len(frame) // _BYTES_A_MESSAGE):
            self._refuse(
                request.id, RefusalCode.TOO_FAST, f"slow down: at most {self._node.config.max_rate} a second"
            )
        elif handler.slow and self._slow >= _MOST_SLOW_AT_ONCE:
            self._refuse(request.id, RefusalCode.BUSY, "the server is still working on what you asked before")
        else:
            return request
        return None

    def _spend(self, cost: int) -> bool:
        left = self._allowance.spend(cost)
        if left < -self._burst:
            self._count_cut("flooding")
            self.socket.hang_up(_POLICY_VIOLATION)
            self.session.dismiss(RefusalCode.TOO_FAST, "you sent too many messages")
        return left >= 0

    async def _answer_slowly(self, handler: Handler, request: Request) -> None:
        try:
            await self._answer(handler, request)
        finally:
            self._slow -= 1

    async def _answer(self, handler: Handler, request: Request) -> None:
        if self.session.closed:
            # Left unanswered, it is sent again to the next node. Refused, it would be dropped.
            return
        try:
            check_standing(self.session, handler.needs)
            if reply := await handler.handle(self._node, self.session, request):
                reply.id = request.id
                self.session.send(reply)
        except Refusal as refusal:
            self._refuse(request.id, refusal.code, refusal.reason)
        except Unavailable as error:
            self._refuse(request.id, RefusalCode.UNAVAILABLE, waiting_reason(self._node, str(error)))
        except ThievesError as error:
            self._refuse(request.id, RefusalCode.BAD_INPUT, str(error))
        except Exception as error:
            logging.bug(error, request=type(request).__name__)
            self._node.counts["bugs"] += 1
            self._refuse(request.id, RefusalCode.BUG, "the server failed at that; its log has the details")

    def _refuse(self, id: int, code: str, reason: str) -> None:
        self._node.counts["refusals"] += 1
        self.session.send(Refused(code, reason, id=id))

    def _count_cut(self, why: str) -> None:
        self._node.counts["shed"] += 1
        logging.info("connection shed", reason=why, address=self.socket.address)
