"""Every message on the wire. docs/protocol.md tells how they follow each other."""

from . import lobby, race, session

__all__ = ["lobby", "race", "session"]
