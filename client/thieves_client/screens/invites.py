"""Showing invites: as a command, as a link, and as a QR code."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple, Protocol

from .base import Choice, Screen, Shell
from .canvas import BOLD, FAINT, GOOD, WARNING, Area, Canvas, Style, cell_width
from .widgets import draw_frame, draw_key_bar, draw_status, left_edge

_QUIET_ZONE = 4
_NARROW_ZONE = 2
_LONGEST_IN_24_ROWS = 106
_ON_WHITE = Style("text", "card")


class Inviter(Protocol):
    def invite(self, code: bytes) -> str: ...

    def link(self, code: bytes) -> str: ...


class Offer(NamedTuple):
    """One invite, in the forms in which it is passed on."""

    caption: str
    command: str
    link: str  # empty if browsers cannot reach the server


def offer(inviter: Inviter, caption: str, verb: str, code: bytes) -> Offer:
    return Offer(caption, f"thieves {verb} {inviter.invite(code)}", inviter.link(code))


def draw_offer(canvas: Canvas, y: int, x: int, offer: Offer) -> int:
    """Its lines are wrapped, never cut short, since they are to be copied. Returns the rows taken."""
    canvas.put(y, x, offer.caption, FAINT)
    rows = 1
    for text in (offer.link, offer.command):
        left = x if cell_width(text) <= canvas.width - x else 0
        for start in range(0, len(text), canvas.width):
            canvas.put(y + rows, left, text[start : start + canvas.width], BOLD)
            rows += 1
    return rows


def draw_qr_if_room(canvas: Canvas, y: int, bottom: int, link: str) -> int:
    """For a link that is meant for phones elsewhere. Returns the rows taken."""
    if not link.startswith("https:"):
        return 0
    width, height = qr_code(link).size(canvas)
    if y + height > bottom or width > canvas.width:
        return 0
    qr_code(link).draw(canvas, y, left_edge(canvas, width))
    return height + 1


def qr_beside(canvas: Canvas, area: Area, link: str) -> int:
    """At the right of the area, if it fits. Returns the columns taken."""
    for zone in (_QUIET_ZONE, _NARROW_ZONE) if link else ():
        width, height = qr_code(link, zone).size(canvas)
        if width <= area.width and height <= area.height:
            qr_code(link, zone).draw(canvas, area.y, area.x + area.width - width)
            return width
    return 0


def copy_choice(shell: Shell, offer: Offer) -> Choice:
    """The link is copied where there is one, since a terminal takes it too."""
    label = "copy link" if offer.link else "copy invite"
    return Choice("c", label, partial(shell.copy, offer.link or offer.command))


def qr_choice(shell: Shell, offer: Offer) -> Choice:
    if not offer.link:
        return Choice(
            "#", "", partial(shell.tell, "There is no link to show: browsers cannot reach this server.")
        )
    return Choice("#", "QR code", lambda: shell.push(QrScreen(shell, offer.link)))


def is_local_only(shell: Shell, code: bytes) -> bool:
    """Whether this invite works on this machine only."""
    return shell.server is None and shell.invite(code).startswith("127.")


def share_choices(shell: Shell, code: bytes, then: Callable[[], object] = lambda: None) -> list[Choice]:
    """For my network, and for the internet. There are none once the invite works elsewhere."""

    def done(internet: bool) -> None:
        then()
        if is_local_only(shell, code):
            shell.tell("This machine is on no network: connect it, and press L again.", WARNING)
        elif not internet:
            shell.tell("The invites now work on your network.", GOOD)

    def share(internet: bool) -> None:
        shell.share(internet, partial(done, internet), lambda error: shell.tell(str(error), WARNING))

    lan = Choice("L", "let in the other machines of my network", partial(share, False))
    anywhere = Choice("I", "let in friends anywhere, for tonight", partial(share, True))
    return [lan, anywhere] if is_local_only(shell, code) else []


class Invites(Screen):
    """The keys act on the first."""

    captures_mouse = False

    def __init__(self, shell: Shell, offers: Sequence[Offer]) -> None:
        super().__init__(shell)
        self._offers = offers

    def choices(self) -> list[Choice]:
        first = self._offers[0]
        back = Choice("q esc enter", "back", self.close)
        return [copy_choice(self.shell, first), qr_choice(self.shell, first), back]

    def draw(self, canvas: Canvas) -> None:
        y = 2
        for it in self._offers:
            y += draw_offer(canvas, y, left_edge(canvas, 78), it) + 1
        draw_frame(canvas, self, "Invites")


class QrCode:
    def __init__(self, link: str, zone: int = _QUIET_ZONE) -> None:
        # It is imported here because it takes longer to load than the rest of the screens.
        import segno

        # Capitals take less room, which keeps a tunnel's long link within 24 rows. A link works in any case.
        parts = list(link.upper().partition("#")) if len(link) > _LONGEST_IN_24_ROWS else link
        code = segno.make_qr(parts, error="L")  # type: ignore[arg-type]
        self._rows = [[bool(dark) for dark in row] for row in code.matrix_iter(border=zone)]

    def size(self, canvas: Canvas) -> tuple[int, int]:
        """Its width and height. A cell is tall, and holds two modules, or in ASCII half of one."""
        size = len(self._rows)
        return (2 * size, size) if canvas.ascii else (size, (size + 1) // 2)

    def draw(self, canvas: Canvas, top: int, left: int) -> None:
        rows = self._rows
        if canvas.ascii:
            for y, row in enumerate(rows, top):
                for x, dark in enumerate(row):
                    canvas.put(y, left + 2 * x, "  ", _ON_WHITE._replace(reverse=dark))
            return
        for y, (upper, lower) in enumerate(zip(rows[::2], [*rows[1::2], rows[0]], strict=False), top):
            canvas.put(
                y, left, "".join(" ▄▀█"[2 * a + b] for a, b in zip(upper, lower, strict=True)), _ON_WHITE
            )


qr_code = lru_cache(4)(QrCode)


class QrScreen(Screen):
    shows_news = False

    def __init__(self, shell: Shell, link: str) -> None:
        super().__init__(shell)
        self._link = link

    def choices(self) -> list[Choice]:
        return [Choice("q esc enter #", "back", self.close)]

    def draw(self, canvas: Canvas) -> None:
        code = qr_code(self._link)
        if not canvas.ascii and code.size(canvas)[1] >= canvas.height:
            # The longest links of a tunnel fit 24 rows only so.
            code = qr_code(self._link, _NARROW_ZONE)
        width, height = code.size(canvas)
        status = self.shell.status
        if width > canvas.width or height >= canvas.height:
            needs = f"{max(width, 80)}x{max(height + 1, 24)}"
            canvas.centre(canvas.height // 2, f"This QR code needs a window of {needs}.", WARNING)
        else:
            code.draw(canvas, (canvas.height - 1 - height) // 2, left_edge(canvas, width))
        if status[0]:
            draw_status(canvas, status)
        draw_key_bar(canvas, self.choices())
        if self._link.startswith(("http://127.", "http://localhost")):
            canvas.right(canvas.height - 1, canvas.width - 1, "A phone cannot reach this link.", WARNING)
