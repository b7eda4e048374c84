"""`thieves watch --standings`: the wall, in a terminal. It draws the server's pages in turn."""

from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.events import FollowEvent
from thieves_protocol.messages.tables import WALL, WALL_PAGE_SECONDS, Row, Wall, WallPage

from ..base import Choice
from ..canvas import ACCENT, BOLD, FAINT, PLAIN, WARNING, Area, Canvas, cell_width, wrap
from ..invites import Offer, draw_offer, offer, qr_beside, qr_choice
from ..table import draw_table
from ..widgets import draw_frame, left_edge, turn_choices
from ..words import capitalised, spoken
from . import words
from .pages import EventPages

_SECONDS_AFTER_A_KEY = 60
_WIDEST, _LEAST_BESIDE_A_CODE = 120, 34
_NAMES_IN_ONE_COLUMN = 10
_ANNOUNCEMENT = WARNING._replace(reverse=True)


class Projector(EventPages):
    shows_news = False

    def open(self) -> None:
        super().open()
        self._scene, self._turned, self._turn_at = "", 0, 0.0
        self._tried = ""  # the next event that it has asked to follow

    @property
    def wall(self) -> Wall:
        wall = self.shell.state.latest(Wall)
        return wall if wall and wall.event == self.view.event else Wall("", [])

    def wanted_table(self) -> str:
        return WALL

    def choices(self) -> list[Choice]:
        return [
            *turn_choices("page", lambda by: self._turn(self._turned + by, _SECONDS_AFTER_A_KEY), "Tab"),
            *([qr_choice(self.shell, shown)] if (shown := self._offer()) else []),
            Choice("q Q", "leave", self.leave),
        ]

    def hear(self, reply: Reply) -> None:
        self.take_view(self.shell.state.event or self.view)
        wall = self.wall
        if wall.scene != self._scene:
            self._scene = wall.scene
            self._turn(0)
        if wall.next_event not in ("", self._tried):
            # A wall that may not follow the next event stays as it is.
            self._tried = wall.next_event
            self.shell.send(FollowEvent(wall.next_event), lambda _: None)

    def tick(self) -> None:
        super().tick()
        if self.shell.seconds() >= self._turn_at:
            self._turn(self._turned + 1)
            self.shell.tell("")

    def draw(self, canvas: Canvas) -> None:
        view, wall, shown, shell = self.view, self.wall, self._offer(), self.shell
        width = min(canvas.width - 2, _WIDEST)
        x, bottom = left_edge(canvas, width), canvas.height - 2
        room = Area(1, x + _LEAST_BESIDE_A_CODE, bottom - 1, width - _LEAST_BESIDE_A_CODE)
        if shown and view.phase == "check-in" and (taken := qr_beside(canvas, room, shown.link)):
            width, bottom = width - taken - 2, bottom - 1
            canvas.right(bottom, x + width, f"{shown.caption} →", ACCENT)
        elif shown:
            bottom -= 1 + -(-len(shown.link or shown.command) // canvas.width)
            as_link = Offer(f"{shown.caption}: # shows the code. Or open", "", shown.link)
            draw_offer(canvas, bottom, x, as_link if shown.link else shown._replace(caption="To come in:"))
        text, style = (wall.comment, PLAIN) if wall.comment else spoken(view.headline)
        top = 3 + canvas.paragraphs(Area(2, x, 3, width), (text, style))
        if wall.pages:
            page = wall.pages[self._turned % len(wall.pages)]
            canvas.put(top, x, page.table.title, ACCENT, width)
            _draw_page(canvas, Area(top + 1, x, bottom - top - 1, width), page)
        clock = words.clock(view, shell.now(), shell.date())
        remark = capitalised(wall.remark), WARNING
        draw_frame(canvas, self, view.name, view.detail, None if self.open_window else clock, remark)

    def _turn(self, to: int, seconds: int = WALL_PAGE_SECONDS) -> None:
        self._turned, self._turn_at = to, self.shell.seconds() + seconds

    def _offer(self) -> Offer | None:
        wall = self.wall
        verb = "watch" if wall.code == self.view.watch else "join"
        return offer(self.shell, wall.call, verb, wall.code) if wall.code else None


def _draw_page(canvas: Canvas, area: Area, page: WallPage) -> None:
    table = page.table
    if page.kind == "words":
        lines = ["", *wrap(table.empty, area.width - 4), ""]
        for y, line in enumerate(lines[: area.height], area.y + max((area.height - len(lines)) // 2, 0)):
            canvas.put(y, area.x, " " * area.width, _ANNOUNCEMENT)
            canvas.put(y, area.x + (area.width - cell_width(line)) // 2, line, _ANNOUNCEMENT)
    elif page.kind == "podium":
        for row in table.rows:
            _draw_step(canvas, area, row)
    elif page.kind == "names":
        columns = 1 + (len(table.rows) > _NAMES_IN_ONE_COLUMN)
        rows, width = -(-len(table.rows) // columns), area.width // columns
        canvas.put(area.y + 1, area.x, table.empty * (not rows), FAINT, area.width)
        for at, row in enumerate(table.rows):
            canvas.put(
                area.y + 1 + at % rows, area.x + at // rows * width, row.cells[0].text, BOLD, width - 1
            )
    else:
        draw_table(canvas, area, table)


def _draw_step(canvas: Canvas, area: Area, row: Row) -> None:
    """The winner's is the highest, and stands in the middle."""
    place, *names = row.cells
    width, floor = area.width // 3 - 1, area.y + min(area.height, 15)
    x, top = area.x + (1, 0, 2)[place.value - 1] * (width + 1), floor - 10 + 2 * place.value
    block = (ACCENT if place.value == 1 else BOLD)._replace(reverse=True)
    for y in range(top, floor):
        canvas.put(y, x, " " * width, block)
    lines = [line for it in names for line in (wrap(it.text, width) if len(names) < 3 else [it.text])]
    texts = [*((it, BOLD) for it in lines), ("", block), (place.text, block), (place.note, block)]
    for y, (text, style) in enumerate(texts, top - len(lines)):
        canvas.put(y, x + max((width - cell_width(text)) // 2, 0), text, style, width)
