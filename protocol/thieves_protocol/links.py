"""Links: what opens an invite or a replay in a browser.

All that matters is after the `#`, which a browser sends to no server, so no log or preview gets a code.
"""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote

from .address import Address
from .invites import RACE_ID, Invite, as_sent

# These are the first words of the page's routes. The first two kinds go on with an ID.
RACE_PAGES = ("replay", "race", "watch", "window", "round")
EVENT_PAGES = ("event", "enter", "wall")
_OTHER_PAGES = (
    *("new", "quick", "events", "season", "daily", "devices", "profile", "leaderboard"),
    *("organise", "ask-in", "let-in", "reminders", "installed"),
)
PAGES = RACE_PAGES + EVENT_PAGES + _OTHER_PAGES

# The site is the last in the text, since a tracker's link holds the real one. Only with a scheme can the
# `#` be missing, or a file's path would pass for a link.
_TO_AN_ID = re.compile(
    r"(?:.*(?P<scheme>https?://)|(?=.*#))(?P<place>[^/?#]+)(?:/?(?:index\.html)?(?:\?[^#]*)?#)?"
    rf"/(?P<page>[a-z]+)/(?P<id>{RACE_ID.pattern})(?![_.-]*[a-z0-9]|[_.-]*/[a-z0-9])"
)
_REPLAY_FIELDS = re.compile(r"/replay/\w+/?\?(.*)", re.IGNORECASE)


def origin_of(host: str, port: int, tls: bool) -> str:
    """`http(s)://HOST:PORT`, as a browser writes it: without the scheme's usual port."""
    name = f"[{host}]" if ":" in host else host
    scheme, usual = ("https", 443) if tls else ("http", 80)
    return f"{scheme}://{name}" if port == usual else f"{scheme}://{name}:{port}"


def site_of(address: Address, lan: bool = False) -> str:
    """Where browsers reach the server at this address, or "" if they cannot: none can pin a key.

    With `lan`, a server with its own key also speaks plain HTTP there.
    """
    if address.trust == "pinned" and not lan:
        return ""
    return origin_of(address.host, address.port, address.trust == "certified")


def invite_link(site: str, invite: Invite | str) -> str:
    """Empty without a site."""
    return site and f"{site}/#{invite}"


def id_in(link: str, pages: tuple[str, ...]) -> tuple[str, str] | None:
    """The site and the ID in a link to one of these pages, however it was pasted. None for any other text."""
    found = _TO_AN_ID.match(as_sent(link))
    if not found or found["page"] not in pages:
        return None
    return (found["scheme"] or "") + found["place"], found["id"]


class ReplayPlace(NamedTuple):
    """Where in a replay its link leads: `?player=Lena&with=Hana&review=1&move=23`."""

    player: str = ""
    other: str = ""
    move: int = 0
    review: bool = False


def place_in(link: str) -> ReplayPlace:
    """The page puts `move` last, so that a full stop after a link is not taken for a part of a name."""
    text = "".join(link.split())
    # A name's own escapes must stay until the fields are apart.
    readings = (_REPLAY_FIELDS.search(it) for it in (text, unquote(text), unquote(unquote(text))))
    fields = dict(parse_qsl(next((it[1] for it in readings if it), ""))[::-1])
    move = re.match(r"[0-9]{1,9}", fields.get("move", ""))
    player, other = fields.get("player", ""), fields.get("with", "")
    return ReplayPlace(player, other, int(move[0]) if move else 0, "review" in fields)
