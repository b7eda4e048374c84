"""Screens that open over an event's pages: one entrant's score card, and a line of the log."""

from collections.abc import Callable
from functools import partial

from thieves_protocol.messages.events import LogLine
from thieves_protocol.messages.tables import Cell, Column, Row, Table

from ..base import Choice, Screen, Shell
from ..canvas import ACCENT, Area, Canvas, wrap
from ..table import TableView
from ..widgets import draw_frame, left_edge
from ..words import time_of_day
from . import words


class ScoreCard(Screen):
    """One entrant's rounds, or everyone's scores. `correct` is an organiser's, and is given a round."""

    def __init__(
        self, shell: Shell, title: str, detail: str, card: Table, correct: Callable[[int], object] | None
    ) -> None:
        super().__init__(shell)
        self._title, self._detail = title, detail
        self._correct, self._card = correct, TableView(table=card)

    def choices(self) -> list[Choice]:
        round, choices = self._card.picker.index + 1, []
        # The last row is the total.
        if self._correct and round < len(self._card.rows):
            choices.append(Choice("c", "correct this round", partial(self.closing(self._correct), round)))
        return [*choices, Choice("q esc enter", "back", self.close), *self._card.picker.choices()]

    def draw(self, canvas: Canvas) -> None:
        x = left_edge(canvas, 78)
        canvas.put(2, x, self._card.table.title, ACCENT)
        self._card.draw(canvas, Area(4, x, canvas.height - 6, 78))
        draw_frame(canvas, self, self._title, self._detail)


def log_card(shell: Shell, line: LogLine) -> Screen:
    paragraphs = [f"{time_of_day(line.date)} {line.by} {line.text}"]
    paragraphs += words.scores_then(line) or ["Nobody had scored yet."]
    rows = [Row([Cell(text)]) for paragraph in paragraphs for text in [*wrap(paragraph, 74), ""]][:-1]
    return ScoreCard(shell, "The log", "the scores at that moment", Table("", [Column()], rows), None)
