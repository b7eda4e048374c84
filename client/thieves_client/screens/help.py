"""The keys, and one game's rules."""

from collections.abc import Callable, Sequence

from thieves_protocol.messages.race import GameInfo

from .base import Choice, Screen, Shell
from .board.highlights import BUILDS, FILLS_A_SPACE, GOES_HOME
from .canvas import ACCENT, FAINT, PLAIN, Area, Canvas, Span
from .widgets import draw_frame, draw_heading, left_edge

KeyHelp = Sequence[tuple[str, str]]  # keys as they are shown, and what they do

_RANKING = "In a race, most cards home wins; if level, whoever got there first."


class _Page(Screen):
    """Any key closes it."""

    def choices(self) -> list[Choice]:
        return [Choice("esc", "back", self.close)]

    def press(self, key: str) -> None:
        if not key.startswith("wheel"):
            self.close()


class KeyList(_Page):
    def __init__(self, shell: Shell, title: str, keys: KeyHelp) -> None:
        super().__init__(shell)
        self._title, self._keys = title, keys

    def draw(self, canvas: Canvas) -> None:
        x = left_edge(canvas, 78)
        for y, (key, job) in enumerate(self._keys, canvas.height // 4):
            canvas.put(y, x, key, ACCENT)
            canvas.put(y, x + 10, job)
        draw_frame(canvas, self, self._title, "keys")


class Help(_Page):
    def __init__(
        self, shell: Shell, game: GameInfo, clock: Callable[[], Span | None], keys: KeyHelp | None
    ) -> None:
        """Without `keys`, it lists those for playing."""
        super().__init__(shell)
        self._game, self._clock, self._keys = game, clock, keys

    def draw(self, canvas: Canvas) -> None:
        x, y = left_edge(canvas, 78), max((canvas.height - 22) // 3, 1)
        draw_heading(canvas, y, x, 78, "Rules")
        rules = [(it, PLAIN) for it in (*self._game.rules, _RANKING)]
        y += canvas.paragraphs(Area(y + 1, x, canvas.height, 78), *rules)
        y += 1 + (canvas.height > 24 or y < 9)
        draw_heading(canvas, y, x, 78, "Keys")
        keys = self._keys or self._playing_keys()
        rows = -(-len(keys) // 2)
        for index, (key, job) in enumerate(keys):
            row, left = y + 1 + index % rows, x + 42 * (index // rows)
            canvas.put(row, left, key, ACCENT, 9)
            canvas.put(row, left + 10, job, PLAIN, 31)
        signs = [GOES_HOME, (" can go home   ", FAINT), BUILDS, (" onto a card   ", FAINT), FILLS_A_SPACE]
        if not self._keys:
            canvas.spans(y + rows + 1, x, *signs, (" only to an empty column", FAINT))
        draw_frame(canvas, self, self._game.title, "help", self._clock())

    def _playing_keys(self) -> KeyHelp:
        keys = self.shell.settings.keys
        key = keys.shown
        columns = f"{keys.column_label(0)}…{keys.column_label(self._game.columns - 1)}"
        return [
            (f"{columns} {key('waste')}", "play a column or the waste"),
            (f"{key('draw')} {key('redeal')}", "draw, redeal"),
            (key("elsewhere"), "that card to its next place"),
            (key("move"), f"move from, to ({key('home')} is home)"),
            (f"{key('undo')} {key('redo')}", "undo, redo"),
            (f"{key('auto')} {key('auto_play')}", "safe cards home: now, always"),
            (key("find"), "find a card, such as 7h"),
            (f"{key('end')} y", "end my game"),
            ("← → Enter", "choose a pile, play it"),
            ("↑ ↓", "pick up, put down"),
            ("Click", "play; right click picks up" if self.shell.settings.mouse != "pick" else "pick, place"),
            (f"{key('chat')} {key('mute')}", "chat, mute"),
            (f"{key('hint')} {key('new_deal')}", "practice: hint, deal again"),
            ("Esc", "cancel"),
            ("Ctrl-L", "redraw"),
            ("Ctrl-C", "leave, and keep my seat"),
        ]
