"""From the bytes that a terminal sends to keys, clicks and pastes.

curses knows only the sequences in one terminfo entry, which is often not the terminal's own, and
hands over any other as Esc and stray keys. Here a sequence is taken whole, known or not.
"""

import re
from typing import Literal, NamedTuple


class Click(NamedTuple):
    y: int
    x: int
    button: Literal["left", "right"]


class Paste(NamedTuple):
    text: str


class StalledPaste:
    """The rest of a paste is late. Whatever comes is still part of it, unless that is Ctrl-C alone."""


Input = str | Click | Paste | StalledPaste

_PASTE_START, _PASTE_END = b"\x1b[200~", b"\x1b[201~"
_LONGEST_PASTE = 4096
_CTRL_C = b"\x03"
_SEQUENCE = re.compile(rb"\x1b(?:\[M[\x00-\xff]{3}|\[\[[A-E]|\[(?!M|\[)[0-?]*[ -/]*[@-~]|O[0-9]?[@-~])")
_UNFINISHED = re.compile(rb"\x1b(?:\[M[\x00-\xff]{0,2}|\[\[|\[[0-?]*[ -/]*|O[0-9]?)?")
_MOUSE = re.compile(rb"\x1b\[<(\d{1,4});(\d{1,4});(\d{1,4})([Mm])")
_CHARACTER = re.compile(rb"[\xc2-\xf4][\x80-\xbf]{0,3}|[\x00-\xff]")
_CONTROLS = {"\t": "tab", "\r": "enter", "\n": "enter", " ": "space", "\x7f": "backspace", "\b": "backspace"}
_BY_LETTER = {"A": "up", "B": "down", "C": "right", "D": "left", "H": "home", "F": "end", "Z": "back-tab"}
_BY_LETTER |= {"M": "enter", "P": "f1", "Q": "f2", "R": "f3", "S": "f4"}
_BY_NUMBER = {"1": "home", "2": "insert", "3": "delete", "4": "end", "5": "page-up", "6": "page-down"}
_BY_NUMBER |= {"7": "home", "8": "end"}
_BY_NUMBER |= {str(code): f"f{n}" for n, code in enumerate((*range(11, 16), *range(17, 22), 23, 24), 1)}
_RELEASE, _MOTION, _WHEEL = 3, 32, 64


class Decoder:
    def __init__(self) -> None:
        self._pending = b""
        self._late = b""  # what was pending when nothing more came in time
        self._pressed: Click | None = None

    @property
    def may_be_escape(self) -> bool:
        """Whether what is pending is the Esc key, unless more follows at once."""
        return self._pending == b"\x1b"

    @property
    def waiting(self) -> bool:
        return bool(self._pending)

    def feed(self, data: bytes) -> list[Input]:
        late, self._late = self._late, b""
        if late.startswith(_PASTE_START) and data == _CTRL_C:
            return [Paste("")]
        if (late + data).startswith(_PASTE_START):
            data = late + data
        self._pending += data
        inputs: list[Input] = []
        while self._pending and (taken := self._take()):
            size, found = taken
            self._pending = self._pending[size:]
            if found:
                inputs.append(found)
        return inputs

    def give_up(self) -> list[Input]:
        """Nothing more came: a lone escape is the Esc key, and half a sequence is dropped.

        A paste is taken up again when its rest comes, since its text must never be read as keys.
        """
        self._late, self._pending = self._pending, b""
        if self._late.startswith(_PASTE_START):
            return [StalledPaste()]
        return ["esc"] if self._late == b"\x1b" else []

    def _take(self) -> tuple[int, Input | None] | None:
        """The length of the first input and what it means, or None if it is not all here yet."""
        data = self._pending
        if data.startswith(_PASTE_START):
            text, end, _ = data[len(_PASTE_START) :].partition(_PASTE_END)
            if not end:
                self._pending = data[:_LONGEST_PASTE] + data[_LONGEST_PASTE:][-len(_PASTE_END) :]
                return None
            return len(_PASTE_START + text + end), Paste(text[:_LONGEST_PASTE].decode(errors="replace"))
        if sequence := _SEQUENCE.match(data):
            return sequence.end(), self._sequence(sequence[0])
        if data.startswith(b"\x1b"):
            return None if _UNFINISHED.fullmatch(data) else (1, "esc")
        return _character(data)

    def _sequence(self, sequence: bytes) -> Input | None:
        if mouse := _MOUSE.fullmatch(sequence):
            code, x, y = map(int, mouse.groups()[:3])
            return self._mouse(code, y - 1, x - 1, released=mouse[4] == b"m")
        if sequence.startswith(b"\x1b[M"):
            code, x, y = (byte - 32 for byte in sequence[3:])
            return self._mouse(code, y - 1, x - 1, released=code & 3 == _RELEASE)
        body = sequence[2:].decode()
        if body.startswith("["):
            return f"f{'ABCDE'.index(body[1]) + 1}"
        return _BY_NUMBER.get(body[:-1].partition(";")[0]) if body[-1] == "~" else _BY_LETTER.get(body[-1])

    def _mouse(self, code: int, y: int, x: int, released: bool) -> Input | None:
        """A click is a press and a release in one place, give or take a slip of the hand."""
        if code & _WHEEL:
            return None if released else {0: "wheel-up", 1: "wheel-down"}.get(code & 3)
        if code & _MOTION:
            return None
        pressed, self._pressed = self._pressed, None
        if released:
            return pressed if pressed and pressed.y == y and abs(pressed.x - x) <= 1 else None
        if code in (0, 2):
            self._pressed = Click(y, x, "right" if code else "left")
        return None


def _character(data: bytes) -> tuple[int, str | None] | None:
    found = _CHARACTER.match(data)
    assert found
    try:
        char = found[0].decode()
    except UnicodeDecodeError as error:
        cut_short = error.reason == "unexpected end of data" and found.end() == len(data)
        return None if cut_short else (found.end(), None)
    if data.startswith(b"\r\n"):
        return 2, "enter"
    if char in _CONTROLS or "\x01" <= char <= "\x1a":
        return 1, _CONTROLS.get(char) or f"ctrl-{chr(ord(char) + 96)}"
    return found.end(), char if char.isprintable() else None
