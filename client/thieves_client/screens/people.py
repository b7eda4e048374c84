"""Who is online, and who waits for a quick match."""

from collections.abc import Callable
from functools import partial

from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.lobby import Hide, Lists, People, Queue, Waiter
from thieves_protocol.text import titled

from .base import Choice, Screen, Shell
from .canvas import ACCENT, FAINT, GOOD, PLAIN, Canvas
from .loading import after
from .profile import ProfileScreen
from .widgets import Picker, draw_frame, left_edge


def waiter_words(it: Waiter) -> str:
    return f"{f'{it.name} ({it.rating})' if it.name else 'Someone'} waits for {titled(it.game)}"


def take_on(it: Waiter) -> Callable[[Shell], Screen]:
    return partial(after, request=Queue(it.game, it.ticket))


class PeopleScreen(Screen):
    lists = ("people", "turns")

    def open(self) -> None:
        self._people, self._hidden = People(), False
        self._picker = Picker(self._entries, self._pick)

    def hear(self, reply: Reply) -> None:
        if isinstance(reply, Lists):
            self._people = reply.people or self._people
            self._hidden = reply.turns.hidden if reply.turns else self._hidden

    def choices(self) -> list[Choice]:
        hide = partial(self.shell.send, Hide(not self._hidden))
        label = "show my name" if self._hidden else "hide my name"
        return [*self._picker.choices("choose"), Choice("h", label, hide), self.back()]

    def draw(self, canvas: Canvas) -> None:
        x = left_edge(canvas, 62)
        if not self._entries():
            canvas.centre(canvas.height // 2 - 1, "Nobody else is here just now.")
        for y, it, here in self._picker.rows(canvas, 2, x, 62, canvas.height - 6):
            canvas.put(y, x + 2, it if isinstance(it, str) else waiter_words(it), ACCENT if here else PLAIN)
            if isinstance(it, Waiter):
                canvas.right(y, x + 62, "race", GOOD)
        if self._people.more:
            canvas.put(canvas.height - 3, x + 2, f"And {self._people.more} more.", FAINT)
        draw_frame(canvas, self, "Who is here", "Your name is hidden" * self._hidden)

    def _entries(self) -> list[Waiter | str]:
        me = self.shell.name
        return [
            *(it for it in self._people.waiting if it.name != me),
            *(it for it in self._people.online if it != me),
        ]

    def _pick(self, it: Waiter | str) -> None:
        shell = self.shell
        shell.push(ProfileScreen(shell, name=it) if isinstance(it, str) else take_on(it)(shell))
