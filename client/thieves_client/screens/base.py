"""How to write a screen.

A screen draws itself on a canvas and answers keys. It has no socket, clock or file of its own: it
reads `shell.state`, and asks the shell for everything else. The shell redraws after each key and
each message, and a few times a second.

    class LeaderboardScreen(Screen):
        def open(self) -> None:
            self.ratings: list[Rating] = []
            self.shell.ask(GetLeaderboard(), Leaderboard, self.show)

        def show(self, leaders: Leaderboard) -> None:
            self.ratings = leaders.ratings

        def choices(self) -> list[Choice]:
            return [Choice("r", "refresh", self.open), self.back()]

        def draw(self, canvas: Canvas) -> None:
            draw_frame(canvas, self, "Leaders")
            for y, rating in enumerate(self.ratings[:18], 2):
                canvas.put(y, 2, rating.name, width=32)

Another screen shows it with `shell.push(LeaderboardScreen(shell))`, and a command with
`show(common, common.client(), LeaderboardScreen)` from `commands.run`.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, ParamSpec, Protocol, TypeVar

from thieves_protocol.errors import Refusal, ThievesError
from thieves_protocol.messages.base import Reply, Request
from thieves_protocol.messages.lobby import ListName
from thieves_protocol.messages.race import Leave
from thieves_protocol.messages.session import Opens

from ..config.keys import meant, spell_key
from ..config.settings import Settings
from ..model.state import State
from .canvas import FAINT, PLAIN, Canvas, Span, Style

P = ParamSpec("P")
R = TypeVar("R", bound=Reply)
Failed = Callable[[ThievesError], object]

_LONGEST_REST = 32


class Sent(Protocol):
    def done(self) -> bool:
        """Whether the server has answered, or the request has been dropped."""


class Shell(Protocol):
    """All that a screen may ask of the program around it."""

    settings: Settings
    status: Span  # the status line; the next key clears it
    menu_server: str | None  # where the menu's races are held; None for my local server
    exit_lines: list[str]  # lines to print once the terminal is restored

    @property
    def state(self) -> State: ...

    @property
    def name(self) -> str:
        """Mine, once the server has welcomed me."""

    @property
    def server(self) -> str | None:
        """The server that I am on, as `--server` would name it; None for my local one."""

    def now(self) -> int:
        """The server's clock, in milliseconds."""

    def seconds(self) -> float:
        """A steady clock of this machine's."""

    def date(self) -> float:
        """Unix seconds."""

    def later(self, screen: "Screen", seconds: float, act: Callable[[], object]) -> None:
        """Do this after a while, unless the screen has closed by then."""

    def push(self, screen: "Screen") -> None: ...

    def close(self, screen: "Screen", error: ThievesError | None = None) -> None:
        """Remove a screen and those above it. After the last one the program ends, with `error` if given."""

    def dismiss(self, screen: "Screen") -> None:
        """Remove just this screen, and leave any that it has pushed."""

    def replace(self, old: "Screen", new: "Screen") -> None:
        """Show `new` instead of `old`, unless that has closed meanwhile."""

    def surface(self, screen: "Screen") -> None:
        """Remove the screens above this one."""

    def race_or_event(self) -> "Screen":
        """A new screen for whatever the client now follows: a race or a queue, a window, or a whole event."""

    def ring(self) -> None:
        """Sound the terminal's bell."""

    def random_key(self) -> bytes:
        """Sixteen random bytes."""

    def tell(self, text: str, style: Style = PLAIN) -> None:
        """Set the status line."""

    def ask(
        self, request: Request, kind: type[R], then: Callable[[R], object], failed: Failed | None = None
    ) -> None:
        """Send a request once connected. Without `failed`, a refusal goes to the status line."""

    def send(self, request: Request, failed: Failed | None = None) -> None:
        """`ask`, for a request whose answer does not matter."""

    def play(self, move: str, auto: bool, failed: Failed) -> Sent:
        """Send a move at once. Its Board comes to `Screen.hear`."""

    def connect(self, server: str | None) -> None:
        """Send requests to this server from now on; None is my local one."""

    def accept(self, invite: str, then: Callable[[Opens], object], failed: Failed) -> None:
        """Go to an invite's server and take what it opens."""

    def use_name(self, name: str) -> None:
        """Sign in to the menu's server under this name, now and from now on."""

    def go(self, request: Request | None) -> None:
        """Leave every screen for whatever the request follows or, without one, for the menu."""

    def share(self, internet: bool, then: Callable[[], object], failed: Failed) -> None:
        """Open my local server to the LAN, or through a tunnel."""

    def invite(self, code: bytes) -> str: ...

    def link(self, code: bytes) -> str:
        """The invite for a browser. It is empty if browsers cannot reach this server."""

    def copy(self, text: str) -> None:
        """Offer text to the terminal's clipboard, and say so in the status line."""

    def save(self, name: str, text: str) -> None:
        """Write a new file in the working directory, and say so in the status line."""

    def recall(self, topic: str) -> str:
        """What was last remembered under this topic for my name; empty at first."""

    def remember(self, topic: str, text: str) -> None: ...


class Choice(NamedTuple):
    """A key that a screen answers. With a label, it is in the key bar, where it can be clicked too."""

    keys: str  # names from `keys`, with spaces between; the first is the one shown
    label: str
    act: Callable[[], object]
    shown: str = ""  # in the key bar, instead of the first key


class Screen:
    # While the mouse is captured, text cannot be selected in the usual way.
    captures_mouse = True
    # Other screens are closed when the link ends for good.
    works_offline = False
    # My news is drawn over its status line.
    shows_news = True
    tick_seconds = 0.25
    # While it is on top, `hear` is given these in Lists, and again whenever one changes.
    lists: tuple[ListName, ...] = ()

    def __init__(self, shell: Shell) -> None:
        self.shell = shell

    def open(self) -> None:
        """Called when it is pushed. A screen that takes no arguments sets itself up here."""

    def uncover(self) -> None:
        """Called when the screen above it has closed."""

    def draw(self, canvas: Canvas) -> None:
        """The canvas is at least 80x24."""
        raise NotImplementedError

    def choices(self) -> list[Choice]:
        return [self.back()]

    def key_meant(self, key: str) -> str:
        return meant(key, [it for choice in self.choices() for it in choice.keys.split()])

    def press(self, key: str) -> None:
        """`key` is a character or a name from `keys.NAMED`, or `wheel-up` or `wheel-down`."""
        key = self.key_meant(key)
        for choice in self.choices():
            if key in choice.keys.split():
                choice.act()
                return
        if not key.startswith("wheel"):
            self.shell.tell(
                f"The key {spell_key(key)} does nothing here. The bottom row shows what does.", FAINT
            )

    def paste(self, text: str) -> None:
        """Pasted text is never taken for keys."""
        if text:
            self.shell.tell("There is nowhere to paste that here.", FAINT)

    def hear(self, reply: Reply) -> None:
        """Called with each message, after `shell.state` has taken it in, also while covered."""

    def tick(self) -> None:
        """Called every `tick_seconds` while on top."""

    def ask_patiently(
        self, request: Request, kind: type[R], then: Callable[[R], object], failed: Failed, rest: int = 1
    ) -> None:
        """As `Shell.ask`, but a request that comes too soon for the server is sent again after a rest."""

        def refused(error: ThievesError) -> None:
            if isinstance(error, Refusal) and error.code in ("busy", "too-fast"):
                # A refused request counts against the limit too, so each rest is longer than the last.
                again = partial(self.ask_patiently, request, kind, then, failed, min(2 * rest, _LONGEST_REST))
                self.shell.later(self, rest, again)
            else:
                failed(error)

        self.shell.ask(request, kind, then, refused)

    def close(self, error: ThievesError | None = None) -> None:
        self.shell.close(self, error)

    def closing(self, act: Callable[P, object]) -> Callable[P, None]:
        """`act`, made to close this screen first."""

        def close_and_act(*args: P.args, **kwargs: P.kwargs) -> None:
            self.close()
            act(*args, **kwargs)

        return close_and_act

    def leave(self) -> None:
        """Stop following, and close. The last screen's close ends the program, so it waits for the answer."""
        if self.shell.state.link == "ok":
            self.shell.ask(Leave(), Reply, lambda _: self.close(), self.close)
        else:
            self.shell.send(Leave())
            self.close()

    def back(self) -> Choice:
        return Choice("q esc", "back", self.close)
