"""The names of keys, and which key does what in a game."""

import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from thieves_protocol.errors import BadInput
from thieves_protocol.text import quoted

# Any other key is the character that it types, or `ctrl-` and a letter.
NAMED = (
    *("space", "tab", "back-tab", "enter", "esc", "backspace", "delete", "insert"),
    *("up", "down", "left", "right", "home", "end", "page-up", "page-down"),
    *(f"f{number}" for number in range(1, 13)),
)
RESERVED = ("esc", "enter", "up", "down", "left", "right", "ctrl-c", "ctrl-l", "ctrl-z")

LAYOUTS = {"qwerty": "1234567890-=]", "azerty": "&é\"'(-è_çà)=$"}
ACTIONS: Mapping[str, tuple[str, ...]] = {
    "waste": ("w",),
    "draw": ("space",),
    "redeal": ("r",),
    "elsewhere": ("tab",),
    "move": ("m",),
    "home": ("f",),
    "undo": ("u", "backspace"),
    "redo": ("U",),
    "auto": ("a",),
    "auto_play": ("A",),
    "find": ("/",),
    "hint": ("h",),
    "new_deal": ("n",),
    "chat": ("t",),
    "mute": ("M",),
    "help": ("?",),
    "end": ("Q", "q"),
}

_ALIASES = {" ": "space", "\t": "tab", "spacebar": "space", "return": "enter", "escape": "esc"}
_ALIASES |= {"del": "delete", "pageup": "page-up", "pagedown": "page-down", "shift-tab": "back-tab"}
# A terminal sends the same byte for both.
_ALIASES |= {"ctrl-i": "tab", "ctrl-m": "enter", "ctrl-j": "enter", "ctrl-h": "backspace"}
# A terminal sends characters, not places. These are what the letters' keys type in other alphabets.
_QWERTY = "qwertyuiop]asdfghjklzxcvbnm"
_ALPHABETS = ("йцукенгшщзъфывапролдячсмить", " ςερτυθιοπ ασδφγηξκλζχψωβνμ", "  קראטוןםפ שדגכעיחלךזסבהנמצ")
_LATIN = {it: letter for row in _ALPHABETS for it, letter in zip(row, _QWERTY, strict=True) if it != " "}
_ARROWS = {"up": "↑", "down": "↓", "left": "←", "right": "→"}


@dataclass(frozen=True)
class Keymap:
    columns: tuple[str, ...] = tuple(LAYOUTS["qwerty"])
    actions: Mapping[str, tuple[str, ...]] = field(default_factory=lambda: ACTIONS)

    def of(self, action: str) -> str:
        """An action's keys, as a Choice takes them."""
        return " ".join(self.actions[action])

    def shown(self, action: str) -> str:
        return spell_key(self.actions[action][0])

    def column_label(self, index: int) -> str:
        return spell_key(self.columns[index]) if index < len(self.columns) else " "


def parse_key(text: str) -> str:
    """Read `x`, `Space`, `Page Up` or `Ctrl+X`. Raises BadInput."""
    text = unicodedata.normalize("NFC", text.strip() or text)
    if len(text) == 1 and text.isprintable() and text != " ":
        return text
    name = "-".join(text.lower().replace("+", " ").replace("_", " ").split()) or text
    name = _ALIASES.get(name, name)
    if name in NAMED or (name[:-1] == "ctrl-" and "a" <= name[-1] <= "z"):
        return name
    raise BadInput(f"{quoted(text)} is not a key: write one character, or a name such as space or ctrl-x")


def spell_key(key: str) -> str:
    return _ARROWS.get(key) or (key.title() if key in NAMED or key.startswith("ctrl-") else key)


def latin(key: str) -> str:
    """What the same key types on a US keyboard, if it is a letter of another alphabet."""
    letter = _LATIN.get(key.lower())
    return key if letter is None else letter.upper() if key.isupper() else letter


def meant(key: str, bound: Collection[str]) -> str:
    """A key that has no job may be one that has, in another alphabet or with Caps Lock."""
    return next((it for it in (key, latin(key), latin(key).lower()) if it in bound), key)


def typed(key: str) -> str:
    """What a key adds to a line of text."""
    return " " if key == "space" else key if len(key) == 1 else ""
