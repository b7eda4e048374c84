"""What must reach a player wherever they are: on any page or screen, and by Web Push."""

from typing import Literal

from .base import Part, Reply, Request

NewsKind = Literal[
    "soon",  # an evening starts soon
    "turn",  # my round is open or about to close, a rival has joined, or I am challenged
    "result",  # a result is in
    "club",  # an announcement, a change of plan, or someone who asks to be let in
]
NewsPage = Literal[
    "event",  # FollowEvent leads there
    "enter",  # EnterEvent takes me to my game
    "race",  # Resume
    "window",  # FollowWindow
    "invite",  # the invite of the game that I am at
    "devices",  # ListDevices
    "let-in",  # LetIn
]


class FollowNews(Request, tag="follow_news"):
    """Asks for News, now and whenever it changes, for as long as this connection lasts."""


class NewsItem(Part, frozen=True, kw_only=True):
    """One thing to tell me. It has no invite and no score."""

    item: str  # its ID
    kind: NewsKind
    text: str
    page: NewsPage  # where it leads
    about: str = ""  # the ID of that event, race or window
    until: int = 0  # Unix seconds: when it stops being true


class News(Reply, tag="news"):
    """All that I have not yet seen, on any of my devices."""

    items: list[NewsItem]  # oldest first


class SeeNews(Request, tag="see_news"):
    """Says that I have seen an item, or am where it leads. It is then not pushed."""

    item: str


class GetPush(Request, tag="get_push"):
    """Answered by Push."""


class SetPush(Request, tag="set_push"):
    """Has news sent to this device by Web Push, until it is signed out. Answered by Push."""

    kinds: list[NewsKind]  # none, to stop
    endpoint: str = ""  # these three are the browser's subscription
    p256dh: bytes = b""
    auth: bytes = b""


class Push(Reply, tag="push"):
    """What this device is sent."""

    key: bytes  # the server's, to subscribe with
    kinds: list[NewsKind] = []
    endpoint: str = ""
