"""My news, which shows over any screen until I follow it or put it away."""

from collections.abc import Callable
from functools import partial

from thieves_protocol.messages.base import Reply, Request
from thieves_protocol.messages.evenings import EnterEvent
from thieves_protocol.messages.events import FollowEvent
from thieves_protocol.messages.news import News, NewsItem, SeeNews
from thieves_protocol.messages.race import Resume
from thieves_protocol.messages.session import Notice
from thieves_protocol.messages.windows import FollowWindow

from ..screens.base import Screen, Shell
from ..screens.canvas import Canvas, Style, cell_width
from ..screens.invites import Invites, offer
from ..screens.letting_in import ask_for_code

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

    def hear(self, reply: Reply) -> None:
        if isinstance(reply, Notice):
            self._noticed.add(reply.item)
        for it in self._unseen():
            if it.item in self._noticed or (it.kind != "club" and self._is_here(it)):
                self._put_away(it)
            elif it.item not in self._rung:
                self._rung.add(it.item)
                self._shell.ring()
                if it.page in ("invite", "let-in"):
                    # What the status line says would hide it until the next key.
                    self._shell.tell("")

    def press(self, key: str, under: Screen) -> bool:
        """Returns whether the key was for the news."""
        if key not in ("ctrl-g", "ctrl-x") or not (item := self._item_over(under)):
            return False
        if key == "ctrl-g":
            self._go(item, under)
        else:
            self._put_away(item)
        return True

    def draw(self, canvas: Canvas, under: Screen) -> None:
        """It takes the status line while that has nothing to say."""
        if (item := self._item_over(under)) and not self._shell.status[0]:
            y, style = canvas.height - 2, Style(reverse=True, bold=True)
            keys = "Ctrl-G go  " * (item.page != "devices") + "Ctrl-X hide "
            canvas.put(y, 0, " " * canvas.width, style)
            canvas.put(y, 1, item.text, style, canvas.width - cell_width(keys) - 3)
            canvas.right(y, canvas.width, keys, style)
            canvas.on_click(y, 0, canvas.width, partial(self._go, item, under))
            canvas.on_click(y, canvas.width - 12, 12, partial(self._put_away, item))

    def _go(self, item: NewsItem, under: Screen) -> None:
        shell = self._shell
        if item.page == "let-in":
            shell.push(ask_for_code(under, item.text))
        elif item.page != "invite":
            self._put_away(item)
            if item.page in _WAYS:
                shell.go(_WAYS[item.page](item.about))
        elif game := shell.state.event or shell.state.race:
            self._put_away(item)
            invite = offer(shell, "Send them this, and they carry on:", "join", game.join)
            shell.push(Invites(shell, [invite]))
        else:
            shell.tell("Go back to your game first, and press Ctrl-G there.")

    def _put_away(self, item: NewsItem) -> None:
        self._seen.add(item.item)
        self._shell.send(SeeNews(item.item), lambda _: None)

    def _item_over(self, screen: Screen) -> NewsItem | None:
        """A game that waits for me comes first, and otherwise the newest."""
        items = self._unseen() if screen.shows_news else []
        return min(reversed(items), key=lambda it: it.kind != "turn", default=None)

    def _unseen(self) -> list[NewsItem]:
        news, date = self._shell.state.latest(News), self._shell.date()
        return [it for it in (news.items if news else ()) if it.item not in self._seen and it.until > date]

    def _is_here(self, item: NewsItem) -> bool:
        state = self._shell.state
        event = state.event if state.event and (state.event.playing or item.page != "enter") else None
        here = event and event.event, state.window and state.window.window, state.race and state.race.race
        return bool(item.about) and item.about in here
