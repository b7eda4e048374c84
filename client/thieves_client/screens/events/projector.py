"""`thieves watch --standings`: an event's pages, turning by themselves."""

from ..base import Choice, Shell
from ..canvas import Area, Canvas
from ..invites import Offer, draw_offer, qr_choice
from .pages import EventPages

_SECONDS_A_PAGE = 10
_SECONDS_AFTER_A_KEY = 60


class Projector(EventPages):
    """It shows no card, and no invite but the link for watching, whoever it is signed in as."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._turn_at = shell.seconds() + _SECONDS_A_PAGE
        self._seen = self._moment()
        self._held_until = 0.0
        self._top = 0

    def choices(self) -> list[Choice]:
        return [
            *self.page_choices(),
            qr_choice(self.shell, self._offer()),
            Choice("q Q", "leave", self.leave),
        ]

    def banner(self, canvas: Canvas, area: Area) -> int:
        shown = self._offer()
        if not shown.link or self.view.phase == "playing":
            return 0
        return draw_offer(canvas, area.y, area.x, shown) + 1

    def press(self, key: str) -> None:
        self._held_until = self.shell.seconds() + _SECONDS_AFTER_A_KEY
        super().press(key)

    def turn_to(self, page: str) -> None:
        self._top = 0
        super().turn_to(page)

    def tick(self) -> None:
        super().tick()
        if self.shell.seconds() < self._held_until:
            return
        if self._moment() != self._seen:
            self._seen, self._turn_at = self._moment(), self.shell.seconds() + _SECONDS_A_PAGE
            self.turn_to(self.pages()[0])
        elif self.shell.seconds() >= self._turn_at:
            self._turn_at = self.shell.seconds() + _SECONDS_A_PAGE
            self._go_on()

    def _offer(self) -> Offer:
        return Offer(
            "Follow it on your own screen:", "", self.shell.link(self.view.watch) if self.view.watch else ""
        )

    def _moment(self) -> tuple[int, str]:
        return self.view.round, self.view.phase

    def _go_on(self) -> None:
        self._top += self.table.rows_shown
        if self._top < len(self.table.rows):
            self.table.picker.go_to(self._top + self.table.rows_shown - 1)
            return
        standings, deal, table, *_ = self.pages()
        in_play = self.view.phase == "playing" and not self.view.next_at
        turns = [standings, *[deal] * in_play, *[table] * bool(self.view.round)]
        self.turn_to(turns[(turns.index(self.page) + 1) % len(turns)] if self.page in turns else standings)
