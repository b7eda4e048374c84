"""A link in place of an ID."""

import dataclasses
import re

from .options import CommonOptions


def at_link(common: CommonOptions, word: str, linked: tuple[str, str] | None) -> tuple[CommonOptions, str]:
    """If `word` was read as a link's site and ID, the options for that server, and the ID."""
    if not linked:
        return common, word
    site, id = linked
    # Without its scheme, a LAN address is tried with TLS, so that my secret is not sent in clear.
    site = site.removeprefix("http://") if re.search(r":\d+$", site) else site
    return dataclasses.replace(common, server=common.server or site), id
