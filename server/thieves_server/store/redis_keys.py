"""Every Redis key. Keys that one write touches share a tag, so Redis Cluster would need no migration."""

import zlib
from functools import lru_cache

SHARDS = range(16)

RECORDS = "thieves:{records}:values"  # hash
RECORD_ORDER = "thieves:{records}:order"  # sorted set of the same keys, for scans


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


def stream_prefix(shard: int) -> str:
    return f"thieves:{{{shard}}}:log:"


def stream(log: str) -> str:
    """Stream of entries, whose IDs are `0-position`."""
    return stream_prefix(shard_of(log)) + log


def lanes(log: str) -> str:
    """Hash: lane, to the token it ends in; and `length`."""
    return f"thieves:{{{shard_of(log)}}}:lanes:{log}"


def copy_suffix(backup: str) -> str:
    """Ends the key that holds what another held when a backup began. Copies expire by themselves."""
    return f":copy:{backup}"


def feed(database: int) -> str:
    """Channels are shared by all of a Redis's databases, so the number is part of the name."""
    return f"thieves:feed:{database}"


@lru_cache(maxsize=8192)
def of_log(log: str) -> tuple[str, str, str, str, str]:
    """A log's keys, in the order that the scripts take them."""
    shard = shard_of(log)
    return stream(log), lanes(log), due(shard), open_logs(shard), packed(shard)
