"""A season's table."""

from functools import partial

from thieves_protocol.messages.evenings import GetSeason, ListSeasons, Season, Seasons
from thieves_protocol.messages.tables import Table
from thieves_protocol.text import counted, name_key

from .base import Choice, Screen, Shell
from .canvas import Area, Canvas
from .table import TableView
from .widgets import draw_frame, left_edge, turn_choices

NO_SEASONS = "There is no season yet. An organiser begins one with an event's --season."

_WIDEST = 120


class SeasonScreen(Screen):
    """Without a name, it shows the newest season."""

    def __init__(self, shell: Shell, name: str = "", best: int = 0) -> None:
        super().__init__(shell)
        self._name, self._best = name, best
        self._names: list[str] = []
        self._season: Season | None = None
        self._table = TableView()

    def open(self) -> None:
        self.shell.ask(ListSeasons(), Seasons, self._list, self.close)

    def choices(self) -> list[Choice]:
        counting = [
            Choice("+ =", "count the best few", partial(self._count, 1), "+ -"),
            Choice("-", "", partial(self._count, -1)),
        ]
        return [
            *(turn_choices("season", self._turn) if len(self._names) > 1 else []),
            *(counting if self._season and len(self._season.events) > 1 else []),
            *self._table.picker.choices(),
            self.back(),
        ]

    def draw(self, canvas: Canvas) -> None:
        season, width = self._season, min(canvas.width - 2, _WIDEST)
        self._table.draw(canvas, Area(2, left_edge(canvas, width), canvas.height - 5, width), self.shell.name)
        draw_frame(canvas, self, season.season if season else "Seasons", counting(season) if season else "")

    def _list(self, seasons: Seasons) -> None:
        self._names = seasons.seasons
        if name := self._name or next(iter(seasons.seasons), ""):
            self.shell.ask(GetSeason(name, self._best), Season, self._show, self.close)
        else:
            self._table.show(Table("", empty=NO_SEASONS))

    def _show(self, season: Season) -> None:
        self._season = season
        self._table.show(season.table)

    def _turn(self, by: int) -> None:
        names, shown = self._names, name_key(self._season.season if self._season else "")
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
