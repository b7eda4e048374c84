"""The files that screens ask for: saved replays, and small notes kept between runs."""

import contextlib
import hashlib
from pathlib import Path

from thieves_protocol.errors import ThievesError
from thieves_protocol.files import write_private
from thieves_protocol.folders import data_folder
from thieves_protocol.text import name_key


def write_new(name: str, text: str) -> Path:
    """Numbers the name rather than write over a file. Raises ThievesError."""
    path = wanted = Path(name)
    number = 1
    while True:
        try:
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
            return path.absolute()
        except FileExistsError:
            number += 1
            path = wanted.with_stem(f"{wanted.stem}-{number}")
        except OSError as error:
            raise ThievesError(f"cannot write {path}: {error.strerror}") from None


def recall(player: str | None, topic: str) -> str:
    try:
        return _note(player, topic).read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""


def remember(player: str | None, topic: str, text: str) -> None:
    """A note is a convenience, so a failure to write it is ignored."""
    if recall(player, topic) != text:
        with contextlib.suppress(ThievesError):
            write_private(_note(player, topic), text)


def _note(player: str | None, topic: str) -> Path:
    owner = hashlib.sha256(name_key(player or "").encode()).hexdigest()[:12]
    return data_folder() / "notes" / owner / topic
