"""The link to a server: each request gets one answer, however often the connection drops."""

import asyncio
import contextlib
import random
import time
from collections.abc import Callable
from dataclasses import dataclass

from msgspec import structs
from websockets.exceptions import ConnectionClosed

from thieves_protocol import codec
from thieves_protocol.errors import Refusal, ThievesError
from thieves_protocol.messages.base import Refused, Reply, Request
from thieves_protocol.messages.evenings import EnterEvent
from thieves_protocol.messages.events import EventView, FollowEvent
from thieves_protocol.messages.lobby import Queue
from thieves_protocol.messages.race import Board, Done, Forfeit, Leave, Play, Resume, Watch
from thieves_protocol.messages.session import Ping, Pong, Shared, Welcome
from thieves_protocol.messages.windows import FollowWindow, WindowView
from thieves_protocol.text import plain

from ..files.attempts import SeenDeals
from ..model.state import LinkState, State
from .connector import Connector
from .dial import RETRYABLE, Connection, Unreachable

# Called with each message, after the state has taken it in, and with None when only the link has changed.
Listener = Callable[[Reply | None], object]

_PING_ID = 1
_FIRST_DIAL_SECONDS = 8.0
_REDIAL_SECONDS = 2.2
_PING_AFTER_SILENCE = 1.0
_PING_AT_LEAST_EVERY = 5.0
_WARN_AFTER_SILENCE = 2.3
_REDIAL_AFTER_SILENCE = 7.0


@dataclass
class _Unanswered:
    request: Request
    answer: asyncio.Future[Reply]
    sent_at: float | None = None


class Link:
    """It keeps `state` in step with the server. The page's `client.js` must reconnect in the same way."""

    welcome: Welcome

    def __init__(self, connector: Connector, seen_deals: SeenDeals) -> None:
        self.state = State()
        self.error: ThievesError | None = None  # why the link is closed for good
        self._connector, self._seen_deals = connector, seen_deals
        self._listeners: list[Listener] = []
        self._unanswered: dict[int, _Unanswered] = {}
        self._last_id = _PING_ID
        self._outbox: asyncio.Queue[bytes] | None = None
        self._following: Request | None = None
        self._task: asyncio.Task[None] | None = None
        self._heard_at = self._ping_at = self._clock_at = 0.0
        self._clock = 0
        self._store_down = ""

    async def connect(self) -> None:
        """Raises ThievesError, also if it cannot be reached. It replaces any connection, as a drop does."""
        connection, welcome = await self._connector.connect(_FIRST_DIAL_SECONDS)
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
            self._lose_link()
        self.welcome = welcome
        self._set_clock(self.welcome.now)
        self._set_link("ok")
        self._task = asyncio.create_task(self._stay_connected(connection))
        # A task that is cancelled before its first step runs none of its own clean-up.
        self._task.add_done_callback(lambda _: connection.socket.transport.abort())

    async def close(self, reason: ThievesError | None = None) -> None:
        """Hang up. A seat is kept, and its clock runs on."""
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        self._end(reason or ThievesError("the client is closed"))

    def now(self) -> int:
        """The server's clock, in milliseconds. It stands still while the server waits for its store."""
        return self._clock + (0 if self._store_down else int((time.monotonic() - self._clock_at) * 1000))

    def listen(self, listener: Listener) -> Callable[[], None]:
        """Returns the function that stops it."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def send(self, request: Request) -> asyncio.Future[Reply]:
        """Send now, or once the link is back. The future gives the answer, or raises Refusal."""
        answer: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
        # Reading the exception stops asyncio from warning about a refusal that nobody awaits.
        answer.add_done_callback(lambda done: done.cancelled() or done.exception())
        asked = _Unanswered(structs.replace(request, id=self._new_id()), answer)
        if self.error:
            answer.set_exception(self.error)
        elif len(codec.encode(asked.request)) > codec.MAX_REQUEST_BYTES:
            answer.set_exception(Refusal("too-long", "that is too long to send to a server"))
        else:
            self._unanswered[asked.request.id] = asked
            self._transmit(asked)
        return answer

    async def _stay_connected(self, connection: Connection) -> None:
        try:
            while True:
                await self._read_until_closed(connection)
                self._lose_link()
                connection = await self._redial()
        except ThievesError as error:
            self._end(error)
        except Exception as error:
            # A listener has a bug. Ending the link gives the error to whoever waits.
            failure = ThievesError(f"the client failed: {error!r}")
            failure.__cause__ = error
            self._end(failure)

    async def _redial(self) -> Connection:
        pause = 0.1
        while True:
            # The pause is random so that clients do not all reach a restarted server at once.
            await asyncio.sleep(pause * random.uniform(0.5, 1))
            try:
                connection, self.welcome = await self._connector.connect(_REDIAL_SECONDS)
            except Unreachable as error:
                self._set_link("down", str(error))
                pause = min(pause * 2, 0.8)
            else:
                self._store_down = ""
                self._set_clock(self.welcome.now)
                return connection

    async def _read_until_closed(self, connection: Connection) -> None:
        outbox: asyncio.Queue[bytes] = asyncio.Queue()
        self._heard_at = time.monotonic()
        tasks = [asyncio.create_task(task(connection, outbox)) for task in (self._write, self._watch_link)]
        if returning := _way_back(self.state, self._following):
            returning = structs.replace(returning, id=self._new_id())
            outbox.put_nowait(codec.encode(returning))
        else:
            self._resume_sending(outbox)
        try:
            async for frame in connection.socket:
                self._heard_at = time.monotonic()
                try:
                    reply = codec.decode_reply(frame)
                except codec.UnknownMessage:
                    continue
                if returning and reply.id == returning.id:
                    if isinstance(reply, Refused):
                        if reply.code in RETRYABLE:
                            return
                        raise reply.refusal()
                    self._resume_sending(outbox)
                else:
                    self._hear(reply)
        except ConnectionClosed:
            pass
        finally:
            self._outbox = None
            for task in tasks:
                task.cancel()
            connection.socket.transport.abort()

    @staticmethod
    async def _write(connection: Connection, outbox: asyncio.Queue[bytes]) -> None:
        with contextlib.suppress(ConnectionClosed):
            while True:
                await connection.socket.send(await outbox.get())

    async def _watch_link(self, connection: Connection, outbox: asyncio.Queue[bytes]) -> None:
        while True:
            await asyncio.sleep(0.25)
            now = time.monotonic()
            silence, since_ping = now - self._heard_at, now - self._ping_at
            if silence > _REDIAL_AFTER_SILENCE:
                connection.socket.transport.abort()
            elif min(silence, since_ping) > _PING_AFTER_SILENCE or since_ping > _PING_AT_LEAST_EVERY:
                # This comes before the warning, since a client that was itself held up has not asked yet.
                self._ping_at = now
                outbox.put_nowait(codec.encode(Ping(id=_PING_ID)))
            elif silence > _WARN_AFTER_SILENCE:
                self._set_link("stalled", "the server is not answering")

    def _resume_sending(self, outbox: asyncio.Queue[bytes]) -> None:
        self._outbox = outbox
        for asked in self._unanswered.values():
            self._transmit(asked)
        # The way back leads to a window, and not to the attempt that I was watching there.
        if (race := self.state.race) and race.window and race.you is None:
            self.send(Watch(race=race.race))
        self._set_link("ok")

    def _lose_link(self) -> None:
        for asked in list(self._unanswered.values()):
            if asked.sent_at is not None and not asked.request.repeatable:
                self._settle(asked, Refusal("link-lost", "the link dropped: that may not have arrived"))
        self._set_link("down", "the link dropped")

    def _transmit(self, asked: _Unanswered) -> None:
        if self._outbox is not None:
            asked.sent_at = time.monotonic()
            self._outbox.put_nowait(codec.encode(asked.request))

    def _hear(self, reply: Reply) -> None:
        if isinstance(reply, Pong):
            self._hear_pong(reply)
        if self._outbox is not None:
            self._set_link("waiting" if self._store_down else "ok", self._store_down)
        asked = self._unanswered.get(reply.id)
        if isinstance(reply, Refused):
            self._hear_refusal(reply, asked)
            return
        if isinstance(reply, Shared):
            self.welcome.address, self.welcome.site = reply.address, reply.site
        if isinstance(reply, EventView):
            self._connector.keep_name_in_event(reply)
        race = self.state.race
        fresh = self.state.take(reply)
        if self.state.window and self.state.window_check and isinstance(reply, Board | WindowView):
            self._seen_deals.merge(*self.state.window_check)
        if race and (self.state.race is None or self.state.race.race != race.race):
            # These were meant for the last race. Sent again after a reconnect, they would act on this one.
            self._drop(Play, Done, Forfeit)
        if self._outbox is None and (board := self.state.board):
            # After a drop, my board shows which moves were stored though their answers were lost.
            for move in self._pending(Play):
                if isinstance(move.request, Play) and move.request.step < board.step:
                    self._settle(move, board)
        if asked:
            # Someone's attempt is watched from within its window, which is still what I follow.
            aside = isinstance(asked.request, Watch) and asked.request.race and self.state.window
            if asked.request.follows and not aside:
                self._following = asked.request
            elif isinstance(asked.request, Leave):
                self._following = self.state.event = self.state.window = None
                self.state.leave()
            self._settle(asked, reply)
        if fresh:
            self._tell(reply)

    def _hear_pong(self, pong: Pong) -> None:
        if pong.id == _PING_ID and not self._store_down:
            self.state.round_trip = int((time.monotonic() - self._ping_at) * 1000)
        self._store_down = plain(pong.reason or "the server is waiting") if pong.waiting else ""
        self._set_clock(pong.now + (0 if pong.waiting else min(self.state.round_trip, 1000) // 2))

    def _hear_refusal(self, refused: Refused, asked: _Unanswered | None) -> None:
        refusal = refused.refusal()
        refused.reason = refusal.reason
        if refused.final:
            raise refusal
        if asked:
            self._settle(asked, refusal)
            if isinstance(asked.request, Play):
                self._drop(Play)
            self._tell(refused)

    def _pending(self, *kinds: type[Request]) -> list[_Unanswered]:
        return [asked for asked in self._unanswered.values() if isinstance(asked.request, kinds)]

    def _drop(self, *kinds: type[Request]) -> None:
        for asked in self._pending(*kinds):
            self._settle(asked, Refusal("stale", "the board changed before this move was played"))

    def _settle(self, asked: _Unanswered, outcome: Reply | ThievesError) -> None:
        del self._unanswered[asked.request.id]
        if asked.answer.done():
            return
        if isinstance(outcome, ThievesError):
            asked.answer.set_exception(outcome)
        else:
            asked.answer.set_result(outcome)

    def _new_id(self) -> int:
        self._last_id += 1
        return self._last_id

    def _set_clock(self, now: int) -> None:
        self._clock, self._clock_at = now, time.monotonic()

    def _set_link(self, link: LinkState, reason: str = "") -> None:
        if (link, reason) != (self.state.link, self.state.link_reason):
            self.state.link, self.state.link_reason = link, reason
            self._tell(None)

    def _tell(self, reply: Reply | None) -> None:
        for listener in list(self._listeners):
            listener(reply)

    def _end(self, error: ThievesError) -> None:
        if self.error is None:
            self.error = error
            for asked in list(self._unanswered.values()):
                self._settle(asked, error)
            self._set_link("closed", str(error))


def _way_back(state: State, following: Request | None) -> Request | None:
    """What takes a new connection to where the last one was."""
    race, window = state.race, state.window
    unpaired = isinstance(following, Queue) and race is not None and race.rated and not race.starts_at
    if race and race.you is not None and not race.event and not unpaired:
        return Resume(race.race)
    if window and not window.event and (window.turn or window.day):
        # Asking for the daily race again could lead to another day's.
        return FollowWindow(window.window, seat=False)
    if state.event and isinstance(following, EnterEvent):
        # Entering again would bring back someone whom the organiser has removed meanwhile.
        return FollowEvent(state.event.event, seat=True)
    return following
