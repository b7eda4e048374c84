"""A game's review: the most that the solver found along it, and the moves after which that fell."""

from collections.abc import Callable
from functools import partial

from thieves_protocol.messages.lobby import Reviewed, Slip, Stage
from thieves_protocol.text import counted

from ..base import Choice, Screen, Shell
from ..canvas import ACCENT, BOLD, FAINT, GOOD, PLAIN, WARNING, Area, Canvas
from ..widgets import Picker, draw_frame, draw_heading, left_edge
from ..words import last_move
from .track import Track

_WIDTH = 76
_SCALE_WIDTH = 5
_TALLEST_CHART = 16
_MOST_MOVES_NAMED = 3


def win_words(review: Reviewed) -> str:
    if review.winnable_until is None:
        return "The solver found no win in the time it had. There may still be one."
    line = " Press w for the line from there." if review.line else ""
    return f"Winnable at least until move {review.winnable_until}.{line}"


def slip_words(slip: Slip) -> str:
    if slip.until == slip.after:
        return f"Stopped at move {slip.after} with {slip.fell_to} home: a line to {slip.found} was found."
    moves = f"move {slip.until}" if slip.until == slip.after + 1 else f"moves {slip.after + 1}-{slip.until}"
    return f"After {moves}, the most found fell from {slip.found} to {slip.fell_to}."


class ReviewScreen(Screen):
    """It closes itself before it calls `show_slip` or `show_win`, which use the replay beneath it."""

    def __init__(
        self,
        shell: Shell,
        track: Track,
        review: Reviewed,
        show_slip: Callable[[Slip], object],
        show_win: Callable[[], object],
        retry_from: Callable[[int], object],
    ) -> None:
        super().__init__(shell)
        self._track, self._review = track, review
        self._show_slip, self._show_win = self.closing(show_slip), self.closing(show_win)
        self._retry_from = retry_from
        self._picker = Picker(lambda: review.slips, self._show_slip)

    def choices(self) -> list[Choice]:
        slip = self._picker.chosen
        return [
            *self._picker.choices("better line"),
            *([Choice("h", "play from there", partial(self._retry_from, slip.after))] if slip else []),
            *([Choice("w", "winning line", self._show_win)] if self._review.line else []),
            Choice("q esc v", "replay", self.close),
        ]

    def draw(self, canvas: Canvas) -> None:
        x, review = left_edge(canvas), self._review
        home = counted(self._track.boards[-1].home, "card")
        summary = f"The game ended with {home} home. The most found from the deal is {self._found_at(0)}."
        canvas.put(2, x, summary, BOLD)
        canvas.put(3, x, win_words(review), PLAIN if review.winnable_until is None else GOOD)
        canvas.put(4, x, "The solver sees the stock, which a player cannot, and may miss lines.", FAINT)
        height = min(canvas.height - 17, _TALLEST_CHART)
        self._draw_chart(canvas, Area(6, x, height, _WIDTH))
        self._draw_slips(canvas, height + 8, x)
        draw_frame(canvas, self, "Review", self._track.name)

    def _draw_chart(self, canvas: Canvas, area: Area) -> None:
        """The axis and the legend take the two rows below the area."""
        left, width, floor = area.x + _SCALE_WIDTH, area.width - _SCALE_WIDTH, area.y + area.height
        most, end = max(self._found_at(0), 1), self._track.end
        for column in range(width):
            move = round(column * end / (width - 1))
            bars = (self._found_at(move), "░", FAINT), (self._track.boards[move].home, "█", ACCENT)
            for cards, sign, style in bars:
                for row in range(max(round(cards * area.height / most), cards > 0)):
                    canvas.put(floor - 1 - row, left + column, sign, style)
        canvas.right(area.y, left - 1, str(most), FAINT)
        canvas.right(floor, left - 1, "0", FAINT)
        canvas.put(floor, left, "─" * width, FAINT)
        marked: set[int] = set()
        for number, slip in enumerate(self._review.slips, 1):
            wanted = round(slip.after * (width - 1) / max(end, 1))
            column = min(set(range(width)) - marked, key=lambda it: abs(it - wanted))
            marked.add(column)
            canvas.put(floor, left + column, str(number), WARNING)
        canvas.put(floor + 1, left, "the deal", FAINT)
        legend = ("░", FAINT), (" most found   ", PLAIN), ("█", ACCENT), (" cards home", PLAIN)
        canvas.spans(floor + 1, left + width // 2 - 14, *legend)
        canvas.right(floor + 1, left + width, f"move {end}", FAINT)

    def _draw_slips(self, canvas: Canvas, y: int, x: int) -> None:
        draw_heading(canvas, y, x, _WIDTH, "Where it fell furthest")
        if not self._review.slips:
            canvas.put(y + 1, x, "Nowhere: the solver found no better line than the one played.")
        for index, slip in enumerate(self._review.slips):
            row, chosen = y + 1 + 2 * index, index == self._picker.index
            mark = ("▸ " if chosen else "  ", ACCENT), (f"{index + 1} ", WARNING)
            canvas.spans(row, x, *mark, (slip_words(slip), ACCENT if chosen else PLAIN))
            canvas.put(row + 1, x + 4, self._played(slip), FAINT, _WIDTH - 4)
            canvas.on_click(row, x, _WIDTH, partial(self._show_slip, slip), height=2)

    def _played(self, slip: Slip) -> str:
        boards = self._track.boards[slip.after + 1 : slip.until + 1]
        words = "; ".join(last_move(board).rstrip(".") for board in boards[:_MOST_MOVES_NAMED])
        return words + ("; …" if len(boards) > _MOST_MOVES_NAMED else "")

    def _found_at(self, move: int) -> int:
        """What was found from a later board can be had from this one too, by the moves that were played."""
        points: list[Stage | Slip] = [*self._review.stages, *self._review.slips]
        return max((it.found for it in points if it.after >= move), default=0)
