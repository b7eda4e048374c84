"""Rewriting the records of an older format."""

from ..store.base import Store


async def upgrade_from_format_1(store: Store) -> None:
    """It may be cut short at any point, run again, or run on two nodes at once."""
