"""The analysis board: the game's own keys, on one board of a replay."""

from collections.abc import Callable

from thieves_protocol.text import counted

from ..base import Choice, Screen, Shell
from ..board.layout import lay_out
from ..canvas import ACCENT, PLAIN, WARNING, Area, Canvas, Span
from ..help import Help
from ..race.controls import Controls
from ..race.move_queue import MoveQueue
from ..widgets import draw_frame
from ..words import last_move
from .asking import PatientAsker
from .track import Track
from .variation import Variation


class AnalysisScreen(Screen):
    """`practise` is given my moves, to play on after them in practice."""

    blind = False

    def __init__(
        self, shell: Shell, track: Track, index: int, practise: Callable[[list[str]], object] | None = None
    ) -> None:
        super().__init__(shell)
        assert track.game
        self._track, self._index, self._game, self._practise = track, index, track.game, practise
        self._asker = PatientAsker(shell)
        self._line = Variation(self._asker, track, index, self.blind, self._answered)
        self._moves = MoveQueue(shell, self._line)
        self.controls = Controls(shell, self._moves)

    def choices(self) -> list[Choice]:
        practise = self._practise
        playing_on = [Choice("h", "play on", lambda: practise(self._line.moves))] if practise else []
        helping = Choice(
            "? f1", "help", lambda: self.shell.push(Help(self.shell, self._game, lambda: None, None))
        )
        return [*self.controls.choices(*playing_on), helping, Choice("q Q", "back", self.close)]

    def press(self, key: str) -> None:
        if self.controls.takes(key, self.key_meant(key)):
            return
        if key == "esc" and not self._is_pointing():
            self.close()
        else:
            super().press(key)

    def tick(self) -> None:
        self._asker.tick()

    def draw(self, canvas: Canvas) -> None:
        self._draw_board(canvas, canvas.height - 3)
        detail = f"analysis · {counted(len(self._line.moves), 'move')} from move {self._index}"
        advice = self._status("Play any move. The game stays as it was.")
        draw_frame(canvas, self, self._game.title, detail, advice=advice)

    def _is_pointing(self) -> bool:
        pointer = self.controls.pointer
        return bool(pointer.prompt()) or pointer.cursor is not None or pointer.found is not None

    def _draw_board(self, canvas: Canvas, height: int) -> None:
        board = self._moves.shown()[0]
        layout = lay_out(Area(1, 0, height, canvas.width), self._game, self.shell.settings.cards, panel=False)
        layout.draw(canvas, board, self.controls.highlights(board))

    def _status(self, before_any_move: str = "") -> Span:
        board = self._moves.shown()[0]
        if prompt := self.controls.prompt():
            return prompt, ACCENT
        if not self._line.moves:
            return before_any_move, PLAIN
        if self._line.stopped:
            return "The next card stays unseen.", PLAIN
        if board.stuck:
            return "No progress is possible from here.", WARNING
        return last_move(board, self.shell.settings.keys), PLAIN

    def _answered(self) -> None:
        self._moves.send_queued()
