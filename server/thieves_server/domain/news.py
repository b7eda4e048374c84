"""Something that a player is to be told, as it is stored, and the words for it."""

from thieves_protocol.errors import fill
from thieves_protocol.messages.news import NewsItem, NewsKind, NewsPage

from .shapes import Stored

# A code that has been released must keep its row. No sentence may hold a score, since it may be pushed.
_WORDS: dict[str, tuple[NewsKind, NewsPage, str]] = {
    "soon": ("soon", "event", "{title} starts soon."),
    "round-begun": ("turn", "enter", "{title}: round {round} has begun."),
    "round-open": ("turn", "enter", "{title}: round {round} is open."),
    "closing": ("turn", "window", "{title} closes soon, and you have yet to play."),
    "joined": ("turn", "race", "{name} has joined your race."),
    "accepted": ("turn", "window", "{name} has taken up your challenge."),
    "challenged": ("turn", "window", "{name} has challenged you."),
    "declined": ("result", "window", "{name} has declined your challenge."),
    "rematch": ("turn", "race", "{name} offers a rematch."),
    "paired": ("turn", "race", "{name} is here for your quick match: get ready."),
    "new-link": ("club", "invite", "Your link has changed: send your friends the new one."),
    "round-over": ("result", "event", "{title}: the results of round {round} are in."),
    "event-over": ("result", "event", "{title} is over: the results are in."),
    "window-over": ("result", "window", "{title}: the result is in."),
    "announced": ("club", "event", "{title}, from {name}: {text}"),
    "put-off": ("club", "event", "{title} is {notice}."),
    "called-off": ("club", "event", "{title}{start} is {notice}."),
    "moved": ("club", "event", "{title}{start} has a new timetable."),
    "no-show": ("turn", "event", "{title}: you are marked as absent. Check in to play again."),
    "asking": ("club", "let-in", "Someone asks to be let in as {name}."),
    "let-in": ("club", "devices", "{by} has let in a new device under your name: {device}."),
}
_KEPT = 30


class Tiding(Stored, frozen=True):
    id: str  # whoever has had it is not told it again
    code: str
    about: str
    until: int  # Unix seconds
    fields: dict[str, str] = {}
    slot: str = ""  # it outdates the earlier ones of this slot
    seen: bool = False
    not_for: bytes = b""  # the digest of a device that it is about, and that must leave it to the others

    @property
    def kind(self) -> NewsKind:
        return _WORDS[self.code][0]

    def outdates(self, earlier: "Tiding") -> bool:
        """A round's result is still news when the next has begun."""
        return (
            bool(self.slot)
            and self.slot == earlier.slot
            and (self.kind == "result" or earlier.kind != "result")
        )

    def item(self) -> NewsItem:
        kind, page, words = _WORDS[self.code]
        text = fill(words, self.fields)
        return NewsItem(item=self.id, kind=kind, text=text, page=page, about=self.about, until=self.until)


def with_news(inbox: list[Tiding], new: Tiding, date: int) -> list[Tiding]:
    """What has been seen or outdated stays until it expires, so that no node tells it a second time."""
    earlier = [seen(it) if new.outdates(it) else it for it in inbox if it.until > date]
    if len(earlier) >= _KEPT:
        earlier.remove(min(earlier, key=lambda it: (not it.seen, it.kind == "turn")))
    return [*earlier, new]


def seen(tiding: Tiding) -> Tiding:
    return Tiding(tiding.id, tiding.code, tiding.about, tiding.until, seen=True)


def unseen(inbox: list[Tiding], device: bytes, date: int) -> list[NewsItem]:
    return [it.item() for it in inbox if not it.seen and it.not_for != device and it.until > date]
