"""A try at a lesson: finding its better move on the analysis board, or stepping through the answer."""

from functools import partial

from thieves_protocol.errors import ThievesError
from thieves_protocol.messages.lessons import Lesson, Tried, TryLesson
from thieves_protocol.messages.race import Board

from ..base import Choice, Shell
from ..canvas import BOLD, FAINT, GOOD, PLAIN, WARNING, Area, Canvas, Span, wrap
from ..widgets import draw_frame
from .analysis import AnalysisScreen
from .track import Track

_LEAST_ROWS_OF_WORDS = 4


class TryScreen(AnalysisScreen):
    """With `answer`, it shows the better line instead."""

    blind = True

    def __init__(self, shell: Shell, track: Track, lesson: Lesson, answer: bool) -> None:
        super().__init__(shell, track, lesson.after)
        self._lesson, self._answer = lesson, answer
        self._judged: Board | None = None  # the board that is being judged, or has been
        self._verdict: Tried | None = None
        self._said_done = False

    def open(self) -> None:
        if self._answer:
            self._track.uncovered.append(self._lesson)
            # Played and taken back, the line waits to be redone.
            self._moves.play(" ".join(self._lesson.line + ["undo"] * len(self._lesson.line)))

    def choices(self) -> list[Choice]:
        again = Choice("t", "try again" if self._verdict or self._answer else "", partial(self._again, False))
        back = Choice("q Q", "back", self.close)
        if self._answer:
            on = Choice("right space", "step", partial(self._step, "redo"), "← →")
            return [on, Choice("left", "", partial(self._step, "undo")), again, back]
        answer = Choice("s", "answer", partial(self._again, True))
        done = Choice(
            "d" if self._is_pointing() else "d enter", "" if self._verdict else "done", self._say_done
        )
        return [*self.controls.choices(done, again), answer, back]

    def draw(self, canvas: Canvas) -> None:
        words, width = self._words(), canvas.width - 2
        rows = max(sum(len(wrap(text, width)) for text, _ in words), _LEAST_ROWS_OF_WORDS)
        self._draw_board(canvas, canvas.height - 3 - rows)
        canvas.paragraphs(Area(canvas.height - 2 - rows, 1, rows, width), *words)
        draw_frame(canvas, self, "Lesson", self._lesson.title, advice=self._status())

    def _words(self) -> list[Span]:
        lesson, verdict = self._lesson, self._verdict
        if self._answer:
            return [(f"Better: {lesson.line_words}", GOOD), (lesson.reason, PLAIN)]
        if verdict and verdict.found:
            # The reason is true of the lesson's line, which mine need not be.
            return [
                (verdict.words, GOOD),
                (f"The lesson's line: {lesson.line_words}. {lesson.reason}", PLAIN),
            ]
        if verdict:
            return [(verdict.words, WARNING)]
        if self._judged:
            return [("Weighing your moves…", FAINT)]
        return [
            ("Find a better move. Then draw, or press d.", BOLD),
            (f"In the game: {lesson.played_words}", PLAIN),
        ]

    def _again(self, answer: bool) -> None:
        self.shell.replace(self, TryScreen(self.shell, self._track, self._lesson, answer))

    def _step(self, way: str) -> None:
        if self._line.waits or (self._line.board.redo if way == "redo" else self._line.board.undo):
            self.controls.play(way)

    def _say_done(self) -> None:
        self._said_done = True
        self._answered()

    def _answered(self) -> None:
        super()._answered()
        board = self._line.board
        if self._answer or board is self._judged:
            self._said_done = False
            return
        self._judged = self._verdict = None
        if self._line.stopped or (self._said_done and not self._line.waits):
            self._judged, self._said_done = board, False
            request = TryLesson(self._track.line, self._lesson.after, self._line.moves)
            self.shell.ask(request, Tried, partial(self._hear_verdict, board), self._not_judged)

    def _hear_verdict(self, board: Board, verdict: Tried) -> None:
        if board is self._judged:
            self._verdict = verdict
            if verdict.found:
                self._track.uncovered.append(self._lesson)

    def _not_judged(self, error: ThievesError) -> None:
        self._judged = None
        self.shell.tell(str(error), WARNING)
