"""The question for someone who enters an event under a name much like one on its list."""

from collections.abc import Callable
from functools import partial

from ..base import Choice, Screen, Shell
from ..canvas import BOLD, FAINT, Canvas
from ..widgets import draw_frame


class IsThatYou(Screen):
    """`answered` is given None if the question is declined."""

    def __init__(self, shell: Shell, question: str, answered: Callable[[bool | None], object]) -> None:
        super().__init__(shell)
        self._question, self._answered = question, answered

    def choices(self) -> list[Choice]:
        return [
            Choice("y Y", "yes, that is me", partial(self._answer, True)),
            Choice("n N", "no, I am someone else", partial(self._answer, False)),
            Choice("esc q", "cancel", partial(self._answer, None)),
        ]

    def draw(self, canvas: Canvas) -> None:
        canvas.centre(canvas.height // 2 - 2, self._question, BOLD)
        canvas.centre(canvas.height // 2, f"You came as {self.shell.name}.", FAINT)
        draw_frame(canvas, self, "Is that you?")

    def _answer(self, me: bool | None) -> None:
        self.shell.dismiss(self)
        self._answered(me)
