"""Retrying from the middle of a game: a practice game on its deal, in which its first moves are played."""

from collections.abc import Callable

from thieves_protocol.errors import Refusal, ThievesError
from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.race import Board, Progress, RaceView
from thieves_protocol.records import Record

from ..base import Choice, Failed, Screen, Sent, Shell
from ..canvas import FAINT, Canvas
from ..loading import Loading
from ..race.practice import retry
from ..widgets import draw_bar, draw_frame, left_edge

_MOVES_AT_ONCE = 50
_TOO_FAST_REST = 2


def retry_from(
    shell: Shell, record: Record, moves: list[str], race_screen: Callable[[Shell], Screen]
) -> Screen:
    """Leads to `race_screen`, with these moves played on the record's deal."""

    def start(show_race: Callable[[Reply], object], failed: Failed) -> None:
        def seated(reply: Reply) -> None:
            # A race's screen under the replay has already taken the new game, and closed all above itself.
            # So the moves are played from a screen that is pushed only now.
            show_race(reply)
            shell.push(_CatchingUp(shell, moves))

        shell.ask(retry(record, shell.random_key()), Reply, seated, failed)

    return Loading(shell, start, lambda _: race_screen(shell))


class _CatchingUp(Screen):
    """Covers a new game while its first moves are played, so that no key comes between them."""

    tick_seconds = 0.05

    def __init__(self, shell: Shell, moves: list[str]) -> None:
        super().__init__(shell)
        self._moves = moves
        self._played = 0
        self._sent: list[Sent] = []
        self._rest_until = 0.0

    def hear(self, reply: Reply) -> None:
        # As its game begins, the race's screen closes all that is above it. This one hears next, and returns.
        if self.shell.state.race and isinstance(reply, RaceView | Progress | Board):
            self.close()
            self.shell.push(self)

    def tick(self) -> None:
        race, board = self.shell.state.race, self.shell.state.board
        if race and not (board and all(it.done() for it in self._sent)):
            return
        if board is None or board.step >= len(self._moves):
            self.close()
        elif self.shell.seconds() >= self._rest_until:
            self._played = board.step
            moves = self._moves[board.step : board.step + _MOVES_AT_ONCE]
            self._sent = [self.shell.play(move, False, self._refused) for move in moves]

    def choices(self) -> list[Choice]:
        return [Choice("esc q", "stop here", self.close)]

    def draw(self, canvas: Canvas) -> None:
        y = canvas.height // 2 - 1
        canvas.centre(y, f"Playing up to move {len(self._moves)}…", FAINT)
        draw_bar(canvas, y + 1, left_edge(canvas, 40), 40, self._played / max(len(self._moves), 1))
        draw_frame(canvas, self, "Thieves")

    def _refused(self, error: ThievesError) -> None:
        code = error.code if isinstance(error, Refusal) else ""
        if code == "too-fast":
            self._rest_until = self.shell.seconds() + _TOO_FAST_REST
        elif code != "stale":
            self.close(error)
