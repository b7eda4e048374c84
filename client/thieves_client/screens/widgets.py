"""The parts that screens share: the frame, tabs, and a list to choose from."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, TypeVar

from thieves_protocol.cards import DECK_SIZE

from ..config.keys import spell_key
from ..model.state import State
from .base import Choice, Screen
from .canvas import ACCENT, BAD, BOLD, CHOSEN, FAINT, PLAIN, WARNING, Canvas, Span, Style, cell_width, wrap
from .words import capitalised

_LINK_WORDS = {
    "stalled": "LINK STALLED",
    "waiting": "SERVER WAITING",
    "down": "RECONNECTING",
    "closed": "NO LINK",
}
_SLOW_ROUND_TRIP = 400
# Five rows of three dots for each figure, a row to an octal digit.
_FIGURES = dict(
    zip(
        "0123456789:",
        ["75557", "26227", "71747", "71717", "55711", "74717", "74757", "71111", "75757", "75717", "02020"],
        strict=True,
    )
)

P = TypeVar("P", bound=str)
T = TypeVar("T")


def draw_frame(
    canvas: Canvas,
    screen: Screen,
    title: str,
    detail: str = "",
    clock: Span | None = None,
    advice: Span = ("", PLAIN),
) -> None:
    """The top row, the status line and the key bar. `advice` shows while nothing else is to say.

    Call it last: a long status grows over the rows above.
    """
    shell = screen.shell
    end = canvas.width - 1
    if clock:
        end = canvas.right(0, end, *clock) - 3
    end = canvas.right(0, end, *_link(shell.state)) - 2
    canvas.spans(0, 1, (title, ACCENT), (f"  {detail}", PLAIN), width=end - 1)
    draw_status(canvas, shell.status if shell.status[0] else advice)
    draw_key_bar(canvas, screen.choices())


def draw_status(canvas: Canvas, status: Span) -> None:
    """One line; a longer one grows upward, so that no reason is cut short."""
    text, style = status
    lines = wrap(text, canvas.width - 2)[:6]
    for y, line in enumerate(lines, canvas.height - 1 - len(lines)):
        canvas.put(y, 0, " " * canvas.width)
        canvas.put(y, 1, line, style)


def draw_key_bar(canvas: Canvas, choices: Sequence[Choice]) -> None:
    """Where there is no room for every choice, the first ones and the last two are kept."""
    shown = [(it.shown or spell_key(it.keys.split()[0]), it) for it in choices if it.label]
    while len(shown) > 2 and sum(cell_width(key + it.label) + 3 for key, it in shown) > canvas.width:
        del shown[-3]
    y, x = canvas.height - 1, 1
    canvas.clear(y)
    for key, choice in shown:
        end = canvas.spans(y, x, (key, ACCENT), (f" {choice.label}", FAINT))
        canvas.on_click(y, x, end - x, choice.act)
        x = end + 2


def draw_waiting(canvas: Canvas) -> None:
    """For a list that the server has yet to send."""
    canvas.centre(canvas.height // 2 - 1, "Waiting for the server. Press q to go back.", FAINT)


def draw_heading(canvas: Canvas, y: int, x: int, width: int, text: str) -> None:
    end = canvas.put(y, x, f"{text} ", BOLD, width)
    canvas.put(y, end, "─" * (x + width - end), FAINT)


def draw_bar(canvas: Canvas, y: int, x: int, width: int, share: float, style: Style = ACCENT) -> None:
    filled = min(max(round(share * width), share > 0), width)
    canvas.spans(y, x, ("━" * filled, style), ("─" * (width - filled), FAINT))


def draw_score(canvas: Canvas, y: int, x: int, width: int, home: int, mine: bool) -> None:
    draw_bar(canvas, y, x, width, home / DECK_SIZE, ACCENT if mine else Style("clubs"))


def draw_big(canvas: Canvas, y: int, figures: str, style: Style) -> None:
    """Digits and colons, five rows high and centred."""
    for row in range(5):
        dots = "0".join(f"{int(_FIGURES[figure][row]):03b}" for figure in figures)
        canvas.centre(y + row, dots.replace("0", "  ").replace("1", "██"), style)


def cycled(items: Sequence[T], item: T, by: int) -> T:
    """The one that is `by` places on. The first comes round after the last."""
    return items[(items.index(item) + by) % len(items)]


def left_edge(canvas: Canvas, width: int = 76) -> int:
    """Where a block of this width starts if it is centred."""
    return max((canvas.width - width) // 2, 0)


def _link(state: State) -> Span:
    if state.link == "ok":
        return f"link ok {state.round_trip}ms", WARNING if state.round_trip > _SLOW_ROUND_TRIP else FAINT
    if state.link == "down" and not state.link_reason:
        return "connecting", FAINT
    return f" {_LINK_WORDS[state.link]} ", BAD._replace(reverse=True)


class Picker(Generic[T]):
    """The cursor of a list that scrolls. `pick` is called with an item on Enter or a click."""

    def __init__(self, items: Callable[[], Sequence[T]], pick: Callable[[T], object]) -> None:
        self._items = items
        self._pick = pick
        self._index = self._top = 0
        self._page = 10

    @property
    def index(self) -> int:
        return max(min(self._index, len(self._items()) - 1), 0)

    @property
    def chosen(self) -> T | None:
        items = self._items()
        return items[self.index] if items else None

    def go_to(self, index: int) -> None:
        self._index = max(min(index, len(self._items()) - 1), 0)

    def choices(self, label: str = "") -> list[Choice]:
        """`label` says what Enter does."""
        at, count = self.index, len(self._items())
        moves = {
            "up k wheel-up": at - 1,
            "down j wheel-down": at + 1,
            "page-up": at - self._page,
            "page-down": at + self._page,
            "home": 0,
            "end": count,
        }
        picking = [Choice("enter", label, partial(self._click, at))] if count else []
        return picking + [Choice(keys, "", partial(self.go_to, index)) for keys, index in moves.items()]

    def rows(self, canvas: Canvas, y: int, x: int, width: int, height: int) -> list[tuple[int, T, bool]]:
        """Marks the cursor at `x`. Returns each visible row's line, its item, and whether it is chosen."""
        items, at = self._items(), self.index
        count, self._page = len(items), height
        self._top = max(min(self._top, at, count - height), at - height + 1, 0)
        rows = list(enumerate(range(self._top, min(self._top + height, count)), y))
        for line, index in rows:
            canvas.on_click(line, x, width, partial(self._click, index))
            if index == at:
                canvas.put(line, x, "▸", ACCENT)
            elif (line == y and index) or (line == y + height - 1 and index < count - 1):
                canvas.put(line, x, "↑" if line == y else "↓", FAINT)
        return [(line, items[index], index == at) for line, index in rows]

    def _click(self, index: int) -> None:
        self._index = index
        self._pick(self._items()[index])


class SentList(Picker[T]):
    """A list that the server sends again whenever it changes. `key` tells its items apart."""

    def __init__(self, pick: Callable[[T], object], key: Callable[[T], str]) -> None:
        super().__init__(lambda: self.items, pick)
        self.items: list[T] = []
        self.came = self.more = False
        self._key = key

    def show(self, items: list[T], more: bool) -> None:
        """The cursor stays on its item while others come and go."""
        chosen = self.chosen and self._key(self.chosen)
        self.items, self.more, self.came = items, more, True
        self.go_to(next((at for at, it in enumerate(items) if self._key(it) == chosen), self.index))

    def draw_if_empty(self, canvas: Canvas, words: str, *hints: str) -> None:
        if not self.came:
            draw_waiting(canvas)
        elif not self.items:
            canvas.centre(canvas.height // 2 - 2, words)
            for y, hint in enumerate(hints, canvas.height // 2):
                canvas.centre(y, hint, FAINT)

    def advice(self) -> Span:
        return f"Only the first {len(self.items)} are listed: there are more." * self.more, FAINT


def turn_choices(label: str, turn: Callable[[int], object], shown: str = "← →") -> list[Choice]:
    """The keys that leaf through pages. `turn` is given 1 or -1."""
    return [
        Choice("tab right", label, partial(turn, 1), shown),
        Choice("back-tab left", "", partial(turn, -1)),
    ]


def draw_tabs(
    canvas: Canvas, y: int, x: int, pages: Sequence[P], chosen: P, turn: Callable[[P], object]
) -> None:
    for page in pages:
        end = canvas.put(y, x, f" {capitalised(page)} ", CHOSEN if page == chosen else FAINT)
        canvas.on_click(y, x, end - x, partial(turn, page))
        x = end + 1
