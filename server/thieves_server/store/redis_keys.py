"""Every Redis key.

A log's keys share a hash tag with its due set. Redis Cluster is not supported, because a batch of writes,
a tick and a snapshot each touch several tags.
"""

import zlib

from .base import Write

SHARDS = range(16)

RECORDS = "thieves:{records}:values"  # hash
RECORD_ORDER = "thieves:{records}:order"  # sorted set of the same keys, for scans
HISTORY = "thieves:{records}:history"  # stream: one empty entry for each of the latest changes


def shard_of(log: str) -> int:
    return zlib.crc32(log.encode()) % len(SHARDS)


def due(shard: int) -> str:
    """Sorted set: log, by when it is due."""
    return f"thieves:{{{shard}}}:due"


def open_logs(shard: int) -> str:
    """Set of the logs that are not packed."""
    return f"thieves:{{{shard}}}:open"


def packed(shard: int) -> str:
    """Hash: log, to its packed entries."""
    return f"thieves:{{{shard}}}:packed"


def stream(log: str) -> str:
    """Stream of entries, whose IDs are `0-position`."""
    return of_log(log)[0]


def lanes(log: str) -> str:
    """Hash: lane, to the token it ends in; `length`; and `holders`."""
    return of_log(log)[1]


def copy_of_records(backup: str) -> str:
    """What the records were when a backup began. It expires by itself."""
    return f"{RECORDS}:copy:{backup}"


def feed(database: int) -> str:
    """Channels are shared by all of a Redis's databases, so the number is part of the name."""
    return f"thieves:feed:{database}"


def inbox(feed: str, node: bytes) -> str:
    """The channel on which one node hears the logs that it holds. The scripts build this name too."""
    return f"{feed}:{node.decode()}"


def unheard(feed: str) -> str:
    """A channel that nobody subscribes to."""
    return f"{feed}:"


def of_log(log: str) -> tuple[str, str, str, str, str]:
    """A log's keys, in the order that the scripts take them."""
    streams, lanes, shared = _OF_SHARD[shard_of(log)]
    return streams + log, lanes + log, *shared


def of_writes(writes: list[Write]) -> list[str | bytes]:
    """Only the keys that these writes can touch, since each one costs time.

    For each write in turn: its log's stream and lanes, unless an earlier write had them; its due set, if it
    wakes the log; and its open and packed logs, if it may be the log's first.
    """
    names: list[str | bytes] = []
    logs = set()
    for write in writes:
        if (log := write.log) not in logs:
            logs.add(log)
            streams, lanes, _ = _OF_SHARD[shard_of(log)]
            # redis-py sends bytes with less work than text.
            names += (streams + log).encode(), (lanes + log).encode()
        if write.wake:
            names.append(due(shard_of(log)))
        if not write.control_ends and not write.lane_ends:
            names += of_log(log)[3:]
    return names


_OF_SHARD = [
    (f"thieves:{{{n}}}:log:", f"thieves:{{{n}}}:lanes:", (due(n), open_logs(n), packed(n))) for n in SHARDS
]
