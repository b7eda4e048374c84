"""The embedded store: one SQLite file, for one node."""

import asyncio
import fcntl
import os
import sqlite3
from collections.abc import AsyncGenerator, Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby, islice
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import astuple

from thieves_protocol.errors import ThievesError

from ..runtime.clock import Clock
from .base import (
    CLOCK_KEY,
    CONTROL,
    FORMAT_KEY,
    LONGEST_TICK,
    Saved,
    Store,
    StoreFull,
    Tick,
    Unavailable,
    Write,
    check_format,
    pack_entries,
    unpack_entries,
)

FILE_NAME = "thieves.sqlite"
T = TypeVar("T")

# Before 3.32, SQLite binds no more values than this in one statement.
_MOST_VALUES = 999

# On macOS a sync reaches the disk only with `fullfsync`.
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA fullfsync = ON;
BEGIN;
CREATE TABLE IF NOT EXISTS records (key TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS logs (
    log TEXT PRIMARY KEY, length INTEGER NOT NULL, lanes BLOB NOT NULL
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS entries (
    log TEXT, position INTEGER, entry BLOB NOT NULL, PRIMARY KEY (log, position)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS packed (log TEXT PRIMARY KEY, entries BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS due (log TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS due_by_time ON due (at);
COMMIT;
"""
_decode_lanes = msgspec.msgpack.Decoder(dict[int, bytes]).decode


class FolderInUse(ThievesError):
    pass


class SqliteStore(Store):
    """All queries run on one thread, so that the event loop never waits for the disk."""

    _db: sqlite3.Connection

    def __init__(self, folder: Path, serving: bool, clock: Clock) -> None:
        super().__init__(clock)
        self._unix = clock.unix
        self._folder = folder
        self._serving = serving
        self._thread = ThreadPoolExecutor(1, "sqlite")
        self._lock: int | None = None

    async def _connect(self) -> None:
        path = self._folder / FILE_NAME

        def connect() -> None:
            self._db = sqlite3.connect(path, isolation_level=None, timeout=2)
            tables = {name for (name,) in self._db.execute("SELECT name FROM sqlite_master")}
            if tables and "records" not in tables:
                raise ThievesError(f"{path} is not a Thieves database")
            if tables and (stored := self._record(FORMAT_KEY)):
                check_format(int(stored))
            self._db.executescript(_SCHEMA)

        try:
            self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            # It holds the server's key and live seeds.
            if not path.exists():
                path.touch(0o600)
            if self._serving and not await self.take_over():
                raise FolderInUse(f"another server is using {self._folder}; several nodes need --redis")
        except OSError as error:
            raise ThievesError(f"cannot use {self._folder} for data: {error.strerror}") from None
        await self._run(connect)

    async def take_over(self) -> bool:
        """The folder's lock is then held until the store is closed."""
        if self._lock is None:
            lock = os.open(self._folder / "lock", os.O_CREAT | os.O_RDWR, 0o600)
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                os.close(lock)
                return False
            self._lock = lock
        return True

    async def close(self) -> None:
        if hasattr(self, "_db"):
            await self._run(self._db.close)
            del self._db
        self._thread.shutdown()
        if self._lock is not None:
            os.close(self._lock)
            self._lock = None

    async def _append(self, writes: list[Write]) -> list[int]:
        def append() -> list[int]:
            heads = self._heads({write.log for write in writes})
            positions, rows = [], []
            for log, entry, token, lane, lane_ends, control_ends, fence, wake in map(astuple, writes):
                length, lanes = heads[log]
                if lanes.get(lane, b"") != lane_ends or lanes.get(CONTROL, b"") != control_ends:
                    positions.append(0)
                    continue
                lanes[lane] = token
                if fence:
                    lanes[CONTROL] = token
                if wake:
                    self._db.execute("REPLACE INTO due VALUES (?, 0)", (log,))
                heads[log] = length + 1, lanes
                positions.append(length + 1)
                rows.append((log, length + 1, entry))
            grown = {log for log, _, _ in rows}
            self._insert("entries", rows)
            self._insert(
                "logs", [(log, heads[log][0], msgspec.msgpack.encode(heads[log][1])) for log in grown]
            )
            return positions

        return await self._transact(append)

    def _heads(self, logs: set[str]) -> dict[str, tuple[int, dict[int, bytes]]]:
        query = f"SELECT log, length, lanes FROM logs WHERE log IN ({','.join('?' * len(logs))})"
        heads = {
            log: (length, _decode_lanes(lanes)) for log, length, lanes in self._db.execute(query, [*logs])
        }
        for log in logs - heads.keys():
            # No write expects this token, so a packed log takes none.
            packed = self._db.execute("SELECT 1 FROM packed WHERE log = ?", (log,)).fetchone()
            heads[log] = 0, {CONTROL: b"packed"} if packed else {}
        return heads

    def _insert(self, table: str, rows: list[tuple[str, int, bytes]]) -> None:
        # One statement, not executemany: each step must win the interpreter back from a busy event loop.
        for first in range(0, len(rows), _MOST_VALUES // 3):
            some = rows[first : first + _MOST_VALUES // 3]
            values = ",".join(["(?,?,?)"] * len(some))
            self._db.execute(f"REPLACE INTO {table} VALUES {values}", [cell for row in some for cell in row])

    async def _tick(self, lease: int, limit: int) -> Tick:
        def tick() -> Tick:
            wall = int(self._unix() * 1000)
            now, then = map(int, (self._record(CLOCK_KEY) or b"%d %d" % (wall, wall)).split())
            now += max(0, min(wall - then, LONGEST_TICK))
            self._db.execute("REPLACE INTO records VALUES (?, ?)", (CLOCK_KEY, b"%d %d" % (now, wall)))
            due = self._db.execute("SELECT log FROM due WHERE at <= ? ORDER BY at LIMIT ?", (now, limit))
            claimed = [log for (log,) in due]
            self._db.executemany(
                "UPDATE due SET at = ? WHERE log = ?", [(now + lease, log) for log in claimed]
            )
            return Tick(now, claimed, now + lease, self._db.execute("SELECT min(at) FROM due").fetchone()[0])

        return await self._transact(tick, durable=False)

    async def reschedule(self, log: str, lease: int, due: int | None) -> None:
        def reschedule() -> None:
            ours = self._db.execute("DELETE FROM due WHERE log = ? AND at = ?", (log, lease)).rowcount
            if ours and due is not None:
                self._db.execute("INSERT INTO due VALUES (?, ?)", (log, due))

        await self._transact(reschedule, durable=False)

    async def read(self, log: str, after: int = 0) -> list[bytes]:
        def read() -> list[bytes]:
            query = "SELECT entry FROM entries WHERE log = ? AND position > ? ORDER BY position"
            if entries := [entry for (entry,) in self._db.execute(query, (log, after))]:
                return entries
            packed = self._db.execute("SELECT entries FROM packed WHERE log = ?", (log,)).fetchone()
            return unpack_entries(packed[0])[after:] if packed else []

        return await self._run(read)

    async def pack(self, log: str, entries: list[bytes]) -> bool:
        return bool(await self.pack_all({log: entries}))

    async def pack_all(self, logs: Mapping[str, list[bytes]]) -> int:
        def pack(log: str, entries: list[bytes]) -> bool:
            if self._heads({log})[log][0] > len(entries):
                return False
            self._db.execute("REPLACE INTO packed VALUES (?, ?)", (log, pack_entries(entries)))
            for table in ("logs", "entries", "due"):
                self._db.execute(f"DELETE FROM {table} WHERE log = ?", (log,))
            return True

        return await self._transact(lambda: sum(pack(log, entries) for log, entries in logs.items()))

    async def drop(self, log: str) -> None:
        await self._transact(lambda: self._db.execute("DELETE FROM packed WHERE log = ?", (log,)).rowcount)

    async def get(self, keys: Sequence[str], /) -> list[bytes | None]:
        return await self._run(lambda: [self._record(key) for key in keys])

    async def scan(self, prefix: str, limit: int, skip: int = 0) -> list[tuple[str, bytes]]:
        query = "SELECT key, value FROM records WHERE key >= ? AND key < ? ORDER BY key LIMIT ? OFFSET ?"
        return await self._run(
            lambda: self._db.execute(query, (prefix, prefix + "\x7f", limit, skip)).fetchall()
        )

    async def count(self, first: str, beyond: str) -> int:
        query = "SELECT count(*) FROM records WHERE key >= ? AND key < ?"
        return int(await self._run(lambda: self._db.execute(query, (first, beyond)).fetchone()[0]))

    async def commit(self, expect: Mapping[str, bytes | None], put: Mapping[str, bytes | None]) -> bool:
        def commit() -> bool:
            if any(self._record(key) != value for key, value in expect.items()):
                return False
            for key, value in put.items():
                if value is None:
                    self._db.execute("DELETE FROM records WHERE key = ?", (key,))
                else:
                    self._db.execute("REPLACE INTO records VALUES (?, ?)", (key, value))
            return True

        return await self._transact(commit)

    async def announce(self, message: bytes) -> None:
        """There is no other node to tell."""

    async def snapshot(self) -> AsyncGenerator[Saved, None]:
        items = self._everything()
        while some := await self._run(lambda: list(islice(items, 200))):
            for item in some:
                yield item

    def _everything(self) -> Iterator[Saved]:
        # A connection of its own, whose one transaction sees one moment.
        db = sqlite3.connect(self._folder / FILE_NAME, isolation_level=None, check_same_thread=False)
        try:
            db.execute("BEGIN")
            for key, value in db.execute("SELECT key, value FROM records"):
                yield Saved("record", key, [value])
            entries = db.execute("SELECT log, entry FROM entries ORDER BY log, position")
            for log, rows in groupby(entries, lambda row: row[0]):
                yield Saved("log", log, [entry for _, entry in rows])
            for log, packed in db.execute("SELECT log, entries FROM packed"):
                yield Saved("packed", log, unpack_entries(packed))
        finally:
            db.close()

    def _record(self, key: str) -> bytes | None:
        row = self._db.execute("SELECT value FROM records WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    async def _transact(self, work: Callable[[], T], durable: bool = True) -> T:
        """Without `durable`, a power cut may undo the work, until the next durable write."""

        def transact() -> T:
            self._db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            self._db.execute("BEGIN IMMEDIATE")
            try:
                outcome = work()
                self._db.execute("COMMIT")
            except BaseException:
                self._db.rollback()
                raise
            return outcome

        return await self._run(transact)

    async def _run(self, work: Callable[[], T]) -> T:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work)
        except sqlite3.DatabaseError as error:
            # A write past a quota is reported as an I/O error.
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            hint = " (is the disk full?)" if code == sqlite3.SQLITE_IOERR else ""
            kind = StoreFull if hint or code == sqlite3.SQLITE_FULL else Unavailable
            raise kind(f"cannot use {FILE_NAME}: {error}{hint}") from None
