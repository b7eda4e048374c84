"""Files to take away, and my calendar feed."""

from typing import Literal

from .base import Reply, Request

FileKind = Literal[
    "csv",
    "semicolons",  # CSV for a spreadsheet that writes 2,5 for 2.5
    "html",  # one page, which runs nothing and fetches nothing
    "ics",  # an event's start, for a calendar
]


class Export(Request, tag="export"):
    """Asks for an event's or a season's results. Answered by File."""

    kind: FileKind
    event: str = ""  # its ID
    season: str = ""  # its name, instead of an event
    best: int = 0  # as in GetSeason
    zone: str = ""  # my time zone, for a season's dates


class File(Reply, tag="file"):
    """Something to save."""

    name: str
    content: bytes


class GetFeed(Request, tag="get_feed"):
    """Asks where my calendar feed is. Answered by Feed."""

    replace: bool = False  # give it a new address, so that the old one shows nothing

    repeatable = False


class Feed(Reply, tag="feed"):
    """My club's evenings and my closing dates, for a calendar to subscribe to."""

    path: str  # on the server's site; it is a secret
