"""The embedded store's file: making it, and telling whether it is whole.

SQLite keeps the latest writes in a log beside the file, so a copy of the file alone can silently lack them.
To make that show, a server keeps a mark in the file and the write that clears the mark in the log. Whoever
closes the store last folds the log into the file, and with it the mark goes.
"""

import contextlib
import sqlite3
import tempfile
from pathlib import Path

from . import sqlite_log
from .base import Damaged

FILE_NAME = "thieves.sqlite"

_LOG_NAME = f"{FILE_NAME}-wal"
_NAMES = (FILE_NAME, _LOG_NAME, f"{FILE_NAME}-shm")
# The mark is SQLite's `user_version`, which is here in the file's header.
_MARK_AT, _MARK = 60, (1).to_bytes(4)

_SCHEMA = """
PRAGMA journal_mode = WAL;
BEGIN;
CREATE TABLE records (key TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;
CREATE TABLE logs (log TEXT PRIMARY KEY, length INTEGER NOT NULL, lanes BLOB NOT NULL) WITHOUT ROWID;
CREATE TABLE entries (
    log TEXT, position INTEGER, entry BLOB NOT NULL, PRIMARY KEY (log, position)
) WITHOUT ROWID;
CREATE TABLE packed (log TEXT PRIMARY KEY, entries BLOB NOT NULL);
CREATE TABLE due (log TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX due_by_time ON due (at);
COMMIT;
"""


def exists(folder: Path) -> bool:
    return (folder / FILE_NAME).exists() or _size(folder / _LOG_NAME) > 0


def create(folder: Path) -> None:
    """The file takes its name only when it is whole, so one without tables has been damaged."""
    with tempfile.TemporaryDirectory(dir=folder) as drafts:
        draft = Path(drafts, FILE_NAME)
        # It will hold the server's key and live seeds.
        draft.touch(0o600)
        with contextlib.closing(sqlite3.connect(draft, isolation_level=None)) as db:
            db.executescript(_SCHEMA)
        draft.rename(folder / FILE_NAME)


def connect(folder: Path) -> sqlite3.Connection:
    """Raises Damaged. It looks before SQLite does, which would delete the log of an empty file."""
    path, log = folder / FILE_NAME, folder / _LOG_NAME
    if not _size(path):
        raise Damaged(f"{path} is {'empty' if path.exists() else 'gone'}")
    # Closing any handle on the file would end SQLite's locks, so it is read only when it has no log. The
    # log is looked for again in case a server has just started.
    if not _size(log) and _is_marked(path) and not _size(log):
        raise lacks_its_log(folder)
    return sqlite3.connect(path, isolation_level=None, timeout=2, check_same_thread=False)


def check_log(folder: Path) -> None:
    """Raises Damaged. It must come before the first connection, which would drop what follows the damage."""
    if sqlite_log.is_damaged(folder / _LOG_NAME):
        raise Damaged(f"{folder / _LOG_NAME} is damaged")


def lacks_its_log(folder: Path) -> Damaged:
    return Damaged(
        f"{folder / FILE_NAME} lacks what was in {_LOG_NAME}, as does any copy of that file alone"
        " (`thieves-server backup` makes a whole one)"
    )


def fold_log(db: sqlite3.Connection) -> None:
    """Move the log into the file, and leave the file marked."""
    db.execute("PRAGMA user_version = 1")
    try:
        db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
    finally:
        clear_mark(db)


def clear_mark(db: sqlite3.Connection) -> None:
    if db.execute("PRAGMA user_version").fetchone()[0]:
        db.execute("PRAGMA user_version = 0")


def check_pages(folder: Path) -> None:
    """Raises Damaged. It has a connection of its own, which has none of the pages in memory."""
    with contextlib.closing(connect(folder)) as db:
        if db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise Damaged(f"{folder / FILE_NAME} is damaged")


def set_aside(folder: Path) -> Path:
    aside = Path(tempfile.mkdtemp(dir=folder, prefix="damaged-"))
    for name in _NAMES:
        with contextlib.suppress(FileNotFoundError):
            (folder / name).rename(aside / name)
    return aside


def _is_marked(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(_MARK_AT)
        return file.read(len(_MARK)) == _MARK


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0
