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
    """Gives way to the screen that is made from the outcome of `work`.

    If the work `follows` something, such as a race, then cancelling it leaves that.
    """

    def __init__(
        self, shell: Shell, work: Work[T], screen: Callable[[T], Screen], follows: bool = True
    ) -> None:
        super().__init__(shell)
        self._work, self._screen, self._follows = work, screen, follows

    def open(self) -> None:
        self._work(lambda outcome: self.shell.replace(self, self._screen(outcome)), self.close)

    def choices(self) -> list[Choice]:
        return [Choice("esc", "cancel", self._cancel if self._follows else self.close)]

    def draw(self, canvas: Canvas) -> None:
        place = self.shell.server
        waiting = f"Reaching {place}…" if place and self.shell.state.link != "ok" else "One moment…"
        canvas.centre(canvas.height // 2 - 1, waiting, FAINT)
        draw_frame(canvas, self, "Thieves")

    def _cancel(self) -> None:
        self.shell.send(Leave(), lambda _: None)
        self.close()


def entering(shell: Shell, work: Work[Reply]) -> Screen:
    """Shows the race, the window or the event that the work leads to."""
    return Loading(shell, work, lambda _: shell.race_or_event())


def after(shell: Shell, request: Request) -> Screen:
    """`entering`, by one request."""
    return entering(shell, partial(shell.ask, request, Reply))
