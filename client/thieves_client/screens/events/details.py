"""Screens that open over an event's pages: one entrant's score card, and a line of the log."""

from collections.abc import Callable

from thieves_protocol.formats import FORMATS
from thieves_protocol.messages.events import LogLine, Report
from thieves_protocol.text import spell_points

from ...model.rounds import round_opponents
from ..base import Choice, Screen, Shell
from ..canvas import ACCENT, BOLD, FAINT, PLAIN, Canvas, wrap
from ..widgets import Picker, draw_frame, left_edge
from ..words import ordinal
from . import words
from .sheets import Cell, draw_cells, figures


class ScoreCard(Screen):
    """One entrant's rounds, and how they add up. `correct` is an organiser's, and is given a round."""

    def __init__(
        self, shell: Shell, report: Report, entrant: int, correct: Callable[[int], object] | None = None
    ) -> None:
        super().__init__(shell)
        self._report, self._correct = report, correct
        self._format = FORMATS[report.view.format]
        self._row = next(row for row in report.standings.rows if row.entrant == entrant)
        self._rounds = [round for round in report.rounds if round.marks]
        self._picker = Picker(lambda: len(self._rounds), lambda _: None)

    def choices(self) -> list[Choice]:
        correcting = [Choice("c", "correct this round", self._ask)] if self._correct and self._rounds else []
        return [*correcting, Choice("q esc enter", "back", self.close), *self._picker.choices()]

    def draw(self, canvas: Canvas) -> None:
        row, view, x = self._row, self._report.view, left_edge(canvas, 78)
        placed = f"  {ordinal(row.place)}" if row.place and self._rounds else ""
        canvas.spans(2, x, (row.name, ACCENT), (placed, BOLD))
        heading = [Cell(0, 5, "round", FAINT), Cell(6, 8, "against" * self._format.duels, FAINT)]
        heading += [Cell(20, 8, "result", FAINT), *figures(33, 6, ["points", "home"], FAINT)]
        draw_cells(canvas, 4, x + 2, heading + figures(45, 9, ["Buchholz"] * self._format.buchholz, FAINT))
        y = 5
        for y, index in self._picker.rows(canvas, 5, x, 78, canvas.height - 13):
            draw_cells(canvas, y, x + 2, self._cells(index))
        totals = figures(33, 6, [spell_points(row.points), str(row.home)], BOLD)
        totals += figures(45, 9, [spell_points(row.buchholz)] * self._format.buchholz, BOLD)
        draw_cells(canvas, y + 1, x + 2, [Cell(0, 5, "total", BOLD), *totals])
        corrected = any(round.marks[row.entrant].corrected for round in self._rounds)
        notes = wrap(self._format.scoring + " * Corrected: the log says why." * corrected, 76)
        for line, note in enumerate(notes, y + 3):
            canvas.put(line, x + 2, note, FAINT)
        draw_frame(canvas, self, view.name, "tie-breaks")

    def _cells(self, index: int) -> list[Cell]:
        round, view = self._rounds[index], self._report.view
        mark, other = round.marks[self._row.entrant], round_opponents(round).get(self._row.entrant)
        rows = self._report.standings.rows if self._format.duels else []
        return [
            Cell(0, 3, str(index + 1), PLAIN, True),
            Cell(6, 13, next((row.name for row in rows if row.entrant == other), "")),
            Cell(20, 15, words.outcome(mark, view.options.best_of)),
            *figures(33, 6, [spell_points(mark.points), str(mark.home)], PLAIN),
            *figures(45, 9, [spell_points(mark.buchholz)] * self._format.buchholz, PLAIN),
            Cell(55, 21, mark.why, FAINT),
        ]

    def _ask(self) -> None:
        self.close()
        if self._correct:
            self._correct(self._picker.index + 1)


class LogLineScreen(Screen):
    def __init__(self, shell: Shell, line: LogLine) -> None:
        super().__init__(shell)
        paragraphs = [f"{words.time_of_day(line.date)} {line.by} {line.text}"]
        paragraphs += words.scores_then(line) or ["Nobody had scored yet."]
        self._lines = [text for paragraph in paragraphs for text in [*wrap(paragraph, 74), ""]][:-1]
        self._picker = Picker(lambda: len(self._lines), lambda _: self.close())

    def choices(self) -> list[Choice]:
        return [*self._picker.choices(), self.back()]

    def draw(self, canvas: Canvas) -> None:
        x = left_edge(canvas)
        for y, index in self._picker.rows(canvas, 2, x, 76, canvas.height - 5):
            canvas.put(y, x + 2, self._lines[index])
        draw_frame(canvas, self, "The log", "the scores at that moment")
