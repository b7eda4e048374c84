"""The scores beside a board."""

from collections.abc import Callable, Sequence
from functools import partial

from thieves_protocol.messages.race import Racer
from thieves_protocol.text import counted, ordinal

from ..canvas import ACCENT, BOLD, FAINT, PLAIN, WARNING, Area, Canvas, Span
from ..widgets import draw_heading, draw_score
from ..words import status_word


def draw_scores(
    canvas: Canvas,
    area: Area,
    racers: Sequence[Racer],
    marked: Sequence[int],
    choose: Callable[[int], object] | None = None,
) -> int:
    """Best first, and never without the `marked` seats. Returns the row after them."""
    if area.height == 1:
        _draw_in_a_line(canvas, area, racers, marked)
        return area.y + 1
    end = area.x + area.width
    draw_heading(canvas, area.y, area.x, area.width - 13, "Race")
    canvas.right(area.y, end, "home   stock", FAINT)
    bars = 2 * len(racers) <= area.height - 7
    y = area.y + 1
    for racer in _that_fit(racers, marked, area.height - 3):
        mine = racer.seat in marked
        wins = "•" * racer.wins
        canvas.put(y, area.x, f"{racer.place or '':>2}", FAINT)
        x = canvas.put(y, area.x + 2, "▸" if mine else " ", ACCENT)
        room = area.width - 12 - len(f"{wins}{racer.home}")
        x = canvas.put(y, x, _name(racer, room), ACCENT if mine else PLAIN, room)
        canvas.put(y, x, wins, ACCENT)
        canvas.right(y, end - 8, str(racer.home), BOLD)
        if standing := status_word(racer):
            canvas.right(y, end, standing, WARNING if standing == "away" else FAINT)
        elif racer.stock is not None:
            canvas.right(y, end, str(racer.stock), FAINT)
        if bars:
            draw_score(canvas, y + 1, area.x + 3, area.width - 3, racer.home, mine)
        if choose:
            canvas.on_click(y, area.x, area.width, partial(choose, racer.seat), height=1 + bars)
        y += 1 + bars
    return y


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
    """Where a name must be cut short, the word that marks it as a bot or a ghost goes first."""
    if racer.ghost and len(racer.name) > room:
        return f"Ghost {racer.name.removesuffix(' (ghost)')}"
    return f"Bot {racer.name.removesuffix(' (bot)')}" if racer.bot and len(racer.name) > room else racer.name


def _that_fit(racers: Sequence[Racer], marked: Sequence[int], room: int) -> list[Racer]:
    wanted = sorted(racers, key=lambda racer: racer.seat not in marked)[: max(room, 1)]
    return [racer for racer in racers if racer in wanted]


def _draw_in_a_line(canvas: Canvas, area: Area, racers: Sequence[Racer], marked: Sequence[int]) -> None:
    shown = _that_fit(racers, marked, area.width // 19)
    room = (area.width - 1) // max(len(shown), 1)
    x = area.x + 1
    for racer in shown:
        mine = racer.seat in marked
        score = f" {racer.home} {status_word(racer)}".rstrip()
        x = canvas.spans(area.y, x, (str(racer.place), FAINT), ("▸" if mine else " ", ACCENT))
        width = room - len(score) - 5
        x = canvas.put(area.y, x, _name(racer, width), ACCENT if mine else PLAIN, width)
        x = canvas.put(area.y, x, score, BOLD) + 2
