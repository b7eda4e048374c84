"""Cards home over time."""

from bisect import bisect_right
from collections.abc import Sequence

from thieves_protocol.messages.race import Chart, Place, Racer
from thieves_protocol.times import SECOND, clock_face

from ..canvas import FAINT, Area, Canvas, Ink, Style
from .grid import choose, in_duels

_INKS: tuple[Ink, ...] = ("accent", "clubs", "hearts", "good", "text", "faint")
_AXIS = 5
_NAMES = 18


def draw_chart(
    canvas: Canvas, area: Area, chart: Chart, racers: Sequence[Racer | Place], elapsed: int
) -> None:
    """A line for each of the few racers with most cards home, with its name at its end."""
    everyone, duels = len(racers), in_duels(racers)
    most_lines = min(len(_INKS), area.height - 1) // (1 + duels) * (1 + duels)
    best = choose(sorted(racers, key=lambda racer: -racer.home), most_lines)
    # The labels must be in the order of their lines.
    racers = sorted(best, key=lambda racer: -racer.home)
    rows, width = area.height - 1, area.width - _AXIS - _NAMES
    most = max([rows - 1, 1, *(racer.home for racer in racers)])
    span = max(elapsed, SECOND, *(racer.time for racer in racers))
    floor, left = area.y + rows - 1, area.x + _AXIS

    def row_of(home: int) -> int:
        return floor - round(min(home, most) * (rows - 1) / most)

    for y in range(area.y, floor + 1):
        canvas.put(y, left - 1, "│", FAINT)
    for home in (0, most // 2, most):
        canvas.right(row_of(home), left, f"{home} ┤", FAINT)
    canvas.put(floor + 1, left, "00:00", FAINT)
    canvas.right(floor + 1, left + width, clock_face(span), FAINT)
    if len(racers) < everyone:
        tables = ", ".join(map(str, sorted({racer.table + 1 for racer in racers})))
        part = (
            f"Tables {tables}: the best {len(racers) // 2} of {everyone // 2}"
            if duels
            else f"The best {len(racers)} of {everyone}"
        )
        canvas.put(floor + 1, left + max((width - len(part)) // 2, 6), part, FAINT, width - 12)
    for racer, ink in reversed(list(zip(racers, _INKS, strict=False))):
        times = chart.seats.get(racer.seat, ())
        homes = [bisect_right(times, span * step // width) for step in range(1, width)] + [racer.home]
        _draw_line(canvas, left, floor, [row_of(home) for home in homes], Style(ink))
    y = area.y - 1
    for number, (racer, ink) in enumerate(zip(racers, _INKS, strict=False)):
        y = min(max(row_of(racer.home), y + 1), floor + 1 - len(racers) + number)
        table = f" T{racer.table + 1}" * duels
        label, room = f"{racer.home} {racer.name}", _NAMES - 1 - len(table)
        canvas.put(y, canvas.put(y, left + width + 1, label, Style(ink, bold=True), room), table, FAINT)


def _draw_line(canvas: Canvas, left: int, floor: int, rows: list[int], style: Style) -> None:
    for x, (before, y) in enumerate(zip([floor, *rows], rows, strict=False), left):
        if y >= before:
            canvas.put(y, x, "─", style)
            continue
        canvas.put(before, x, "╯", style)
        canvas.put(y, x, "╭", style)
        for between in range(y + 1, before):
            canvas.put(between, x, "│", style)
