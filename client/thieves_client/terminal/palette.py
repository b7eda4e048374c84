"""Which colour numbers a style gets. -1 is the terminal's own colour."""

from dataclasses import dataclass

from ..screens.canvas import Ink, Paper, Style

_RED, _GREEN, _YELLOW, _BLUE, _MAGENTA, _CYAN = range(1, 7)
# fmt: off
_INKS: dict[Ink, tuple[int, int, int, int]] = {
    #            dark  light  either  of 8 colours
    "text":     (-1,   -1,    -1,     -1),
    "faint":    (245,  242,   244,    -1),
    "accent":   (179,  130,   172,    _YELLOW),
    "good":     (78,   28,    35,     _GREEN),
    "warning":  (215,  166,   208,    _YELLOW),
    "bad":      (203,  160,   196,    _RED),
    # Where columns are built in alternate colours, the red suits must look related, and so must the black.
    "clubs":    (75,   26,    33,     _CYAN),
    "diamonds": (215,  166,   208,    _MAGENTA),
    "hearts":   (204,  161,   197,    _RED),
    "spades":   (-1,   -1,    -1,     -1),
}
_PALETTES: dict[str, dict[Ink, tuple[int, int, int, int]]] = {
    "four-colour": {},
    "two-colour": {"clubs": _INKS["spades"], "diamonds": _INKS["hearts"]},
    # No pair differs only along red and green, and they differ in lightness too.
    "colour-blind": {
        "clubs":    (39,   26,    33,     _CYAN),
        "diamonds": (227,  136,   178,    _YELLOW),
        "hearts":   (202,  88,    166,    _MAGENTA),
        "good":     (39,   26,    33,     _CYAN),
        "bad":      (202,  88,    166,    _MAGENTA),
    },
}
# fmt: on
_PAPERS: dict[Paper, int] = {"none": -1, "card": 255, "playable": 194, "marked": 229, "back": 24}
_BLACK_ON_CARDS, _EDGE_OF_CARDS, _PATTERN_ON_BACKS = 16, 247, 67


@dataclass(frozen=True)
class Palette:
    name: str
    background: str  # dark, light or auto
    colours: int  # how many the terminal has

    def colours_of(self, style: Style) -> tuple[int, int]:
        """Foreground and background."""
        if self.name == "none" or self.colours < 8:
            return -1, -1
        dark, light, either, basic = _PALETTES[self.name].get(style.ink) or _INKS[style.ink]
        if self.colours != 256:
            on_white = {_YELLOW: _MAGENTA, _CYAN: _BLUE, _MAGENTA: _MAGENTA}
            return on_white.get(basic, basic) if self.background == "light" else basic, -1
        if style.paper == "none":
            return {"dark": dark, "light": light}.get(self.background, either), -1
        if style.ink == "faint":
            return _PATTERN_ON_BACKS if style.paper == "back" else _EDGE_OF_CARDS, _PAPERS[style.paper]
        return _BLACK_ON_CARDS if light < 0 else light, _PAPERS[style.paper]


def background_from(colorfgbg: str) -> str:
    """Some terminals tell their colours in the variable COLORFGBG."""
    number = colorfgbg.rpartition(";")[2]
    return "auto" if not number.isdecimal() else "light" if number in ("7", "15") else "dark"
