"""Your turn: what I can play on my own clock, and the results that I have not seen."""

from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.lobby import Lists
from thieves_protocol.messages.windows import FollowWindow, TurnListing

from .base import Choice, Screen, Shell
from .canvas import ACCENT, FAINT, GOOD, PLAIN, Canvas
from .loading import after
from .widgets import Picker, draw_frame, draw_waiting, left_edge
from .windows.words import turn_about
from .words import moment


def take_turn(shell: Shell, turn: TurnListing) -> Screen:
    return after(shell, FollowWindow(turn.window, seat=turn.phase != "over"))


class TurnList(Screen):
    lists = ("turns",)

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._turns: list[TurnListing] | None = None
        self._more = False
        self._picker = Picker(lambda: self._turns or [], lambda turn: shell.push(take_turn(shell, turn)))

    def hear(self, reply: Reply) -> None:
        if isinstance(reply, Lists) and reply.turns:
            self._turns, self._more = reply.turns.turns, reply.turns.more

    def choices(self) -> list[Choice]:
        return [*self._picker.choices("open"), self.back()]

    def draw(self, canvas: Canvas) -> None:
        width, turns = min(canvas.width - 2, 110), self._turns or []
        x = left_edge(canvas, width)
        if self._turns is None:
            draw_waiting(canvas)
        elif not turns:
            canvas.centre(canvas.height // 2 - 1, "Nothing is waiting for you.")
        for y, it, here in self._picker.rows(canvas, 2, x, width, canvas.height - 6):
            canvas.put(y, x + 2, it.title, ACCENT if here else PLAIN, width - 45)
            canvas.put(y, x + width - 42, it.game, FAINT, 18)
            canvas.right(y, x + width, turn_about(it, self.shell.date()), GOOD if it.wants_me else FAINT)
            if here and it.phase == "open":
                canvas.put(canvas.height - 3, x + 2, f"Open until {moment(it.closes_at)}", FAINT)
        if self._more:
            canvas.right(canvas.height - 3, x + width, f"Only the first {len(turns)} are listed.", FAINT)
        draw_frame(canvas, self, "Your turn", self.shell.server or "")
