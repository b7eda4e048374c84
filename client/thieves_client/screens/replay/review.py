"""A game's review: a page for each lesson, and then one for what the solver found with the stock known."""

from functools import partial

from thieves_protocol.cards import DECK_SIZE
from thieves_protocol.messages.lessons import Lesson
from thieves_protocol.messages.lobby import Reviewed, Slip, Stage

from ..base import Choice, Screen, Shell
from ..board.highlights import Highlights
from ..board.layout import lay_out
from ..canvas import ACCENT, BOLD, FAINT, GOOD, PLAIN, WARNING, Area, Canvas, Span
from ..widgets import Picker, draw_frame, draw_heading, draw_tabs, left_edge, turn_choices
from ..words import last_move
from .analysis import play_from
from .playback import Playback
from .track import Track
from .trying import TryScreen

_WIDTH = 76
_WORDS_WIDTH = 36
_SCALE_WIDTH = 5
_TALLEST_CHART = 16
_MOST_MOVES_NAMED = 3


class ReviewScreen(Screen):
    """To show a line, it closes itself and steers the `playback` of the replay beneath it."""

    def __init__(self, shell: Shell, playback: Playback, track: Track, review: Reviewed) -> None:
        super().__init__(shell)
        self._playback, self._track, self._review = playback, track, review
        self._picker = Picker(lambda: review.slips, self._show_slip)
        self._pages = [*(f"lesson {number + 1}" for number in range(len(review.lessons))), "hindsight"]
        self._page = 0

    @property
    def _lesson(self) -> Lesson | None:
        return next(iter(self._review.lessons[self._page :]), None)

    def choices(self) -> list[Choice]:
        slip, pages = self._picker.chosen, self._pages
        if lesson := self._lesson:
            choices = [Choice("t enter", "try it", partial(self._try, lesson, False))]
            if lesson in self._track.uncovered:
                choices.append(Choice("s", "step through it", partial(self._try, lesson, True)))
            else:
                choices.append(Choice("s", "show the answer", partial(self._track.uncovered.append, lesson)))
        else:
            choices = self._picker.choices("better line")
            if slip:
                play_on = partial(play_from, self.shell, self._track, slip.after)
                choices.append(Choice("h", "play from there", play_on))
            choices += [Choice("w", "winning line", self._show_win)] if self._review.line else []
        turning = turn_choices("page" * (len(pages) > 1), self._turn)
        return [*choices, *turning, Choice("q esc v", "replay", self.close)]

    def draw(self, canvas: Canvas) -> None:
        x = left_edge(canvas)
        canvas.paragraphs(Area(1, x, 2, _WIDTH), (self._review.summary, BOLD))
        draw_tabs(canvas, 3, x, self._pages, self._pages[self._page], self._turn_to)
        if lesson := self._lesson:
            self._draw_lesson(canvas, lesson)
        else:
            self._draw_hindsight(canvas, x)
        draw_frame(canvas, self, "Review", self._track.name)

    def _turn(self, by: int) -> None:
        self._page = (self._page + by) % len(self._pages)

    def _turn_to(self, page: str) -> None:
        self._page = self._pages.index(page)

    def _show_slip(self, slip: Slip) -> None:
        self.close()
        line = self._playback.line(self._track, slip.after, slip.line, wins=slip.found == DECK_SIZE)
        self._playback.show_line(line, f"A line from here to {slip.found} cards home.")

    def _show_win(self) -> None:
        self.close()
        after = self._review.winnable_until or 0
        self._playback.show_line(self._playback.line(self._track, after, self._review.line, wins=True))

    def _try(self, lesson: Lesson, answer: bool) -> None:
        self.shell.push(TryScreen(self.shell, self._track, lesson, answer))

    def _draw_lesson(self, canvas: Canvas, lesson: Lesson) -> None:
        """The better move is covered until it is found or asked for, and its reason is the clue."""
        assert self._track.game
        x = left_edge(canvas, 130)
        area = Area(4, x, canvas.height - 6, canvas.width - 2 * x - _WORDS_WIDTH - 2)
        layout = lay_out(area, self._track.game, self.shell.settings.cards, panel=False)
        layout.draw(canvas, self._track.boards[lesson.after], Highlights())
        gap = "", PLAIN
        words: list[Span] = [
            (lesson.title, ACCENT),
            gap,
            ("In the game", FAINT),
            (lesson.played_words, PLAIN),
        ]
        better = lesson.line_words if lesson in self._track.uncovered else "Can you find it? Press t to try."
        words += [gap, ("Better", FAINT), (better, GOOD), gap, (lesson.reason, PLAIN)]
        canvas.paragraphs(Area(4, x + area.width + 1, area.height + 1, _WORDS_WIDTH), *words)

    def _draw_hindsight(self, canvas: Canvas, x: int) -> None:
        review = self._review
        canvas.put(
            4, x, "Here the solver sees the stock, which no player can. It may also miss lines.", FAINT
        )
        canvas.put(5, x, review.outcome)
        key = " Press w for the line from there." if review.line else ""
        canvas.put(6, x, review.win_words + key, PLAIN if review.winnable_until is None else GOOD)
        height = min(canvas.height - 18, _TALLEST_CHART)
        self._draw_chart(canvas, Area(7, x, height, _WIDTH))
        self._draw_slips(canvas, height + 9, x)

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
            canvas.spans(row, x, *mark, (slip.words, ACCENT if chosen else PLAIN))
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
