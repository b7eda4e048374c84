"""Links: what opens an invite or a replay in a browser.

All that matters is after the `#`, which a browser sends to no server, so no log or preview gets a code.
"""

from .address import Address
from .invites import Invite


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


def invite_link(site: str, invite: Invite | str, view: str = "") -> str:
    """Empty without a site. `view` names another way to show it, such as "wall"."""
    return site and f"{site}/#{invite}{view and f'?view={view}'}"


def replay_link(site: str, race: str) -> str:
    """Empty without a site."""
    return site and f"{site}/#/replay/{race}"


def replay_in(link: str) -> tuple[str, str] | None:
    """The site and the race's ID in a replay's link, or None for any other text."""
    site, mark, race = link.strip().strip("\"'<>()[].,;!").partition("/#/replay/")
    return (site, race.partition("?")[0].lower()) if mark and site and race else None
