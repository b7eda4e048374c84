"""The asyncio client that the curses client and `--json` are both built on."""

import asyncio
import contextlib
import random
import secrets
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeVar

from msgspec import structs
from websockets.exceptions import ConnectionClosed

from thieves_protocol import codec
from thieves_protocol.address import Address
from thieves_protocol.errors import BadInput, Refusal, ThievesError
from thieves_protocol.invites import Invite
from thieves_protocol.links import invite_link
from thieves_protocol.messages.base import Refused, Reply, Request
from thieves_protocol.messages.evenings import EnterEvent
from thieves_protocol.messages.events import EventView
from thieves_protocol.messages.lobby import Queue
from thieves_protocol.messages.race import (
    Board,
    Done,
    Forfeit,
    Join,
    Leave,
    OpenRace,
    Options,
    Play,
    Resume,
    Watch,
)
from thieves_protocol.messages.session import Invitation, Ping, Pong, Share, Shared, Welcome
from thieves_protocol.messages.windows import FollowWindow, WindowView
from thieves_protocol.text import plain

from .connection.connector import Connector, Naming
from .connection.dial import RETRYABLE, Connection, Unreachable
from .files.attempts import SeenDeals
from .files.folders import data_folder
from .model.state import Link, State

R = TypeVar("R", bound=Reply)
T = TypeVar("T")
# Called with each message, after the state has taken it in, and with None when only the link has changed.
Listener = Callable[[Reply | None], None]

_PING_ID = 1
_FIRST_DIAL_SECONDS = 8.0
_REDIAL_SECONDS = 2.2
_PING_AFTER_SILENCE = 1.0
_PING_AT_LEAST_EVERY = 5.0
_WARN_AFTER_SILENCE = 2.3
_REDIAL_AFTER_SILENCE = 7.0
_TOO_FAST_PAUSE = 0.5


@dataclass
class _Unanswered:
    request: Request
    answer: asyncio.Future[Reply]
    sent_at: float | None = None


class Client:
    """One player's link to a server. It reconnects by itself and returns to the same seat.

    `server` is `host:port`, a URL or an invite; with neither it nor `invite`, my local server is
    used, and started if need be. Use it as `async with Client(...) as client`.
    """

    welcome: Welcome

    def __init__(
        self,
        server: str | Address | None = None,
        name: str | None = None,
        *,
        invite: str | Invite | None = None,
        home: Path | None = None,
        any_name: bool = False,
        naming: Naming | None = None,
    ) -> None:
        self.state = State()
        self.error: ThievesError | None = None  # why the link is closed for good
        self.public_port = 0  # after `share` with an address: the port on this machine that it must lead to
        self._connector = Connector(home or data_folder(), server, invite, name, any_name, naming or Naming())
        self._seen_deals = SeenDeals(home or data_folder())
        self._listeners: list[Listener] = []
        self._unanswered: dict[int, _Unanswered] = {}
        self._last_id = _PING_ID
        self._outbox: asyncio.Queue[bytes] | None = None
        self._following: Request | None = None
        self._task: asyncio.Task[None] | None = None
        self._heard_at = self._ping_at = self._clock_at = 0.0
        self._clock = 0
        self._store_down = ""
        self._is_that_me: Callable[[Refusal], Awaitable[bool]] | None = None

    async def __aenter__(self) -> Self:
        await self.connect()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def connect(self) -> None:
        """Raises ThievesError. Only this first attempt can fail for an unreachable server."""
        connection, self.welcome = await self._connector.connect(_FIRST_DIAL_SECONDS)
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

    @property
    def invitation(self) -> Invitation | None:
        """What the invite that this client came with opens."""
        return self._connector.invitation

    @property
    def is_local(self) -> bool:
        return self._connector.is_local

    @property
    def server(self) -> str | None:
        """The server as `--server` would name it; None for my local one."""
        return self._connector.place

    @property
    def name(self) -> str | None:
        """If `connect` was refused for the name, set another and connect again."""
        return self._connector.name

    @name.setter
    def name(self, name: str) -> None:
        self._connector.name = name

    def now(self) -> int:
        """The server's clock, in milliseconds. It stands still while the server waits for its store."""
        return self._clock + (0 if self._store_down else int((time.monotonic() - self._clock_at) * 1000))

    def invite(self, code: bytes) -> str:
        return str(Invite(self.welcome.address, code))

    def link(self, code: bytes) -> str:
        """The invite for a browser. It is empty if browsers cannot reach this server."""
        return invite_link(self.welcome.site, self.invite(code))

    def listen(self, listener: Listener) -> Callable[[], None]:
        """Returns the function that stops it."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    async def until(self, condition: Callable[[State], T | None]) -> T:
        """Wait until the condition gives something true, and return that. Raises `error` if the link ends."""
        met: asyncio.Future[T] = asyncio.get_running_loop().create_future()

        def check(_: Reply | None) -> None:
            if met.done():
                return
            try:
                if value := condition(self.state):
                    met.set_result(value)
                elif self.error:
                    met.set_exception(self.error)
            except Exception as error:
                met.set_exception(error)

        stop = self.listen(check)
        try:
            check(None)
            return await met
        finally:
            stop()

    def send(self, request: Request) -> asyncio.Future[Reply]:
        """Send now, or once the link is back. The future gives the answer, or raises Refusal."""
        answer: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
        # Reading the exception stops asyncio from warning about a refusal that nobody awaits.
        answer.add_done_callback(lambda done: done.cancelled() or done.exception())
        if isinstance(request, Join | EnterEvent) and request.me is None and not self._is_that_me:
            # A script cannot say whether a listed name is its own, and must still get in.
            request = structs.replace(request, me=False)
        asked = _Unanswered(structs.replace(request, id=self._new_id()), answer)
        if self.error:
            answer.set_exception(self.error)
        elif len(codec.encode(asked.request)) > codec.MAX_REQUEST_BYTES:
            answer.set_exception(Refusal("too-long", "that is too long to send to a server"))
        else:
            self._unanswered[asked.request.id] = asked
            self._transmit(asked)
        return answer

    async def ask(self, request: Request, kind: type[R]) -> R:
        """Send a request whose answer is of this kind."""
        try:
            answer = await self.send(request)
        except Refusal as refusal:
            if refusal.code != "is-that-you" or not self._is_that_me:
                raise
            answer = await self.send(structs.replace(request, me=await self._is_that_me(refusal)))
        if not isinstance(answer, kind):
            raise ThievesError("the server gave an answer of the wrong kind")
        return answer

    async def patiently(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """Try again for as long as the server says only that requests come too fast."""
        while True:
            try:
                return await attempt()
            except Refusal as refusal:
                if refusal.code != "too-fast" or refusal is self.error:
                    raise
            await asyncio.sleep(_TOO_FAST_PAUSE)

    def play(self, move: str, auto: bool = False) -> asyncio.Future[Reply]:
        """Play a move, a pile, `undo`, `redo`, `elsewhere` or `auto`; the future gives the stored Board.

        Calls need not wait for each other. Each is played at most once, also across a reconnect, and
        a refusal drops the ones behind it with the code `stale`.
        """
        board = self.state.board
        return self.send(Play(move, (board.step if board else 0) + len(self._pending(Play)), auto))

    async def open_race(self, options: Options | None = None) -> None:
        await self.send(OpenRace(options or Options(), secrets.token_bytes(16)))

    def ask_about_listed_names(self, is_that_me: Callable[[Refusal], Awaitable[bool]]) -> None:
        """Call this to be asked whether a name like mine on an event's list is mine."""
        self._is_that_me = is_that_me

    async def accept(self, me: bool | None = None) -> None:
        """Take the seat, or the view, that my invite opens. `me` claims a listed name that is like mine."""
        invite, invitation = self._connector.invite, self.invitation
        if invite is None or invitation is None:
            raise BadInput("this client has no invite")
        if invitation.opens not in ("server", "identity"):
            watching = invitation.opens.endswith("watch")
            await self.ask(Watch(invite.code) if watching else Join(invite.code, me), Reply)

    async def share(self, public_url: str = "") -> None:
        """Share my game, and those that I open until I leave one, on the LAN or by this address."""
        shared = await self.ask(Share(self._connector.local.token(), public_url), Shared)
        self.public_port = shared.port if public_url else 0

    def keep_name(self) -> None:
        """Use this name on this server from now on, whenever none is given."""
        self._connector.keep_name()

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
        returning = self._rejoin_request()
        if returning:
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
                        raise Refusal(reply.code, plain(reply.reason))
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

    def _rejoin_request(self) -> Request | None:
        race, window, request = self.state.race, self.state.window, self._following
        if window and not window.event and (window.turn or window.day):
            # Asking for the daily race again could lead to another day's.
            request = FollowWindow(window.window, seat=False)
        unpaired = isinstance(request, Queue) and race is not None and race.rated and not race.starts_at
        if race and race.you is not None and not race.event and not unpaired:
            request = Resume(race.race)
        return None if request is None else structs.replace(request, id=self._new_id())

    def _resume_sending(self, outbox: asyncio.Queue[bytes]) -> None:
        """After a reconnect, settle the moves whose answers were lost, and send the other requests."""
        self._outbox = outbox
        board = self.state.board
        for asked in list(self._unanswered.values()):
            if isinstance(asked.request, Play) and board and asked.request.step < board.step:
                self._settle(asked, board)
            else:
                self._transmit(asked)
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
        refused.reason = plain(refused.reason)
        refusal = Refusal(refused.code, refused.reason)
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

    def _set_link(self, link: Link, reason: str = "") -> None:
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
