"""Painting canvases with curses, and leaving the terminal as it was found."""

import base64
import contextlib
import curses
import locale
import os
import signal
import sys
from itertools import groupby
from typing import Self

from thieves_protocol.errors import ThievesError

from ..config.settings import Settings
from ..screens.canvas import Canvas, Style
from .palette import Palette, background_from

_FALLBACK_TERMS = ("xterm-256color", "xterm", "vt100")
_REMEDY = "use --json for scripts"
_MOUSE = {True: "\x1b[?1000h\x1b[?1006h", False: "\x1b[?1006l\x1b[?1000l"}
_MARKED_PASTES = {True: "\x1b[?2004h", False: "\x1b[?2004l"}


class Display:
    """Making one checks the terminal, and raises ThievesError. `with` takes it over."""

    def __init__(self, settings: Settings) -> None:
        _check_terminal()
        self.ascii = settings.ascii or not _speaks_utf8()
        self._settings = settings
        self._painted: Canvas | None = None
        self._attributes: dict[Style, int] = {}
        self._pairs = {(-1, -1): 0}
        self._mouse = False
        # A DEC terminal may print an escape sequence that it does not know.
        self._has_modes = not os.environ["TERM"].startswith("vt")

    def __enter__(self) -> Self:
        self._window = curses.initscr()
        colours = 0
        with contextlib.suppress(curses.error):
            curses.start_color()
            curses.use_default_colors()
            colours = curses.COLORS
        name = "none" if os.environ.get("NO_COLOR") else self._settings.palette
        background = self._settings.background
        if background == "auto":
            background = background_from(os.environ.get("COLORFGBG", ""))
        self._palette = Palette(name, background, colours)
        curses.noecho()
        # In raw mode, Ctrl-S cannot freeze the screen in the middle of a race.
        curses.raw()
        curses.typeahead(-1)
        self._window.leaveok(True)
        self._take_over()
        return self

    def __exit__(self, *exception: object) -> None:
        self._hand_back()

    def canvas(self) -> Canvas:
        """A blank one, of the terminal's size."""
        height, width = self._window.getmaxyx()
        return Canvas(width, height, self.ascii)

    def paint(self, canvas: Canvas) -> None:
        old, self._painted = self._painted, canvas
        for y, (cells, styles) in enumerate(zip(canvas.cells, canvas.styles, strict=True)):
            if old is None or cells != old.cells[y] or styles != old.styles[y]:
                self._paint_row(y, cells, styles)
        self._window.refresh()

    def reset(self) -> None:
        """Take the terminal's present size, and paint everything next time."""
        with contextlib.suppress(OSError, curses.error):
            width, height = os.get_terminal_size(sys.stdout.fileno())
            if width and height:
                curses.resize_term(height, width)
        self._window.clear()
        self._painted = None

    def capture_mouse(self, wanted: bool) -> None:
        wanted = wanted and self._settings.mouse != "off"
        if wanted != self._mouse:
            self._mouse = wanted
            self._switch(_MOUSE[wanted])

    def copy(self, text: str) -> None:
        self._switch(f"\x1b]52;c;{base64.b64encode(text.encode()).decode()}\a")

    def ring(self) -> None:
        curses.beep()

    def suspend(self) -> None:
        self._hand_back()
        os.killpg(0, signal.SIGTSTP)
        self._take_over()

    def _take_over(self) -> None:
        self._window.refresh()
        with contextlib.suppress(curses.error):
            curses.curs_set(0)
        self._switch(_MARKED_PASTES[True])
        self.reset()

    def _hand_back(self) -> None:
        self.capture_mouse(False)
        self._switch(_MARKED_PASTES[False])
        # After a hang-up there is no terminal left to restore.
        with contextlib.suppress(curses.error):
            curses.flushinp()
            curses.endwin()

    def _switch(self, sequence: str) -> None:
        if self._has_modes:
            with contextlib.suppress(OSError):
                os.write(sys.stdout.fileno(), sequence.encode())

    def _paint_row(self, y: int, cells: list[str], styles: list[Style]) -> None:
        self._window.move(y, 0)
        self._window.clrtoeol()
        # The C library may measure a wide character otherwise, so what follows one is placed anew.
        lengths = [1] * len(cells) if "" in cells else [len(list(run)) for _, run in groupby(styles)]
        x = 0
        for length in lengths:
            # Writing the bottom right cell raises, though it works.
            with contextlib.suppress(curses.error):
                self._window.addstr(y, x, "".join(cells[x : x + length]), self._attribute(styles[x]))
            x += length

    def _attribute(self, style: Style) -> int:
        if style not in self._attributes:
            colours = self._palette.colours_of(style)
            if colours not in self._pairs:
                curses.init_pair(len(self._pairs), *colours)
                self._pairs[colours] = len(self._pairs)
            pair, on_a_card = self._pairs[colours], colours[1] >= 0 and style.ink != "faint"
            self._attributes[style] = (
                (curses.color_pair(pair) if pair else 0)
                | curses.A_BOLD * (style.bold or on_a_card)
                | curses.A_UNDERLINE * style.underline
                | curses.A_REVERSE * style.reverse
            )
        return self._attributes[style]


def _check_terminal() -> None:
    for stream, what in ((sys.stdout, "output"), (sys.stdin, "input")):
        if stream is None or not stream.isatty():
            raise ThievesError(f"standard {what} is not a terminal: run this in one, or {_REMEDY}")
    # Some shells export these, and curses would then ignore a change of the window's size.
    for name in ("LINES", "COLUMNS"):
        os.environ.pop(name, None)
    for term in filter(None, (os.environ.get("TERM"), *_FALLBACK_TERMS)):
        try:
            curses.setupterm(term, sys.stdout.fileno())
        except curses.error:
            continue
        if not curses.tigetstr("cup"):
            break
        os.environ["TERM"] = term
        return
    raise ThievesError(f"this terminal cannot draw a screen: set TERM=xterm-256color, or {_REMEDY}")


def _speaks_utf8() -> bool:
    with contextlib.suppress(locale.Error):
        locale.setlocale(locale.LC_CTYPE, "")
    # Python turns LANG=C into UTF-8 for itself, which says nothing of the terminal.
    coerced = sys.flags.utf8_mode and os.environ.get("LANG") in ("C", "POSIX")
    return locale.nl_langinfo(locale.CODESET).upper() == "UTF-8" and not coerced
