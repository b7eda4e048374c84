"""The embedded store: one SQLite file, for one node."""

import asyncio
import contextlib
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
from . import sqlite_file
from .base import (
    CLOCK_KEY,
    CONTROL,
    FORMAT_KEY,
    LONGEST_TICK,
    Changes,
    Damaged,
    Empty,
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
from .sqlite_file import FILE_NAME

T = TypeVar("T")

# Before 3.32, SQLite binds no more values than this in one statement.
_MOST_VALUES = 999

# On macOS a sync reaches the disk only with `fullfsync`. Only `fold_log` may fold the log in.
_SETTINGS = "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA wal_autocheckpoint = 0;"
_WRITES_BETWEEN_FOLDS = 300
_decode_lanes = msgspec.msgpack.Decoder(dict[int, bytes]).decode


class FolderInUse(ThievesError):
    pass


class SqliteStore(Store):
    """All queries run on one thread, so that the event loop never waits for the disk."""

    _db: sqlite3.Connection
    _inode: int

    def __init__(self, folder: Path, serving: bool, clock: Clock) -> None:
        super().__init__(clock)
        self._unix = clock.unix
        self._folder = folder
        self._serving = serving
        self._thread = ThreadPoolExecutor(1, "sqlite")
        self._lock: int | None = None
        self._damage: Damaged | None = None
        self._writes = 0
        self.address, self.place = "embedded", str(folder)

    async def _connect(self, create: bool) -> None:
        folder = self._folder

        def connect() -> None:
            if not sqlite_file.exists(folder):
                sqlite_file.create(folder)
            sqlite_file.check_log(folder)
            self._db = sqlite_file.connect(folder)
            self._inode = (folder / FILE_NAME).stat().st_ino
            tables = {name for (name,) in self._db.execute("SELECT name FROM sqlite_master")}
            if not tables:
                raise sqlite_file.lacks_its_log(folder)
            if "records" not in tables:
                raise ThievesError(f"{folder / FILE_NAME} is not a Thieves database")
            check_format(int(self._record(FORMAT_KEY) or 0))
            self._db.executescript(_SETTINGS)
            (sqlite_file.fold_log if self._serving else sqlite_file.clear_mark)(self._db)

        try:
            if not (create or sqlite_file.exists(folder)):
                raise Empty
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            if self._serving and not await self.take_over():
                raise FolderInUse(
                    f"another server is using {folder}: stop it first (several nodes need --redis)"
                )
            await self._run(connect)
        except OSError as error:
            raise ThievesError(f"cannot use {folder} for data: {error.strerror}") from None

    async def check(self) -> None:
        def check() -> None:
            sqlite_file.check_pages(self._folder)
            if (self._folder / FILE_NAME).stat().st_ino != self._inode:
                raise Damaged(f"{self._folder / FILE_NAME} was replaced while it was in use")

        # It has a thread apart, so that moves do not wait for it.
        await self._run(check, aside=True)

    async def set_aside(self) -> Path:
        await self._disconnect()
        self._damage, self._connected = None, False
        return sqlite_file.set_aside(self._folder)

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

    async def _disconnect(self) -> None:
        def disconnect() -> None:
            # A fold that met a full disk may have left the mark in the log.
            with contextlib.suppress(sqlite3.Error):
                sqlite_file.clear_mark(self._db)
            self._db.close()

        if hasattr(self, "_db"):
            await asyncio.get_running_loop().run_in_executor(self._thread, disconnect)
            del self._db

    async def close(self) -> None:
        await self._disconnect()
        self._thread.shutdown()
        if self._lock is not None:
            os.close(self._lock)
            self._lock = None

    async def _append(self, writes: list[Write]) -> list[int]:
        return await self._transact(lambda: self._add_entries(writes))

    async def _begin(self, write: Write, expect: Changes, put: Changes) -> int | None:
        def begin() -> int | None:
            if not self._are(expect):
                return None
            (position,) = self._add_entries([write])
            self._put(put if position else {})
            return position

        return await self._transact(begin)

    def _add_entries(self, writes: list[Write]) -> list[int]:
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
        self._insert("logs", [(log, heads[log][0], msgspec.msgpack.encode(heads[log][1])) for log in grown])
        return positions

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

    async def _commit(self, expect: Changes, put: Changes) -> bool:
        def commit() -> bool:
            if unchanged := self._are(expect):
                self._put(put)
            return unchanged

        return await self._transact(commit)

    def _are(self, records: Changes) -> bool:
        return all(self._record(key) == value for key, value in records.items())

    def _put(self, records: Changes) -> None:
        for key, value in records.items():
            if value is None:
                self._db.execute("DELETE FROM records WHERE key = ?", (key,))
            else:
                self._db.execute("REPLACE INTO records VALUES (?, ?)", (key, value))

    async def announce(self, message: bytes) -> None:
        """There is no other node to tell."""

    async def snapshot(self) -> AsyncGenerator[Saved, None]:
        items = self._everything()
        while some := await self._run(lambda: list(islice(items, 200))):
            for item in some:
                yield item

    def _everything(self) -> Iterator[Saved]:
        # A connection of its own, whose one transaction sees one moment.
        with contextlib.closing(sqlite_file.connect(self._folder)) as db:
            db.execute("BEGIN")
            for key, value in db.execute("SELECT key, value FROM records"):
                yield Saved("record", key, [value])
            entries = db.execute("SELECT log, entry FROM entries ORDER BY log, position")
            for log, rows in groupby(entries, lambda row: row[0]):
                yield Saved("log", log, [entry for _, entry in rows])
            for log, packed in db.execute("SELECT log, entries FROM packed"):
                yield Saved("packed", log, unpack_entries(packed))

    def _record(self, key: str) -> bytes | None:
        row = self._db.execute("SELECT value FROM records WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    async def _transact(self, work: Callable[[], T], durable: bool = True) -> T:
        """Without `durable`, a power cut may undo the work, until the next durable write."""

        def transact() -> T:
            self._writes += 1
            if self._serving and self._writes % _WRITES_BETWEEN_FOLDS == 0:
                sqlite_file.fold_log(self._db)
            self._db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            self._db.execute("BEGIN IMMEDIATE")
            # This commits, or rolls back if the work or the commit fails.
            with self._db:
                return work()

        return await self._run(transact)

    async def _run(self, work: Callable[[], T], aside: bool = False) -> T:
        """Once damage is found nothing more is acknowledged, since a restore would take it back."""
        if not self._damage:
            try:
                return await asyncio.get_running_loop().run_in_executor(None if aside else self._thread, work)
            except Damaged as damage:
                self._damage = damage
            except sqlite3.DatabaseError as error:
                code = getattr(error, "sqlite_errorcode", 0) & 0xFF
                if code not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                    # A write past a quota is reported as an I/O error.
                    hint = " (is the disk full?)" if code == sqlite3.SQLITE_IOERR else ""
                    kind = StoreFull if hint or code == sqlite3.SQLITE_FULL else Unavailable
                    raise kind(f"cannot use {FILE_NAME}: {error}{hint}") from None
                self._damage = Damaged(f"{self._folder / FILE_NAME} is damaged")
        raise Damaged(*self._damage.args)
