"""Writing files whole or not at all."""

import contextlib
import fcntl
import os
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from .errors import ThievesError

_DRAFT = ".thieves-draft"


@contextlib.contextmanager
def replacing(
    path: Path, what: str, is_earlier_output: Callable[[Path], bool], secret: bool
) -> Iterator[BinaryIO]:
    """A file that takes this name once it is whole. `what` says what it holds. Raises ThievesError.

    A typing slip could name a roster or the store itself, so it replaces only an empty file or an earlier
    one of its own kind. A `secret` is readable only by its user, whatever the earlier file allowed.
    """
    if not path.parent.is_dir():
        raise ThievesError(f"cannot write {path}: there is no such folder")
    try:
        if path.is_fifo() or path.is_char_device():
            with path.open("wb") as stream:
                yield stream
        elif path.exists() and not (path.is_file() and (not path.stat().st_size or is_earlier_output(path))):
            raise ThievesError(f"{path} exists and is not {what}: choose another name")
        else:
            target = path.resolve()
            _remove_abandoned_drafts(target.parent)
            with _draft_of(target, 0o600 if secret else 0o666) as draft:
                fcntl.flock(draft, fcntl.LOCK_EX)
                yield draft
            _sync_folder(target.parent)
    except OSError as error:
        raise ThievesError(f"cannot write {path}: {(error.strerror or '').lower()}") from None


def write_private(path: Path, text: str, replace: bool = True) -> None:
    """Write a file that only its user can read. Raises ThievesError.

    Without `replace`, a file that is already there stays, also if another terminal has just made it.
    """
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with _draft_of(path, 0o600, replace) as draft:
            draft.write(text.encode())
    except OSError as error:
        raise ThievesError(f"cannot write {path}: {error.strerror}") from None


@contextlib.contextmanager
def _draft_of(path: Path, mode: int, replace: bool = True) -> Iterator[BinaryIO]:
    draft = path.with_name(f".{uuid.uuid4().hex}{_DRAFT}")
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            yield file
            file.flush()
            os.fsync(file)
            if replace:
                draft.replace(path)
            else:
                with contextlib.suppress(FileExistsError):
                    os.link(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _sync_folder(path: Path) -> None:
    """Until the folder is on disk too, a power cut could take a new name back."""
    folder = os.open(path, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def _remove_abandoned_drafts(folder: Path) -> None:
    """A draft is locked while it is written, and the system unlocks that of a killed command."""
    for draft in folder.glob(f".*{_DRAFT}"):
        with contextlib.suppress(OSError), draft.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            draft.unlink()
