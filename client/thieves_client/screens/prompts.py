"""Screens that ask for one thing: a line of text, an answer or an action."""

from collections.abc import Callable, Sequence

from thieves_protocol.errors import BadInput
from thieves_protocol.messages.race import Say
from thieves_protocol.text import MAX_CHAT, plain

from ..config.keys import typed
from .base import Choice, Screen, Shell
from .canvas import ACCENT, BAD, PLAIN, WARNING, Area, Canvas, Style, cell_width, wrap
from .widgets import Picker, draw_frame, draw_key_bar, draw_status, left_edge
from .words import capitalised


class _Typing(Screen):
    """Every key but Enter and Esc edits a line of text."""

    shows_news = False
    _limit = 600
    _text = ""

    def press(self, key: str) -> None:
        if key in ("enter", "esc"):
            super().press(key)
        elif key == "backspace":
            self._text = self._text[:-1]
        elif key == "ctrl-u":
            self._text = ""
        elif key == "ctrl-w":
            self._text = self._text[: self._text.rstrip().rfind(" ") + 1]
        else:
            self._text = (self._text + typed(key))[: self._limit]

    def paste(self, text: str) -> None:
        self._text = (self._text + plain(text))[: self._limit]

    def _draw_text(self, canvas: Canvas, y: int, x: int, width: int) -> None:
        shown = self._text[-width:]
        while shown and cell_width(shown) >= width:
            shown = shown[1:]
        canvas.spans(y, x, (shown, PLAIN), (" ", Style(reverse=True)))


class ChatLine(_Typing):
    """It is typed over the foot of another screen, which goes on meanwhile."""

    _limit = MAX_CHAT

    def __init__(
        self, under: Screen, prompt: Callable[[], str] = lambda: "Say: ", event: bool = False
    ) -> None:
        super().__init__(under.shell)
        self._under, self._prompt, self._event = under, prompt, event

    def tick(self) -> None:
        self._under.tick()

    def choices(self) -> list[Choice]:
        return [Choice("enter", "send", self._send), Choice("esc", "cancel", self.close)]

    def draw(self, canvas: Canvas) -> None:
        self._under.draw(canvas)
        self.captures_mouse, self.tick_seconds = self._under.captures_mouse, self._under.tick_seconds
        if self._event:
            # A click there would open another screen over the line. In a race, it only moves a card.
            canvas.on_click(0, 0, canvas.width, self.close, height=canvas.height)
        y = canvas.height - 2
        canvas.clear(y)
        x = canvas.put(y, 1, self._prompt(), ACCENT)
        self._draw_text(canvas, y, x, canvas.width - x - 1)
        draw_key_bar(canvas, self.choices())

    def _send(self) -> None:
        if self._text.strip():
            self.shell.send(Say(self._text, event=self._event))
        self.close()


class Question(_Typing):
    """Asks for a line of text. While `answered` raises BadInput, the question stays."""

    captures_mouse = False

    def __init__(
        self,
        shell: Shell,
        title: str,
        question: str,
        answered: Callable[[str], object],
        declined: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(shell)
        self._title, self._question = title, question
        self._answered, self._declined = answered, declined

    def choices(self) -> list[Choice]:
        return [Choice("enter", "go on", self._answer), Choice("esc", "cancel", self._decline)]

    def draw(self, canvas: Canvas) -> None:
        draw_frame(canvas, self, self._title)
        x, lines = left_edge(canvas), wrap(self._question, 76)
        y = canvas.height // 3
        for row, line in enumerate(lines, y - len(lines)):
            canvas.put(row, x, line)
        self._draw_text(canvas, y + 1, canvas.put(y + 1, x, "› ", ACCENT), 74)

    def _answer(self) -> None:
        try:
            self._answered(self._text.strip())
        except BadInput as error:
            self.shell.tell(str(error), BAD)
        else:
            self.shell.dismiss(self)

    def _decline(self) -> None:
        self.shell.dismiss(self)
        self._declined()


class Confirm(Screen):
    """A question over the foot of another screen. Any key but one of its answers dismisses it."""

    shows_news = False

    def __init__(self, under: Screen, question: str, answers: Sequence[Choice]) -> None:
        super().__init__(under.shell)
        self._under, self._question, self._answers = under, question, answers

    def choices(self) -> list[Choice]:
        answers = [it._replace(act=self.closing(it.act)) for it in self._answers]
        return [*answers, Choice("esc", "no", self.close)]

    def press(self, key: str) -> None:
        if any(self.key_meant(key) in choice.keys.split() for choice in self.choices()):
            super().press(key)
        self.close()

    def draw(self, canvas: Canvas) -> None:
        self._under.draw(canvas)
        canvas.on_click(0, 0, canvas.width, self.close, height=canvas.height)
        draw_status(canvas, (self._question, WARNING))
        draw_key_bar(canvas, self.choices())


class Message(Screen):
    """A few sentences, which may change, and the answers that close it."""

    def __init__(self, shell: Shell, title: str, lines: Sequence[str], answers: Sequence[Choice]) -> None:
        super().__init__(shell)
        self._title, self.lines, self._answers = title, lines, answers

    def choices(self) -> list[Choice]:
        return [it._replace(act=self.closing(it.act)) for it in self._answers]

    def draw(self, canvas: Canvas) -> None:
        spaced = [(text, PLAIN) for line in self.lines for text in (line, "")]
        canvas.paragraphs(Area(canvas.height // 3, left_edge(canvas), canvas.height, 76), *spaced)
        draw_frame(canvas, self, self._title)


class ActionList(Screen):
    """Things to do, of which one is picked by its key or with the cursor."""

    def __init__(self, shell: Shell, title: str, detail: str, actions: Sequence[Choice], note: str) -> None:
        super().__init__(shell)
        self._title, self._detail, self._actions, self._note = title, detail, actions, note
        self._picker = Picker(lambda: actions, lambda it: self.closing(it.act)())

    def choices(self) -> list[Choice]:
        keyed = [Choice(it.keys, "", self.closing(it.act)) for it in self._actions]
        return [*keyed, *self._picker.choices("do it"), Choice("q esc ?", "back", self.close)]

    def draw(self, canvas: Canvas) -> None:
        x = left_edge(canvas, 70)
        for y, action, _ in self._picker.rows(canvas, 2, x, 70, canvas.height - 6):
            canvas.put(y, x + 2, action.keys, ACCENT)
            canvas.put(y, x + 5, capitalised(action.label), PLAIN, 65)
        canvas.put(canvas.height - 3, x + 2, self._note)
        draw_frame(canvas, self, self._title, self._detail)
