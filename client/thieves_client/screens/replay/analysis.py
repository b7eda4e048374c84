"""The analysis board: the game's own keys, on one board of a replay."""

from collections.abc import Sequence

from msgspec.structs import replace

from thieves_protocol.cards import DECK_SIZE
from thieves_protocol.messages.lobby import Retry
from thieves_protocol.records import spell_record
from thieves_protocol.text import counted

from ..base import Choice, Screen, Shell
from ..board.layout import lay_out
from ..canvas import ACCENT, PLAIN, WARNING, Area, Canvas, Span
from ..help import Help
from ..loading import after
from ..race.controls import Controls
from ..race.move_queue import MoveQueue
from ..widgets import draw_frame
from ..words import last_move
from .track import Track
from .variation import Variation


def play_from(shell: Shell, track: Track, index: int, line: Sequence[str] = ()) -> None:
    """Play on in practice, from one of the track's boards and after the moves of `line`."""
    if track.boards[index].home == DECK_SIZE:
        shell.tell("Every card is home here. Step back to play from an earlier move.")
    else:
        record = replace(track.record, moves=[*(track.record.moves or ())[:index], *line], times=[])
        shell.push(after(shell, Retry(spell_record(record), shell.random_key(), played=True)))


class AnalysisScreen(Screen):
    blind = False

    def __init__(self, shell: Shell, track: Track, index: int) -> None:
        super().__init__(shell)
        assert track.game
        self._track, self._index, self._game = track, index, track.game
        self._line = Variation(self, track, index, self.blind, self._answered)
        self._moves = MoveQueue(shell, self._line)
        self.controls = Controls(shell, self._moves)

    def choices(self) -> list[Choice]:
        shell = self.shell
        play_on = Choice("h", "play on", lambda: play_from(shell, self._track, self._index, self._line.moves))
        helping = Choice("? f1", "help", lambda: shell.push(Help(shell, self._game, lambda: None, None)))
        return [*self.controls.choices(play_on), helping, Choice("q Q", "back", self.close)]

    def press(self, key: str) -> None:
        if self.controls.takes(key, self.key_meant(key)):
            return
        if key == "esc" and not self._is_pointing():
            self.close()
        else:
            super().press(key)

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
