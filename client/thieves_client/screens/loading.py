"""The screen that shows while a request for another screen is unanswered."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from thieves_protocol.messages.base import Reply, Request
from thieves_protocol.messages.race import Leave

from .base import Choice, Failed, Screen, Shell
from .canvas import FAINT, Canvas
from .widgets import draw_frame

T = TypeVar("T")
# It is given two functions: one to call with its outcome, one with a failure.
Work = Callable[[Callable[[T], object], Failed], object]


class Loading(Screen, Generic[T]):
    """Gives way to the screen that is made from the outcome of `work`."""

    def __init__(self, shell: Shell, work: Work[T], screen: Callable[[T], Screen]) -> None:
        super().__init__(shell)
        self._work, self._screen = work, screen

    def open(self) -> None:
        self._work(lambda outcome: self.shell.replace(self, self._screen(outcome)), self.close)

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


def after(shell: Shell, request: Request, screen: Callable[[Shell], Screen]) -> Screen:
    """Shows `screen` once the request is granted."""
    return Loading(shell, partial(shell.ask, request, Reply), lambda _: screen(shell))
