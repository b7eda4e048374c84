"""My news, which shows over any screen until I follow it or put it away."""

from collections.abc import Callable

from thieves_protocol.messages.base import Reply, Request
from thieves_protocol.messages.evenings import EnterEvent
from thieves_protocol.messages.events import FollowEvent
from thieves_protocol.messages.news import News, NewsItem, SeeNews
from thieves_protocol.messages.race import Resume
from thieves_protocol.messages.session import Notice
from thieves_protocol.messages.windows import FollowWindow

from ..screens.base import Shell
from ..screens.canvas import Canvas, Style, cell_width

GO, PUT_AWAY = "ctrl-g", "ctrl-x"
_WAYS: dict[str, Callable[[str], Request]] = {
    "event": lambda id: FollowEvent(id, seat=True),
    "enter": EnterEvent,
    "race": Resume,
    "window": FollowWindow,
}


class NewsLine:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._rung: set[str] = set()
        self._seen: set[str] = set()
        self._noticed: set[str] = set()  # shown in the status line, as notices

    @property
    def item(self) -> NewsItem | None:
        """A game that waits for me comes first, and otherwise the newest."""
        return min(reversed(self._unseen()), key=lambda it: it.kind != "turn", default=None)

    def hear(self, reply: Reply) -> None:
        if isinstance(reply, Notice):
            self._noticed.add(reply.item)
        for it in self._unseen():
            if it.item in self._noticed or (it.kind != "club" and self._is_here(it)):
                self.put_away(it)
            elif it.item not in self._rung:
                self._rung.add(it.item)
                self._shell.ring()
                if it.page in ("invite", "let-in"):
                    # What the status line says would hide it until the next key.
                    self._shell.tell("")

    def put_away(self, item: NewsItem) -> None:
        self._seen.add(item.item)
        self._shell.send(SeeNews(item.item), lambda _: None)

    def draw(self, canvas: Canvas, press: Callable[[str], object]) -> None:
        """It takes the status line while that has nothing to say."""
        if (item := self.item) and not self._shell.status[0]:
            y, style = canvas.height - 2, Style(reverse=True, bold=True)
            keys = "Ctrl-G go  " * (item.page != "devices") + "Ctrl-X hide "
            canvas.put(y, 0, " " * canvas.width, style)
            canvas.put(y, 1, item.text, style, canvas.width - cell_width(keys) - 3)
            canvas.right(y, canvas.width, keys, style)
            canvas.on_click(y, 0, canvas.width, lambda: press(GO))
            canvas.on_click(y, canvas.width - 12, 12, lambda: press(PUT_AWAY))

    def _unseen(self) -> list[NewsItem]:
        news, date = self._shell.state.latest(News), self._shell.date()
        return [it for it in (news.items if news else ()) if it.item not in self._seen and it.until > date]

    def _is_here(self, item: NewsItem) -> bool:
        state = self._shell.state
        event = state.event if state.event and (state.event.playing or item.page != "enter") else None
        here = event and event.event, state.window and state.window.window, state.race and state.race.race
        return bool(item.about) and item.about in here


def way_to(item: NewsItem) -> Request | None:
    return _WAYS[item.page](item.about) if item.page in _WAYS else None
