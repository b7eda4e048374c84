"""The settings file. docs/play/terminal.md describes it."""

import difflib
import json
import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from thieves_protocol.address import parse_place
from thieves_protocol.errors import BadInput
from thieves_protocol.invites import parse_invite
from thieves_protocol.text import clean_name, name_key, quoted

from .keys import ACTIONS, LAYOUTS, RESERVED, Keymap, parse_key

FILE_NAME = "settings.toml"


@dataclass
class Settings:
    name: str | None = None
    server: str | None = None
    background: str = "auto"
    palette: str = "four-colour"
    cards: str = "auto"
    ascii: bool = False
    mouse: str = "play"
    auto_play: bool = False
    mute: bool = False
    bell: bool = True
    keys: Keymap = field(default_factory=Keymap)


class _Mistake(Exception):
    def __init__(self, key: str, reason: str) -> None:
        self.key, self.reason = key, reason


def parse_settings(text: str) -> Settings:
    """Raises BadInput, which names the line and the key."""
    # Text copied from a web page brings no-break spaces with it.
    text = re.sub(r"\r+\n?", "\n", text).replace("\u00a0", " ")
    try:
        values = {}
        for key, value in tomllib.loads(text).items():
            name = _known(key, [*_READERS, "keys"])
            values[name] = _read(key, _keymap if name == "keys" else _READERS[name], value)
        return Settings(**values)
    except tomllib.TOMLDecodeError as error:
        raise BadInput(_syntax_error(text, str(error))) from None
    except (RecursionError, ValueError):
        raise BadInput("a number is too long or the nesting too deep") from None
    except _Mistake as mistake:
        raise BadInput(
            f"line {_line_of(text, mistake.key)}: {quoted(mistake.key)}: {mistake.reason}"
        ) from None


def spell_settings(settings: Settings) -> str:
    """As a file that `parse_settings` reads back."""

    def line(name: str, value: object) -> str:
        return f"{name} = {json.dumps('' if value is None else value, ensure_ascii=False)}"

    keys = {"columns": settings.keys.columns, **settings.keys.actions}
    lines = [line(name, getattr(settings, name)) for name in _READERS]
    return "\n".join([*lines, "", "[keys]", *(line(name, keys[name]) for name in ("columns", *ACTIONS))])


def _syntax_error(text: str, message: str) -> str:
    lines = text.rstrip().split("\n")
    where = re.search(r"at line (\d+)", message)
    number = min(int(where[1]), len(lines)) if where else len(lines)
    reason = message.partition(" (at ")[0].lower()
    if reason == "invalid value":
        reason = 'put text in straight quotes, as in name = "Ana", and write true or false in lower case'
    return f"line {number}: {quoted(lines[number - 1].partition('=')[0])}: {reason}"


def _line_of(text: str, key: str) -> int:
    naming = re.compile(rf"(^|[\s.,{{\[\"']){re.escape(key)}[\"']?\s*[=.\]]")
    lines = enumerate(text.split("\n"), 1)
    return next((number for number, line in lines if naming.search(line.partition("#")[0])), 1)


def _known(key: str, names: Iterable[str]) -> str:
    name, names = key.lower().replace("-", "_"), list(names)
    if name in names:
        return name
    if name in _READERS:
        raise _Mistake(key, "this setting belongs above [keys]")
    near = difflib.get_close_matches(name, names, 1)
    advice = f"did you mean {near[0]}?" if near else f"choose from {', '.join(names)}"
    raise _Mistake(key, f"no such setting; {advice}")


def _read(key: str, reader: Callable[[Any], Any], value: object) -> Any:
    try:
        return reader(value)
    except BadInput as error:
        raise _Mistake(key, str(error)) from None


def _text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise BadInput("write it as text in quotes")
    return str(value)


def _name(value: object) -> str | None:
    return clean_name(_text(value)) if _text(value).strip() else None


def check_server(value: object) -> str | None:
    text = _text(value).strip()
    if text:
        try:
            parse_invite(text)
        except BadInput:
            parse_place(text)
    return text or None


def _switch(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise BadInput("write true or false")
    return word in ("true", "yes", "on", "1")


def _one_of(*words: str) -> Callable[[object], str]:
    def bare(word: str) -> str:
        return re.sub(r"[\s_-]", "", word.lower()).replace("color", "colour")

    def read(value: object) -> str:
        for word in words:
            if bare(word) == bare(str(value)):
                return word
        raise BadInput(f"choose from {', '.join(words)}")

    return read


def _mouse(value: object) -> str:
    if isinstance(value, bool):
        return "play" if value else "off"
    return _one_of("play", "pick", "off")(value)


def _key_list(value: object) -> tuple[str, ...]:
    keys = tuple(parse_key(_text(item)) for item in (value if isinstance(value, list) else [value]))
    if not keys:
        raise BadInput("give at least one key")
    for key in keys:
        if key in RESERVED:
            raise BadInput(f"{key} cannot be given another job")
    return keys


def _column_keys(value: object) -> tuple[str, ...]:
    usual = tuple(LAYOUTS["qwerty"])
    if not isinstance(value, list):
        text = unicodedata.normalize("NFC", _text(value))
        value = list(LAYOUTS.get(name_key(text).rstrip(".")) or "".join(text.split()))
    keys = _key_list(value)
    if len(keys) > len(usual):
        raise BadInput(f"no game has more than {len(usual)} columns")
    spare = [key for key in usual[len(keys) :] + usual[: len(keys)] if key not in keys]
    return (*keys, *spare)[: len(usual)]


def _keymap(section: object) -> Keymap:
    if not isinstance(section, dict):
        raise BadInput("write [keys] on a line of its own, with a line for each action under it")
    written = {_known(key, ["columns", *ACTIONS]): key for key in section}
    chosen = {
        name: _read(key, _column_keys if name == "columns" else _key_list, section[key])
        for name, key in written.items()
    }
    taken = {key for keys in chosen.values() for key in keys}
    # A key that is given a new job leaves its old one, as long as that still has another.
    jobs = {"columns": Keymap().columns} | {
        name: tuple(key for key in keys if key not in taken) or keys for name, keys in ACTIONS.items()
    }
    jobs = {name: keys for name, keys in jobs.items() if name not in chosen} | chosen
    owners: dict[str, str] = {}
    for name, keys in jobs.items():
        for key in keys:
            if key in owners:
                raise _Mistake(written[name], f"{quoted(key)} is already a key for {owners[key]}")
            owners[key] = name
    return Keymap(jobs.pop("columns"), jobs)


_READERS: dict[str, Callable[[object], object]] = {
    "name": _name,
    "server": check_server,
    "background": _one_of("auto", "dark", "light"),
    "palette": _one_of("four-colour", "two-colour", "colour-blind", "none"),
    "cards": _one_of("auto", "small"),
    "ascii": _switch,
    "mouse": _mouse,
    "auto_play": _switch,
    "mute": _switch,
    "bell": _switch,
}
