"""The note that a local server leaves in its data folder, for its user's clients to find it."""

from pathlib import Path

import msgspec
from msgspec import Struct

NOTE_NAME = "local.json"
# What a local server exits with when another holds the folder: that one is starting, or on its way out.
IN_USE = 3
# The format of this release's store. A client replaces a running local server that has an older one.
STORE_FORMAT = 3


class LocalNote(Struct, frozen=True):
    pid: int
    port: int
    fingerprint: str
    token: str  # lets its holder open the server to the LAN
    lan_port: int = 0  # remembered, so that invites outlive a restart
    shared: bool = False
    format: int = 1  # of its store
    public_url: str = ""  # remembered, so that links outlive a restart
    by_game: bool = False  # earlier releases shared every game or none, and wrote no such field


def read_note(folder: Path) -> LocalNote | None:
    try:
        return msgspec.json.decode((folder / NOTE_NAME).read_bytes(), type=LocalNote)
    except (OSError, ValueError):
        return None
