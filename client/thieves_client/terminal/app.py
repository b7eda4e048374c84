"""The running program: a stack of screens between the terminal and a client."""

import asyncio
import secrets
import signal
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from thieves_protocol.errors import ThievesError
from thieves_protocol.messages.base import Reply, Request
from thieves_protocol.messages.lobby import FollowLists, Wait, Waiting
from thieves_protocol.messages.news import FollowNews
from thieves_protocol.messages.session import Notice, Opens

from ..client import Client
from ..config.keys import spell_key
from ..config.settings import Settings
from ..files import notes
from ..model.state import State
from ..screens.base import Failed, Screen, Sent
from ..screens.canvas import BAD, FAINT, GOOD, PLAIN, WARNING, Canvas, Span, Style, wrap
from ..screens.events.screen import EventScreen
from ..screens.loading import after
from ..screens.menu import Menu
from ..screens.race.screen import RaceScreen
from ..screens.windows.screen import WindowScreen
from ..screens.words import capitalised
from .decoder import Click, Input, Paste, StalledPaste
from .display import Display
from .keyboard import Keyboard
from .news import NewsLine
from .signing_in import SigningIn

R = TypeVar("R", bound=Reply)
T = TypeVar("T")

LEAST_WIDTH, LEAST_HEIGHT = 80, 24
# News from the server is drawn at most this often. A key is always drawn at once.
_FRAME_SECONDS = 1 / 60


class App:
    """The `Shell` that screens talk to; `screens.base` documents those methods."""

    def __init__(self, display: Display, settings: Settings, client: Client, asks_name: bool = True) -> None:
        self.settings = settings
        self.menu_server = client.server
        self.status: Span = ("", PLAIN)
        self.exit_lines: list[str] = []
        self._display = display
        self._signing_in = SigningIn(self, None if asks_name else client.name)
        self._client = client
        self._connecting: asyncio.Task[None] | None = None
        self._screens: list[Screen] = []
        self._listing: Screen | None = None  # the one whose lists this connection follows
        self._news, self._follows_news = NewsLine(self), False
        self._canvas = Canvas(0, 0)
        self._painted_at = 0.0
        self._next_paint: asyncio.TimerHandle | None = None
        self._moves_unanswered = 0
        self._tasks: set[asyncio.Task[None]] = set()

    async def run(self, first: Callable[["App"], Screen]) -> int:
        """Returns the exit status once the last screen has closed. Raises what ended it otherwise."""
        loop = asyncio.get_running_loop()
        self._ended: asyncio.Future[int] = loop.create_future()
        # Whatever a callback raises ends the program, so that the terminal is restored before it shows.
        loop.set_exception_handler(self._crash)
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
            loop.add_signal_handler(number, self._end, 128 + number)
        loop.add_signal_handler(signal.SIGINT, self._end, 0)
        loop.add_signal_handler(signal.SIGWINCH, self._take, ["ctrl-l"])
        keyboard = Keyboard(self._take, lambda: self._end(128 + signal.SIGHUP))
        try:
            self.push(first(self))
            self._tick()
            return await self._ended
        finally:
            self._end(1)
            keyboard.close()
            for task in self._tasks:
                task.cancel()
            await self._client.close()

    @property
    def state(self) -> State:
        return self._client.state

    @property
    def name(self) -> str:
        return self._client.name or ""

    @property
    def server(self) -> str | None:
        return self._client.server

    def now(self) -> int:
        return self._client.now()

    def seconds(self) -> float:
        return time.monotonic()

    def date(self) -> float:
        return time.time()

    def later(self, screen: Screen, seconds: float, act: Callable[[], object]) -> None:
        asyncio.get_running_loop().call_later(seconds, lambda: screen in self._screens and act())

    def push(self, screen: Screen) -> None:
        self._screens.append(screen)
        screen.open()
        self._paint_soon()

    def close(self, screen: Screen, error: ThievesError | None = None) -> None:
        if screen not in self._screens:
            return
        del self._screens[self._screens.index(screen) :]
        if not self._screens:
            self._end(error or 0)
            return
        self._screens[-1].uncover()
        if error:
            self._complain(error)

    def dismiss(self, screen: Screen) -> None:
        if screen in self._screens[:-1]:
            self._screens.remove(screen)
        else:
            self.close(screen)

    def replace(self, old: Screen, new: Screen) -> None:
        if old in self._screens:
            self._screens[self._screens.index(old)] = new
            new.open()

    def surface(self, screen: Screen) -> None:
        if screen in self._screens[:-1]:
            self.close(self._screens[self._screens.index(screen) + 1])

    def race_or_event(self) -> Screen:
        if self.state.event:
            return EventScreen(self)
        return WindowScreen(self) if self.state.window else RaceScreen(self)

    def ring(self) -> None:
        if self.settings.bell:
            self._display.ring()

    def random_key(self) -> bytes:
        return secrets.token_bytes(16)

    def tell(self, text: str, style: Style = PLAIN) -> None:
        self.status = capitalised(text), style

    def with_client(
        self,
        work: Callable[[Client], Awaitable[T]],
        then: Callable[[T], object],
        failed: Failed | None = None,
    ) -> None:
        """Do something with the client once it is connected, unless another has replaced it by then."""
        client = self._client
        if self._connecting is None:
            client.listen(partial(self._hear, client))
            self._connecting = self._spawn(self._signing_in.connect(client))
        connecting = self._connecting

        async def run() -> None:
            try:
                await asyncio.shield(connecting)
                if client.error:
                    raise client.error
                outcome = await work(client)
            except ThievesError as error:
                if client is self._client:
                    (failed or self._complain)(error)
            else:
                if client is self._client:
                    then(outcome)

        self._spawn(run())

    def ask(
        self, request: Request, kind: type[R], then: Callable[[R], object], failed: Failed | None = None
    ) -> None:
        self.with_client(lambda client: client.ask(request, kind), then, failed)

    def send(self, request: Request, failed: Failed | None = None) -> None:
        self.ask(request, Reply, lambda _: None, failed)

    def play(self, move: str, auto: bool, failed: Failed) -> Sent:
        def answered(answer: asyncio.Future[Reply]) -> None:
            self._moves_unanswered -= 1
            if not answer.cancelled() and isinstance(error := answer.exception(), ThievesError):
                failed(error)
                self._paint_soon()

        self._moves_unanswered += 1
        sent = self._client.play(move, auto)
        sent.add_done_callback(answered)
        return sent

    def connect(self, server: str | None) -> None:
        if server != self._client.server or self._client.error:
            self._switch_to(self._signing_in.new_client(server))

    def accept(self, invite: str, then: Callable[[Opens], object], failed: Failed) -> None:
        async def enter(client: Client) -> Opens:
            await client.accept()
            assert client.invitation
            return client.invitation.opens

        self._switch_to(self._signing_in.new_client(None, invite))
        self.with_client(enter, then, failed)

    def use_name(self, name: str) -> None:
        async def keep(client: Client) -> None:
            self._signing_in.keep_name(client)
            until = " Next time, the name in your settings or your --name comes first."
            self.tell(f"You are {self.name} here." + until * bool(self.settings.name), GOOD)

        self._switch_to(Client(self.menu_server, name))
        self.with_client(keep, lambda _: None)

    def go(self, request: Request | None) -> None:
        # A connection follows one thing, so the screens of the last one must go.
        self._screens[:] = [it for it in self._screens[:1] if isinstance(it, Menu)]
        if request or not self._screens:
            self.push(after(self, request) if request else Menu(self))

    def share(self, internet: bool, then: Callable[[], object], failed: Failed) -> None:
        self.with_client(lambda client: client.share(internet=internet), lambda _: then(), failed)

    def invite(self, code: bytes) -> str:
        return self._client.invite(code)

    def link(self, code: bytes) -> str:
        return self._client.link(code)

    def copy(self, text: str) -> None:
        self._display.copy(text)
        self.tell("Offered to your terminal's clipboard. If it is not there, select the text above.")

    def save(self, name: str, text: str) -> None:
        try:
            self.tell(f"Saved as {notes.write_new(name, text)}", GOOD)
        except ThievesError as error:
            self._complain(error)

    def recall(self, topic: str) -> str:
        return notes.recall(self.settings.name, topic)

    def remember(self, topic: str, text: str) -> None:
        notes.remember(self.settings.name, topic, text)

    def _switch_to(self, client: Client) -> None:
        self._listing, self._follows_news = None, False
        if self._connecting:
            self._connecting.cancel()
        self._spawn(self._client.close())
        self._client, self._connecting = client, None

    def _hear(self, client: Client, reply: Reply | None) -> None:
        if client is not self._client or self._ended.done():
            return
        if isinstance(reply, Notice):
            self.tell(reply.text, WARNING)
        if reply is None and self.state.link == "down":
            self._listing, self._follows_news = None, False
        if self.state.link == "ok" and client.welcome.name and not self._follows_news:
            self._follows_news = True
            self.send(FollowNews(), lambda _: None)
            if (waiting := self.state.latest(Waiting)) and waiting.game:
                self.send(Wait(waiting.game))
        if reply is not None:
            for screen in list(self._screens):
                screen.hear(reply)
            self._news.hear(reply)
        elif client.error and client.error.__cause__:
            self._end(client.error.__cause__)
        elif client.error:
            if stranded := [screen for screen in self._screens if not screen.works_offline]:
                self.close(stranded[0], client.error)
            self._complain(client.error)
        self._paint_soon()

    def _complain(self, error: ThievesError) -> None:
        self.tell(str(error), BAD)

    def _take(self, inputs: Sequence[Input]) -> None:
        before = self._canvas
        if self.status[0] and inputs and inputs[-1] != "esc" and not self._ended.done():
            # Every key clears the status line, and only for Esc does that count as doing something.
            status, self.status = self.status, ("", PLAIN)
            before, self.status = self._draw(), status
        for given in inputs:
            if self._ended.done():
                return
            if given == "ctrl-c":
                self._end(0)
            elif given == "ctrl-z":
                self._display.suspend()
            elif given == "ctrl-l":
                self._display.reset()
            elif _is_large_enough(self._canvas):
                self._hand_over(given)
        self._paint()
        if inputs:
            self._explain_if_idle(inputs[-1], before)

    def _explain_if_idle(self, given: Input, before: Canvas) -> None:
        """A key that changed nothing on the screen, and asked nothing of the server, says so."""
        if not isinstance(given, str) or given.startswith(("wheel", "ctrl-l", "ctrl-z")):
            return
        busy = self._tasks or self._moves_unanswered
        if not (busy or self.status[0]) and (before.cells, before.styles) == (
            self._canvas.cells,
            self._canvas.styles,
        ):
            self.tell(f"The key {spell_key(given)} has nothing to do just now.", FAINT)
            self._paint()

    def _hand_over(self, given: Input) -> None:
        if isinstance(given, Click):
            # What was under the mouse may have been changed by an earlier input of the same read.
            self._paint()
            spot = self._canvas.hotspot(given.y, given.x)
            if act := spot and (spot.left if given.button == "left" else spot.right):
                self.tell("")
                act()
            return
        self.tell("")
        if isinstance(given, StalledPaste):
            self.tell("Waiting for the rest of a paste. Ctrl-C gives up on it.", WARNING)
        elif isinstance(given, Paste):
            self._screens[-1].paste(given.text)
        elif not self._news.press(given, self._screens[-1]):
            self._screens[-1].press(given)

    def _tick(self) -> None:
        if not self._ended.done():
            screen = self._screens[-1]
            asyncio.get_running_loop().call_later(screen.tick_seconds, self._tick)
            screen.tick()
            self._paint()

    def _paint_soon(self) -> None:
        if self._next_paint is None:
            wait = self._painted_at + _FRAME_SECONDS - time.monotonic()
            self._next_paint = asyncio.get_running_loop().call_later(max(wait, 0), self._paint)

    def _paint(self) -> None:
        if self._next_paint:
            self._next_paint.cancel()
            self._next_paint = None
        if self._ended.done():
            return
        self._follow_lists()
        self._canvas = self._draw()
        self._display.capture_mouse(self._screens[-1].captures_mouse)
        self._display.paint(self._canvas)
        self._painted_at = time.monotonic()
        if self._canvas.moving:
            self._paint_soon()

    def _follow_lists(self) -> None:
        top = self._screens[-1]
        if self._listing is not (listing := top if top.lists else None):
            self._listing = listing
            needed = top.lists and not top.works_offline
            self.send(FollowLists(list(top.lists)), top.close if needed else lambda _: None)

    def _draw(self) -> Canvas:
        canvas = self._display.canvas()
        if _is_large_enough(canvas):
            self._screens[-1].draw(canvas)
            self._news.draw(canvas, self._screens[-1])
        else:
            _draw_too_small(canvas)
        return canvas

    def _spawn(self, work: Awaitable[None]) -> asyncio.Task[None]:
        def finished(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and (error := task.exception()):
                self._end(error)
            self._paint_soon()

        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(finished)
        return task

    def _crash(self, _: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        if "handle" in context:
            self._end(context["exception"])

    def _end(self, outcome: int | BaseException) -> None:
        if self._ended.done():
            return
        if isinstance(outcome, int):
            self._ended.set_result(outcome)
        else:
            self._ended.set_exception(outcome)


def _is_large_enough(canvas: Canvas) -> bool:
    return canvas.width >= LEAST_WIDTH and canvas.height >= LEAST_HEIGHT


def _draw_too_small(canvas: Canvas) -> None:
    has, needs = f"{canvas.width}x{canvas.height}", f"{LEAST_WIDTH}x{LEAST_HEIGHT}"
    lines = wrap(f"Too small: this window is {has} and Thieves needs {needs}.", canvas.width)
    if len(lines) > canvas.height:
        lines = wrap(f"{has} needs {needs}", canvas.width)
    for y, line in enumerate(lines, max((canvas.height - len(lines)) // 2, 0)):
        canvas.centre(y, line, WARNING)
