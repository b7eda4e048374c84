"""A season's table."""

from functools import partial

from thieves_protocol.messages.evenings import GetSeason, ListSeasons, Season, Seasons
from thieves_protocol.text import name_key, spell_points

from .base import Choice, Screen, Shell
from .canvas import ACCENT, BOLD, FAINT, PLAIN, Canvas
from .widgets import Picker, draw_frame, draw_waiting, left_edge
from .words import counted, day

NO_SEASONS = "There is no season yet. An organiser begins one with an event's --season."

_WIDEST = 120
_EVENT_WIDTH = 6
_FIRST_EVENT_AT = 39


class SeasonScreen(Screen):
    """Without a name, it shows the newest season."""

    def __init__(self, shell: Shell, name: str = "", best: int = 0) -> None:
        super().__init__(shell)
        self._name, self._best = name, best
        self._names: list[str] | None = None
        self._season: Season | None = None
        self._picker = Picker(lambda: len(self._season.rows) if self._season else 0, lambda _: None)

    def open(self) -> None:
        self.shell.ask(ListSeasons(), Seasons, self._list, self.close)

    def choices(self) -> list[Choice]:
        turning = [
            Choice("right tab", "season", partial(self._turn, 1), "← →"),
            Choice("left back-tab", "", partial(self._turn, -1)),
        ]
        counting = [
            Choice("+ =", "count the best few", partial(self._count, 1), "+ -"),
            Choice("-", "", partial(self._count, -1)),
        ]
        return [
            *(turning if len(self._names or ()) > 1 else []),
            *(counting if self._season and len(self._season.events) > 1 else []),
            *self._picker.choices(),
            self.back(),
        ]

    def draw(self, canvas: Canvas) -> None:
        season = self._season
        if season and season.rows:
            self._draw_table(canvas, season)
        elif season or self._names == []:
            empty = "None of its events has finished a round yet." if season else NO_SEASONS
            canvas.centre(canvas.height // 2 - 1, empty, FAINT)
        else:
            draw_waiting(canvas)
        draw_frame(canvas, self, season.season if season else "Seasons", counting(season) if season else "")

    def _draw_table(self, canvas: Canvas, season: Season) -> None:
        """The latest events that fit each have a column."""
        width = min(canvas.width - 2, _WIDEST)
        x, fit = left_edge(canvas, width), (width - _FIRST_EVENT_AT) // _EVENT_WIDTH
        ends = range(x + _FIRST_EVENT_AT + _EVENT_WIDTH, x + width + 1, _EVENT_WIDTH)
        canvas.put(2, x + 7, "Player", FAINT)
        canvas.right(2, x + _FIRST_EVENT_AT - 1, "points", FAINT)
        for end, event in zip(ends, season.events[-fit:], strict=False):
            canvas.right(2, end, day(event.date)[5:], FAINT)
        for y, index in self._picker.rows(canvas, 3, x, width, canvas.height - 6):
            row = season.rows[index]
            canvas.right(y, x + 5, str(row.place), FAINT)
            canvas.put(y, x + 7, row.name, ACCENT if row.name == self.shell.name else PLAIN, 24)
            canvas.right(y, x + _FIRST_EVENT_AT - 1, spell_points(row.points), BOLD)
            for end, points in zip(ends, row.each[-fit:], strict=False):
                canvas.right(y, end, "·" if points is None else spell_points(points), FAINT)

    def _list(self, seasons: Seasons) -> None:
        self._names = seasons.seasons
        if name := self._name or next(iter(seasons.seasons), ""):
            self.shell.ask(GetSeason(name, self._best), Season, self._show, self.close)

    def _show(self, season: Season) -> None:
        self._season = season

    def _turn(self, by: int) -> None:
        names, shown = self._names or [], name_key(self._season.season if self._season else "")
        at = next((index for index, name in enumerate(names) if name_key(name) == shown), 0)
        self.shell.ask(GetSeason(names[(at + by) % len(names)], self._best), Season, self._show)

    def _count(self, by: int) -> None:
        assert self._season
        # Counting them all is 0, which comes round after counting all but one.
        events = len(self._season.events)
        self._best = (min(self._best, events) + by) % events
        self.shell.ask(GetSeason(self._season.season, self._best), Season, self._show)


def counting(season: Season) -> str:
    """Which events count."""
    events = counted(len(season.events), "event")
    unfinished = sum(not event.final for event in season.events)
    best = f"each player's best {season.best} of " if 0 < season.best < len(season.events) else ""
    return best + events + (f", {unfinished} not over" if unfinished else "")
