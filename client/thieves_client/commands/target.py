"""What a word on the command line names: an ID, which may come in a link, or an invite."""

import re
from typing import NamedTuple

from thieves_protocol.invites import RACE_ID
from thieves_protocol.links import id_in


class Target(NamedTuple):
    id: str = ""
    site: str = ""  # of the link that the ID came in
    invite: str | None = None  # any other word is taken for one


def read_target(word: str, pages: tuple[str, ...]) -> Target:
    """A link counts as an ID only if it leads to one of these pages."""
    if linked := id_in(word, pages):
        site, id = linked
        # Without its scheme, a LAN address is tried with TLS, so that my secret is not sent in clear.
        return Target(id, site.removeprefix("http://") if re.search(r":\d+$", site) else site)
    id = word.strip().rstrip(".").lower()
    return Target(id) if RACE_ID.fullmatch(id) else Target(invite=word)
