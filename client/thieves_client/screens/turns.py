"""Your turn: what I can play on my own clock, and the results that I have not seen."""

from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.lobby import Lists
from thieves_protocol.messages.windows import FollowWindow, TurnListing

from .base import Choice, Screen, Shell
from .canvas import ACCENT, FAINT, GOOD, PLAIN, Canvas
from .loading import after
from .widgets import SentList, draw_frame, left_edge
from .windows.words import turn_about
from .words import moment


def take_turn(shell: Shell, turn: TurnListing) -> Screen:
    return after(shell, FollowWindow(turn.window, seat=turn.phase != "over"))


class TurnList(Screen):
    lists = ("turns",)

    def open(self) -> None:
        self._turns = SentList[TurnListing](
            lambda turn: self.shell.push(take_turn(self.shell, turn)), key=lambda turn: turn.window
        )

    def hear(self, reply: Reply) -> None:
        if isinstance(reply, Lists) and reply.turns:
            self._turns.show(reply.turns.turns, reply.turns.more)

    def choices(self) -> list[Choice]:
        return [*self._turns.choices("open"), self.back()]

    def draw(self, canvas: Canvas) -> None:
        width = min(canvas.width - 2, 110)
        x = left_edge(canvas, width)
        self._turns.draw_if_empty(canvas, "Nothing is waiting for you.")
        for y, it, here in self._turns.rows(canvas, 2, x, width, canvas.height - 6):
            canvas.put(y, x + 2, it.title, ACCENT if here else PLAIN, width - 45)
            canvas.put(y, x + width - 42, it.game, FAINT, 18)
            canvas.right(y, x + width, turn_about(it, self.shell.date()), GOOD if it.wants_me else FAINT)
            if here and it.phase == "open":
                canvas.put(canvas.height - 3, x + 2, f"Open until {moment(it.closes_at)}", FAINT)
        draw_frame(canvas, self, "Your turn", self.shell.server or "", advice=self._turns.advice())
