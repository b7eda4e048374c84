"""Writing a command's output to a file that its user has named."""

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
            with _draft_of(path.resolve(), 0o600 if secret else 0o666) as draft:
                yield draft
    except OSError as error:
        raise ThievesError(f"cannot write {path}: {(error.strerror or '').lower()}") from None


@contextlib.contextmanager
def _draft_of(path: Path, mode: int) -> Iterator[BinaryIO]:
    _remove_abandoned_drafts(path.parent)
    draft = path.with_name(f".{uuid.uuid4().hex}{_DRAFT}")
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield file
            file.flush()
            os.fsync(file)
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    # Until the folder is on disk too, a power cut could take the new name back.
    folder = os.open(path.parent, os.O_RDONLY)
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
