"""The scores beside a board."""

from collections.abc import Callable, Sequence
from functools import partial

from thieves_protocol.messages.race import Racer
from thieves_protocol.text import counted, ordinal

from ..canvas import ACCENT, BOLD, FAINT, PLAIN, WARNING, Area, Canvas, Span
from ..widgets import draw_heading, draw_score
from ..words import status_word
from .grid import in_duels

_STRIP_CELL = 19
_MOST_STRIP_ROWS = 3


def draw_scores(
    canvas: Canvas,
    area: Area,
    racers: Sequence[Racer],
    marked: Sequence[int],
    choose: Callable[[int], object] | None = None,
    stuck: Sequence[int] = (),
) -> int:
    """Best first, and never without the `marked` seats. Returns the row after them.

    An area that is no higher than `strip_rows` can be has them side by side.
    """
    if area.height <= _MOST_STRIP_ROWS:
        _draw_strip(canvas, area, racers, marked, choose, stuck)
        return area.y + area.height
    end = area.x + area.width
    shown = _that_fit(racers, marked, area.height - 3)
    draw_heading(canvas, area.y, area.x, area.width - 15, "Race")
    canvas.right(area.y, end, "home gap stock", FAINT)
    bars = 2 * len(racers) <= area.height - 6
    y = area.y + 1
    for racer in shown:
        mine = racer.seat in marked
        wins = "•" * racer.wins
        x = canvas.spans(y, area.x, (f"{_place(racer, racers):>2}", FAINT), ("▸" if mine else " ", ACCENT))
        room = end - x - 11 - len(f"{wins}{racer.home}")
        x = canvas.put(y, x, _name(racer, room), ACCENT if mine else PLAIN, room)
        canvas.put(y, x, wins, ACCENT)
        canvas.right(y, end - 10, str(racer.home), BOLD)
        canvas.right(y, end - 6, _gap(racer, racers), PLAIN)
        if standing := "stuck" if racer.seat in stuck else status_word(racer):
            canvas.right(y, end, standing, WARNING if standing in ("away", "stuck") else FAINT)
        elif racer.stock is not None:
            canvas.right(y, end, str(racer.stock), FAINT)
        if bars:
            draw_score(canvas, y + 1, area.x + 3, area.width - 3, racer.home, mine)
        if choose:
            canvas.on_click(y, area.x, area.width, partial(choose, racer.seat), height=1 + bars)
        y += 1 + bars
    if len(shown) < len(racers):
        canvas.put(y, area.x + 3, f"and {len(racers) - len(shown)} more", FAINT)
    return y + (len(shown) < len(racers))


def strip_rows(width: int, racers: Sequence[Racer]) -> int:
    """How many rows the scores take side by side."""
    return min(max(-(-len(racers) // max(width // _STRIP_CELL, 1)), 1), _MOST_STRIP_ROWS)


def draw_notes(canvas: Canvas, area: Area, y: int, notes: Sequence[Span]) -> Area:
    """Lines under the scores, as far as they fit. Returns the room that is left."""
    bottom = area.y + area.height
    shown = [note for note in notes if note[0]][: max(bottom - y - 2, 0)]
    for row, (text, style) in enumerate(shown, y + 1):
        canvas.put(row, area.x, text, style, area.width)
    top = y + len(shown) + 1
    return area._replace(y=top, height=bottom - top)


def gap_words(racers: Sequence[Racer], me: Racer) -> str:
    ahead = [racer for racer in racers if racer.place < me.place]
    if ahead:
        return f"{ordinal(ahead[-1].place)} place needs +{ahead[-1].home - me.home + 1}"
    rivals = [racer.home for racer in racers if racer is not me and racer.status != "forfeit"]
    if not rivals or not me.home:
        return ""
    lead = me.home - max(rivals)
    return f"You lead by {counted(lead, 'card')}" if lead else "Level, but you were first"


def _name(racer: Racer, room: int) -> str:
    """Where a name must be cut short, the word that marks it as a bot or a ghost is kept."""
    mark = " (ghost)" if racer.ghost else " (bot)" if racer.bot else ""
    if not mark or len(racer.name) <= room or room < len(mark) + 2:
        return racer.name
    return f"{racer.name[: room - len(mark) - 1]}…{mark}"


def _place(racer: Racer, racers: Sequence[Racer]) -> str:
    """In a round of duels, the table's number stands by whoever is first at it."""
    if not in_duels(racers):
        return str(racer.place or "")
    width = len(f"T{racers[-1].table + 1}")
    first = next(it for it in racers if it.table == racer.table)
    return (f"T{racer.table + 1}" if racer is first else "").ljust(width)


def _gap(racer: Racer, racers: Sequence[Racer]) -> str:
    """The leader's lead, and how far each of the rest is behind."""
    counting = [it for it in racers if it.table == racer.table and it.status not in ("forfeit", "absent")]
    rivals = [it.home for it in counting if it is not racer]
    if len(rivals) in (0, len(counting)):
        return ""
    gap = racer.home - max(rivals)
    return f"{gap:+}" if gap else "=" * bool(racer.home)


def _that_fit(racers: Sequence[Racer], marked: Sequence[int], room: int) -> list[Racer]:
    """Duels are kept whole, and those with most cards home are preferred."""
    best = {racer.table: racer.home for racer in reversed(racers)}
    tables = {racer.table for racer in racers if racer.seat in marked}
    wanted = sorted(
        racers, key=lambda it: (it.table not in tables, -best[it.table], it.table, it.seat not in marked)
    )
    seats = {racer.seat for racer in wanted[: max(room - room % 2 * in_duels(racers), 1)]}
    return [racer for racer in racers if racer.seat in seats]


def _draw_strip(
    canvas: Canvas,
    area: Area,
    racers: Sequence[Racer],
    marked: Sequence[int],
    choose: Callable[[int], object] | None,
    stuck: Sequence[int],
) -> None:
    across = max(min(area.width // _STRIP_CELL, len(racers)), 1)
    room, cells = (area.width - 1) // across, across * area.height
    # The last cell says how many are left out, unless there are too few to spare it.
    shown = _that_fit(racers, marked, cells - (len(racers) > cells > across))
    for number, racer in enumerate(shown):
        y, left = area.y + number // across, area.x + 1 + number % across * room
        mine = racer.seat in marked
        standing = "stuck" if racer.seat in stuck else status_word(racer)
        score, rest = f" {racer.home}", "".join(f" {it}" for it in (_gap(racer, racers), standing) if it)
        x = canvas.spans(y, left, (_place(racer, racers), FAINT), ("▸" if mine else " ", ACCENT))
        width = max(left + room - x - len(score + rest) - 2, 3)
        x = canvas.put(y, x, _name(racer, width), ACCENT if mine else PLAIN, width)
        canvas.spans(y, x, (score, BOLD), (rest, FAINT))
        if choose:
            canvas.on_click(y, left, room, partial(choose, racer.seat))
    if len(shown) < min(len(racers), cells):
        canvas.right(
            area.y + area.height - 1, area.x + area.width - 1, f"and {len(racers) - len(shown)} more", FAINT
        )
