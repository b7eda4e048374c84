"""What a local server and its user's clients agree on: chiefly the note by which they find it."""

from pathlib import Path

import msgspec
from msgspec import Struct

from .errors import Refusal, RefusalCode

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
    tunnel: str = ""  # the path of the cloudflared that shared games go through, in place of that address
    by_game: bool = False  # earlier releases shared every game or none, and wrote no such field


def read_note(folder: Path) -> LocalNote | None:
    try:
        return msgspec.json.decode((folder / NOTE_NAME).read_bytes(), type=LocalNote)
    except (OSError, ValueError):
        return None


def outlives_its_link(what: str) -> Refusal:
    """For sharing a challenge, a series or a league through a tunnel."""
    reason = f"{what} would outlive a tunnel's link, which is for one evening"
    ways = "use your own network, a club's server, or a lasting address such as Tailscale Funnel gives"
    return Refusal(RefusalCode.NOT_ALLOWED, f"{reason}: {ways}")
