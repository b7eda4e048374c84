"""Reading and writing a race's chat."""

from thieves_protocol.messages.race import Chat

from ..base import Screen
from ..canvas import ACCENT, FAINT, PLAIN, Area, Canvas, Span, wrap
from ..prompts import ChatLine

_FRESH_SECONDS = 6


class ChatBox:
    def __init__(self, screen: Screen) -> None:
        self._screen, self._shell = screen, screen.shell
        self.line: ChatLine | None = None  # the one that I am typing
        self._heard_at = float("-inf")

    def start(self) -> None:
        self.line = ChatLine(self._screen, self._prompt)
        self._shell.push(self.line)

    def toggle_mute(self) -> None:
        settings = self._shell.settings
        settings.mute = not settings.mute
        self._shell.tell("Chat is muted." if settings.mute else "Chat is back.")

    def heard(self) -> None:
        self._heard_at = self._shell.seconds()

    def fresh_line(self) -> Span | None:
        """For the status line, where there is no room for the chat itself."""
        chat = self._shell.state.chat
        if self._shell.settings.mute or not chat or self._shell.seconds() - self._heard_at > _FRESH_SECONDS:
            return None
        return wrap(f"{_speaker(chat[-1])} {chat[-1].text}", 78)[0], PLAIN

    def draw(self, canvas: Canvas, area: Area) -> None:
        """The newest lines, at the foot of the area."""
        if area.height <= 0:
            return
        y = area.y + area.height
        if self._shell.settings.mute:
            canvas.put(y - 1, area.x, "Chat is muted", FAINT, area.width)
            return
        for said in reversed(self._shell.state.chat):
            speaker = _speaker(said)
            lines = wrap(f"{speaker} {said.text}", area.width)[: area.height]
            y -= len(lines)
            if y < area.y:
                return
            for row, line in enumerate(lines, y):
                canvas.put(row, area.x, line, PLAIN, area.width)
            canvas.put(y, area.x, wrap(speaker, area.width)[0], ACCENT, area.width)

    def _prompt(self) -> str:
        state = self._shell.state
        apart = state.race is not None and state.race.phase != "over"
        apart &= state.me is None or state.me.status not in ("waiting", "ready", "racing")
        return "Say to spectators: " if apart else "Say: "


def _speaker(said: Chat) -> str:
    return f"{said.name} (watching):" if said.room == "watchers" else f"{said.name}:"
