"""Telling whether SQLite's write-ahead log is damaged.

SQLite takes the first bad frame for the log's end, where a crash cut a write short. So damage anywhere in it
silently drops every later write, and then the log is overwritten.
"""

import struct
from pathlib import Path

_HEADER = struct.Struct(">I4xI4x8s2I")  # magic, page size, salt, checksum
_FRAME = struct.Struct(">4xI8s2I")  # non-zero for a commit, salt, checksum
_WORD_ORDERS = {0x377F0682: "<2I", 0x377F0683: ">2I"}


def is_damaged(path: Path) -> bool:
    # A running server may write under the reader, but that does not show at one place twice.
    return (place := _damage_in(path)) is not None and place == _damage_in(path)


def _damage_in(path: Path) -> int | None:
    try:
        log = path.read_bytes()
    except FileNotFoundError:
        return None
    if len(log) <= _HEADER.size:
        return None
    magic, page, salt, *stated = _HEADER.unpack_from(log)
    if not (order := _WORD_ORDERS.get(magic)) or _checksum(order, log[:24], 0, 0) != stated:
        return 0
    first_bad, commits_lost, frame = None, 0, _FRAME.size + page
    for at in range(_HEADER.size, len(log) - frame + 1, frame):
        before = stated
        commit, its_salt, *stated = _FRAME.unpack_from(log, at)
        covered = log[at : at + 8] + log[at + _FRAME.size : at + frame]
        if first_bad is None and (its_salt != salt or _checksum(order, covered, *before) != stated):
            first_bad = at
        # Frames with another salt are left over from before the log was last folded in.
        commits_lost += bool(first_bad and commit and its_salt == salt)
    # A crash can tear the last write.
    return first_bad if commits_lost > 1 else None


def _checksum(order: str, data: bytes, first: int, second: int) -> list[int]:
    for one, other in struct.iter_unpack(order, data):
        first = (first + one + second) & 0xFFFFFFFF
        second = (second + other + first) & 0xFFFFFFFF
    return [first, second]
