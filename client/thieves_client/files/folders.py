"""Where a user's files are, and writing them safely."""

import contextlib
import os
import tempfile
from pathlib import Path

import platformdirs

from thieves_protocol.errors import ThievesError


def data_folder() -> Path:
    return _moved() or platformdirs.user_data_path("thieves", appauthor=False)


def config_folder() -> Path:
    return _moved() or platformdirs.user_config_path("thieves", appauthor=False)


def write_private(path: Path, text: str, replace: bool = True) -> None:
    """Write a file that only its user can read, whole or not at all.

    Without `replace`, a file that is already there stays, also if another terminal has just made it.
    """
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.TemporaryDirectory(dir=path.parent) as drafts:
            draft = Path(drafts, "draft")
            with open(
                draft, "w", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)
            ) as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            if replace:
                draft.replace(path)
            else:
                with contextlib.suppress(FileExistsError):
                    os.link(draft, path)
    except OSError as error:
        raise ThievesError(f"cannot write {path}: {error.strerror}") from None


def _moved() -> Path | None:
    folder = os.environ.get("THIEVES_HOME")
    return Path(folder).expanduser().absolute() if folder else None
