"""Retrying from the middle of a game: a practice game on its deal, in which its first moves are played."""

from collections.abc import Callable

from thieves_protocol.errors import Refusal, ThievesError
from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.race import Leave
from thieves_protocol.records import Record

from ..base import Choice, Screen, Sent, Shell
from ..canvas import FAINT, Canvas
from ..race.practice import retry
from ..widgets import draw_bar, draw_frame, left_edge

_MOVES_AT_ONCE = 50
_TOO_FAST_REST = 2


class Retrying(Screen):
    """Gives way to `race_screen` once the first `count` of the record's moves are played."""

    tick_seconds = 0.05

    def __init__(
        self, shell: Shell, record: Record, count: int, race_screen: Callable[[Shell], Screen]
    ) -> None:
        super().__init__(shell)
        self._record, self._race_screen = record, race_screen
        self._moves = (record.moves or [])[:count]
        self._seated = False
        self._played = 0
        self._sent: list[Sent] = []
        self._rest_until = 0.0

    def open(self) -> None:
        self.shell.ask(retry(self._record, self.shell.random_key()), Reply, self._sit, self.close)

    def tick(self) -> None:
        board = self.shell.state.board
        if not (self._seated and board and all(it.done() for it in self._sent)):
            return
        self._played = board.step
        if self._played >= len(self._moves):
            self.shell.replace(self, self._race_screen(self.shell))
        elif self.shell.seconds() >= self._rest_until:
            moves = self._moves[self._played : self._played + _MOVES_AT_ONCE]
            self._sent = [self.shell.play(move, False, self._refused) for move in moves]

    def choices(self) -> list[Choice]:
        return [Choice("esc q", "cancel", self._give_up)]

    def draw(self, canvas: Canvas) -> None:
        y = canvas.height // 2 - 1
        canvas.centre(y, f"Playing up to move {len(self._moves)}…", FAINT)
        draw_bar(canvas, y + 1, left_edge(canvas, 40), 40, self._played / max(len(self._moves), 1))
        draw_frame(canvas, self, "Thieves")

    def _sit(self, _: Reply) -> None:
        self._seated = True

    def _refused(self, error: ThievesError) -> None:
        code = error.code if isinstance(error, Refusal) else ""
        if code == "too-fast":
            self._rest_until = self.shell.seconds() + _TOO_FAST_REST
        elif code != "stale":
            self._give_up(error)

    def _give_up(self, error: ThievesError | None = None) -> None:
        self.shell.send(Leave(), lambda _: None)
        self.close(error)
