"""Waiting for a quick match, and what I can do meanwhile."""

from functools import partial

from thieves_protocol.messages.base import Reply, Request
from thieves_protocol.messages.lobby import Wait
from thieves_protocol.messages.race import Leave, OpenRace, Options
from thieves_protocol.messages.windows import Duel
from thieves_protocol.text import counted, titled
from thieves_protocol.times import DAY, SECOND, clock_face

from ..base import Choice
from ..canvas import ACCENT, FAINT, GOOD, WARNING, Canvas
from ..widgets import draw_big, draw_frame
from .stage import Stage

_ALONE_FOR = 3 * SECOND


class Queueing(Stage):
    def choices(self) -> list[Choice]:
        shell, choices = self.shell, []
        if queued := shell.state.queued:
            if self._offers_a_duel():
                choices.append(Choice("enter", "play now", partial(shell.go, Duel(queued.game))))
            practice = OpenRace(
                Options(game=queued.game, players=1, prefer_winnable=True), shell.random_key()
            )
            choices.append(Choice("p", "practise meanwhile", partial(self._wait, queued.game, practice)))
            choices.append(Choice("m", "menu meanwhile", partial(self._wait, queued.game, None)))
        return [*choices, Choice("q Q esc", "leave the queue", self.host.leave)]

    def draw(self, canvas: Canvas) -> None:
        queued, y = self.shell.state.queued, canvas.height // 2 - 9
        if queued:
            canvas.centre(y, "Looking for a rival", ACCENT)
            draw_big(canvas, y + 2, clock_face(min(self.shell.now() - queued.since, DAY - 1)), FAINT)
            canvas.centre(y + 8, f"You have waited {clock_face(self.shell.now() - queued.since)}")
            canvas.centre(y + 9, f"{counted(queued.waiting, 'player')} in the queue, you included", FAINT)
            canvas.centre(y + 10, "The longer you wait, the wider the range of ratings.", FAINT)
            if self._offers_a_duel():
                canvas.centre(y + 12, "Press Enter to play a rated game now.", GOOD)
                canvas.centre(y + 13, "The next player of about your strength gets the same deal.")
            if self.shell.server is None:
                canvas.centre(y + 15, "This is your own server. To meet others, use --server.", WARNING)
        draw_frame(canvas, self, "Quick match", titled(queued.game) if queued else "")

    def _offers_a_duel(self) -> bool:
        queued = self.shell.state.queued
        return queued is not None and queued.may_duel and self.shell.now() - queued.since >= _ALONE_FOR

    def _wait(self, game: str, meanwhile: Request | None) -> None:
        def go(_: Reply) -> None:
            if meanwhile is None:
                self.shell.send(Leave())
            self.shell.go(meanwhile)

        self.shell.ask(Wait(game), Reply, go)
