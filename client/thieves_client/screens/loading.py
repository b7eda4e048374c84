"""The screen that shows while a request for another screen is unanswered."""

from collections.abc import Callable

from thieves_protocol.messages.base import Reply, Request
from thieves_protocol.messages.race import Leave

from .base import Choice, Failed, Screen, Shell
from .canvas import FAINT, Canvas
from .widgets import draw_frame

Show = Callable[[Screen], None]


class Loading(Screen):
    """`start` is given two functions: one to call with the screen that comes next, one with a failure."""

    def __init__(self, shell: Shell, start: Callable[[Show, Failed], object]) -> None:
        super().__init__(shell)
        self._start = start

    def open(self) -> None:
        self._start(lambda screen: self.shell.replace(self, screen), self.close)

    def choices(self) -> list[Choice]:
        return [Choice("esc", "cancel", self._cancel)]

    def draw(self, canvas: Canvas) -> None:
        place = self.shell.server
        waiting = f"Reaching {place}…" if place and self.shell.state.link != "ok" else "One moment…"
        canvas.centre(canvas.height // 2 - 1, waiting, FAINT)
        draw_frame(canvas, self, "Thieves")

    def _cancel(self) -> None:
        self.shell.send(Leave(), lambda _: None)
        self.close()


def after(shell: Shell, request: Request, screen: Callable[[Shell], Screen]) -> Loading:
    """Shows `screen` once the request is granted."""
    return Loading(
        shell, lambda show, failed: shell.ask(request, Reply, lambda _: show(screen(shell)), failed)
    )
