"""A grid of character cells to draw on, and the places in it that can be clicked.

All text reaches the terminal through `Canvas.put`, so that is where it is made plain, measured in
cells and, if need be, turned into ASCII. Screens write Unicode freely.
"""

import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple

from wcwidth import wcwidth

from thieves_protocol.text import plain

Ink = Literal["text", "faint", "accent", "good", "warning", "bad", "clubs", "diamonds", "hearts", "spades"]
# The background of a cell. Only a terminal with many colours paints cards' backgrounds.
Paper = Literal["none", "card", "playable", "marked", "back"]


class Style(NamedTuple):
    ink: Ink = "text"
    paper: Paper = "none"
    bold: bool = False
    underline: bool = False
    reverse: bool = False


PLAIN = Style()
BOLD = Style(bold=True)
FAINT = Style("faint")
ACCENT = Style("accent", bold=True)
GOOD = Style("good", bold=True)
WARNING = Style("warning", bold=True)
BAD = Style("bad", bold=True)
CHOSEN = Style("accent", bold=True, reverse=True)

Span = tuple[str, Style]

_ASCII = dict(zip("♣♦♥♠─│╭╮╰╯┤━█░·•…‹›←→↑↓◂▸’×■□–", "CDHS-|..''|=##.*~<><>^v<>'x#--", strict=True))
_MOST_MARKS = 4


class Area(NamedTuple):
    y: int
    x: int
    height: int
    width: int


class Hotspot(NamedTuple):
    area: Area
    left: Callable[[], object]
    right: Callable[[], object] | None


class Canvas:
    """Whatever falls outside it is cut off. The second cell of a wide character holds an empty string."""

    def __init__(self, width: int, height: int, ascii: bool = False) -> None:
        self.width = width
        self.height = height
        self.ascii = ascii
        self.moving = False  # set by whatever is drawn in motion, to have the next frame drawn soon
        self.cells = [[" "] * width for _ in range(height)]
        self.styles = [[PLAIN] * width for _ in range(height)]
        self._hotspots: list[Hotspot] = []

    def put(self, y: int, x: int, text: str, style: Style = PLAIN, width: int | None = None) -> int:
        """Write one line, cut to `width` cells. Returns the column after it."""
        cells = _cells(text, self.ascii)
        room = self.width - x if width is None else min(width, self.width - x)
        if x < 0 or room <= 0 or not 0 <= y < self.height:
            return x
        if len(cells) > room:
            cells = (*cells[: room - 1 if cells[room - 1] else room - 2], *_cells("…", self.ascii))
        end = x + len(cells)
        row = self.cells[y]
        if cells and not row[x]:
            row[x - 1] = " "
        row[x:end] = cells
        if end < self.width and not row[end]:
            row[end] = " "
        self.styles[y][x:end] = [style] * len(cells)
        return end

    def spans(self, y: int, x: int, *spans: Span, width: int | None = None) -> int:
        """Write pieces of one line, each in its own style."""
        end = self.width if width is None else x + width
        for text, style in spans:
            x = self.put(y, x, text, style, end - x)
        return x

    def paragraphs(self, area: Area, *paragraphs: Span) -> int:
        """Wrap each to the area's width, and write as many lines as fit. Returns the rows taken."""
        lines = [(line, style) for text, style in paragraphs for line in wrap(text, area.width)]
        del lines[area.height :]
        for y, line in enumerate(lines, area.y):
            self.put(y, area.x, *line)
        return len(lines)

    def right(self, y: int, end: int, text: str, style: Style = PLAIN) -> int:
        """Write a line that ends just before `end`. Returns the column where it starts."""
        x = max(end - cell_width(text), 0)
        self.put(y, x, text, style, end - x)
        return x

    def centre(self, y: int, text: str, style: Style = PLAIN) -> None:
        self.put(y, max((self.width - cell_width(text)) // 2, 0), text, style)

    def clear(self, y: int) -> None:
        """Blank a row, so that what was there can be neither seen nor clicked."""
        self.put(y, 0, " " * self.width)
        self.on_click(y, 0, self.width, lambda: None)

    def on_click(
        self,
        y: int,
        x: int,
        width: int,
        left: Callable[[], object],
        right: Callable[[], object] | None = None,
        height: int = 1,
    ) -> None:
        """Say what the mouse's buttons do here. A later hotspot covers an earlier one."""
        self._hotspots.append(Hotspot(Area(y, x, height, width), left, right))

    def hotspot(self, y: int, x: int) -> Hotspot | None:
        for spot in reversed(self._hotspots):
            if 0 <= y - spot.area.y < spot.area.height and 0 <= x - spot.area.x < spot.area.width:
                return spot
        return None

    def lines(self) -> list[str]:
        return ["".join(row).rstrip() for row in self.cells]


def cell_width(text: str) -> int:
    return len(_cells(text, False))


def wrap(text: str, width: int) -> list[str]:
    """Break a sentence into lines of at most `width` cells, inside a word only if it must."""
    lines = [""]
    for word in plain(text).split():
        if lines[-1] and cell_width(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
            continue
        if lines[-1]:
            lines.append("")
        for char in word:
            if lines[-1] and cell_width(lines[-1] + char) > width:
                lines.append("")
            lines[-1] += char
    return lines


@lru_cache(maxsize=4096)
def _cells(text: str, ascii: bool) -> tuple[str, ...]:
    if text.isascii() and text.isprintable():
        return tuple(text)
    cells: list[str] = []
    base = -1
    for char in text:
        if char.isspace():
            char = " "
        elif not plain(char) or _reshapes(char):
            continue
        width = wcwidth(char)
        if width > 0:
            base = len(cells)
            if ascii or unicodedata.category(char) == "Cn":
                cells += _in_ascii(char) * width
            else:
                cells += [char, ""][:width]
        elif base >= 0 and not ascii and len(cells[base]) <= _MOST_MARKS:
            cells[base] += char
    return tuple(cells)


def _reshapes(char: str) -> bool:
    """Joiners, selectors and skin tones: terminals disagree on how wide they make what they join."""
    return char in "\u200c\u200d" or "\ufe00" <= char <= "\ufe0f" or "\U0001f3fb" <= char <= "\U0001f3ff"


def _in_ascii(char: str) -> str:
    letter = _ASCII.get(char) or unicodedata.normalize("NFKD", char)[0]
    return letter if letter.isascii() else "?"
