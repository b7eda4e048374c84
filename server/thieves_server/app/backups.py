"""Backups: a gzip of msgpack values that any store can write and any store can load.

First a header, then [kind, key, values] for each record and log, then a count of those.
"""

import asyncio
import contextlib
import gzip
import hashlib
import os
import shutil
import sys
import tempfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO

import msgpack
import msgspec

from thieves_protocol.errors import BadInput, ThievesError
from thieves_protocol.files import replacing

from ..eventlog.kinds import KINDS, WINDOW
from ..store import key_of, stored
from ..store.base import CONTROL, FORMAT, FORMAT_KEY, UPGRADING_KEY, Saved, Store, Write, check_format
from .migration import upgrade_from

# Takes the share of the work that is done, from 0 to 1.
Progress = Callable[[float], None]

_MAGIC = "thieves backup"
_RECORDS_AT_A_TIME = 500
_LOGS_AT_A_TIME = 200
_LARGEST_ITEM = 256 * 1024 * 1024
_IDENTIFYING_BYTES = 1024 * 1024
# A restored pool would deal its deals a second time.
_LEFT_OUT = (key_of.POOL, key_of.LOBBY, key_of.LAST_BACKUP)
_GZIP_MAGIC = b"\x1f\x8b"
_DAMAGED = "that backup is damaged or cut short"


class Counts(Counter[str]):
    """How many players, logs of each kind and other records a backup holds."""

    def __str__(self) -> str:
        shown = (noun for noun in ("player", *KINDS) if self[noun] or noun != WINDOW.noun)
        return ", ".join(f"{self[noun]:,} {noun}{'s' * (self[noun] != 1)}" for noun in shown)


async def count_players(store: Store) -> int:
    return await store.count(key_of.account(""), key_of.account("\x7f"))


async def save_to(store: Store, path: Path, check_room: Callable[[], None] = lambda: None) -> Counts:
    """It replaces only a backup of the same server."""
    (key,) = await store.get([key_of.SERVER_KEY])
    players = await count_players(store)

    def is_superseded(old: Path) -> bool:
        if _key_in(old) != key:
            return False
        # A store that has gone back in time still has its key. Only a few names are ever deleted.
        if (held := players_in(old)) > 2 * players:
            raise ThievesError(
                f"{path} has {held:,} players and the store only {players:,}: restore it if they were lost,"
                " or choose another name"
            )
        return True

    with replacing(path, "a backup of this server", is_superseded, secret=True) as file:
        return await save(store, file, check_room)


def _key_in(path: Path) -> bytes:
    with contextlib.suppress(ThievesError), path.open("rb") as file:
        return next((item.values[0] for item in _items(file) if item.key == key_of.SERVER_KEY), b"")
    return b""


def players_in(path: Path) -> int:
    """A damaged backup has none."""
    with contextlib.suppress(ThievesError, OSError), path.open("rb") as file:
        return sum(_noun(item) == "player" for item in _items(file))
    return 0


async def save(store: Store, file: IO[bytes], check_room: Callable[[], None] = lambda: None) -> Counts:
    """It keeps the store's format, for an older release's sake."""
    counts = Counts()
    format, key = await store.get([FORMAT_KEY, key_of.SERVER_KEY])
    with gzip.GzipFile("", "wb", 6, file) as archive:
        archive.write(stored.encode({"what": _MAGIC, "format": int(format or FORMAT)}))
        async with contextlib.aclosing(store.snapshot()) as items:
            async for item in items:
                if item.key == FORMAT_KEY and item.values != [format]:
                    raise ThievesError("the store was upgraded just as the backup began: run it again")
                if counts.total() % _LOGS_AT_A_TIME == 0:
                    check_room()
                if item.kind != "record" or not item.key.startswith(_LEFT_OUT):
                    # A restore refuses a live log that it cannot read, but takes a packed one as it is.
                    archive.write(stored.encode(item if _readable(item) else item._replace(kind="packed")))
                    counts[_noun(item)] += 1
        if await store.get([key_of.SERVER_KEY]) != [key] or key is None:
            raise ThievesError("the store was emptied during the backup")
        archive.write(stored.encode(counts.total()))
    return counts


def is_good(path: Path) -> bool:
    with contextlib.suppress(ThievesError, OSError), checked(path):
        return True
    return False


@contextlib.contextmanager
def checked(path: Path, progress: Progress = lambda share: None) -> Iterator[IO[bytes]]:
    """The open backup, read through once so that a bad one changes nothing. Raises ThievesError."""
    with contextlib.ExitStack() as stack:
        file: IO[bytes] = sys.stdin.buffer if str(path) == "-" else stack.enter_context(path.open("rb"))
        if str(path) == "-" or not file.seekable():
            stream, file = file, stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(stream, file)
        # It is read to the end whatever is found, so that damage is reported as damage.
        if sum(not _readable(item) for item in _items(file, progress)):
            raise BadInput("that backup holds data that this Thieves cannot read: upgrade it")
        yield file


def _readable(item: Saved) -> bool:
    if item.kind != "log":
        return item.kind == "packed" or (item.kind, len(item.values)) == ("record", 1)
    try:
        list(_writes(item))
    except (KeyError, ValueError, msgspec.MsgspecError):
        return False
    return True


async def load(store: Store, file: IO[bytes], progress: Progress = lambda share: None) -> Counts:
    """Raises ThievesError if the store is in use.

    Each step can be repeated, so a restore that was cut short is finished by running it again.
    """
    file.seek(0)
    this_backup = hashlib.sha256(file.read(_IDENTIFYING_BYTES)).digest()
    if await store.get([key_of.RESTORING]) != [this_backup]:
        await _check_unused(store)
    # A store that its host has made private stays so, whatever the backup says.
    leftovers = [key for key, _ in await store.scan("", _RECORDS_AT_A_TIME) if key != key_of.PRIVATE]
    begun = {key_of.RESTORING: this_backup, FORMAT_KEY: b"%d" % FORMAT}
    await store.commit({}, dict.fromkeys(leftovers) | begun)
    counts = Counts()
    records: dict[str, bytes] = {}
    packed: dict[str, list[bytes]] = {}
    for item in _items(file, progress):
        counts[_noun(item)] += 1
        if item.kind == "packed":
            packed[item.key] = item.values
        elif item.kind == "log":
            writes = _writes(item)
            # One batch at a time: after a failure, a later one could land ahead of its turn.
            while batch := list(islice(writes, _RECORDS_AT_A_TIME)):
                await asyncio.gather(*map(store.append, batch))
        elif item.key != FORMAT_KEY:
            records[item.key] = item.values[0]
        if len(records) >= _RECORDS_AT_A_TIME:
            await store.commit({}, records)
            records = {}
        if len(packed) >= _LOGS_AT_A_TIME:
            await store.pack_all(packed)
            packed = {}
    await store.pack_all(packed)
    await store.commit({}, records)
    # A backup from the middle of an upgrade has the new format's number, and the old one in the mark.
    (older,) = await store.get([UPGRADING_KEY])
    await upgrade_from(int(older or _format_of(file)), store)
    await store.commit({}, {UPGRADING_KEY: None, key_of.RESTORING: None})
    return counts


async def _check_unused(store: Store) -> None:
    if await count_players(store) or (await store.get([key_of.RESTORING]))[0]:
        raise ThievesError("that store already holds data: restore into an empty folder or database")
    if await store.has_nodes():
        raise ThievesError("a server is running on that store: stop it, restore, and start it again")


def _writes(log: Saved) -> Iterator[Write]:
    kind, lanes = KINDS[log.key.partition(":")[0]], dict[int, bytes]()
    for entry in log.values:
        token, _, fact = kind.decode(entry)
        guards = lanes.get(fact.lane, b""), lanes.get(CONTROL, b"")
        yield Write(log.key, entry, token, fact.lane, *guards, fact.fences, wake=True)
        lanes[fact.lane] = token
        if fact.fences:
            lanes[CONTROL] = token


def _format_of(file: IO[bytes]) -> int:
    """For a file that has been checked."""
    file.seek(0)
    return int(next(msgpack.Unpacker(gzip.GzipFile(fileobj=file, mode="rb")))["format"])


def _items(file: IO[bytes], progress: Progress = lambda share: None) -> Iterator[Saved]:
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    start = file.read(64)
    file.seek(0)
    if _MAGIC.encode() in start:
        # Only gzip's checksum would tell that it is whole.
        raise BadInput("that backup has been unpacked: give the file as it was saved, or gzip it again")
    problem = "that file is not a Thieves backup"
    try:
        values = msgpack.Unpacker(gzip.GzipFile(fileobj=file, mode="rb"), max_buffer_size=_LARGEST_ITEM)
        header = next(values, None)
        if not isinstance(header, dict) or header.get("what") != _MAGIC:
            raise BadInput(problem)
        problem = _DAMAGED
        check_format(msgspec.convert(header.get("format"), int))
        for count, value in enumerate(values):
            # Reading on past the count is what makes gzip compare its checksum.
            if value == count and next(values, None) is None:
                progress(1)
                return
            if count % _LOGS_AT_A_TIME == 0:
                progress(file.tell() / size)
            yield msgspec.convert(value, Saved)
    except (OSError, EOFError, zlib.error):
        problem = _DAMAGED if start.startswith(_GZIP_MAGIC) else problem
    except (ValueError, msgpack.UnpackException, msgspec.MsgspecError):
        pass
    raise BadInput(problem)


def _noun(item: Saved) -> str:
    if item.kind != "record":
        return item.key.partition(":")[0]
    return "player" if item.key.startswith(key_of.account("")) else "other"
