"""Every message on the wire. docs/protocol.md tells how they follow each other.

docs/protocol-reference.md is made from these classes, their docstrings and the comment beside or above each
field. After changing any of them, run `python docs/make_reference.py`.

An instant is in milliseconds on the server's clock. A pile is a byte for each card, bottom first.
"""

from . import (  # noqa: F401 (the codec knows the messages that have been imported)
    actions,
    club,
    devices,
    evenings,
    events,
    exploring,
    exports,
    lessons,
    lobby,
    news,
    race,
    session,
    tables,
    windows,
)
