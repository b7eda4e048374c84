"""Every message on the wire. docs/protocol.md tells how they follow each other."""

from . import events, lobby, race, session

__all__ = ["events", "lobby", "race", "session"]
