"""A month of daily races."""

import calendar
import datetime
from collections.abc import Callable
from functools import partial

from thieves_protocol.messages.race import GameInfo
from thieves_protocol.messages.windows import Calendar, CalendarDay, GetCalendar
from thieves_protocol.text import counted

from ..base import Choice, Screen, Shell
from ..canvas import ACCENT, BOLD, CHOSEN, FAINT, GOOD, PLAIN, Canvas
from ..widgets import draw_frame, draw_waiting, left_edge

_DAY_WIDTH = 9
_EARLIEST = datetime.date(2020, 1, 1)


class CalendarScreen(Screen):
    """`pick` is given the chosen day, once this has closed."""

    def __init__(self, shell: Shell, game: GameInfo, day: str, pick: Callable[[str], object]) -> None:
        super().__init__(shell)
        self._game, self._pick = game, pick
        self._day = self._today = _as_date(day) or _EARLIEST
        self._months: dict[str, Calendar] = {}
        self._asking = False

    def open(self) -> None:
        self.tick()

    def tick(self) -> None:
        """One month is asked for at a time, so a held key costs the server little."""
        month = f"{self._day:%Y-%m}"
        if month not in self._months and not self._asking:
            self._asking = True
            self.shell.ask(
                GetCalendar(self._game.name, month), Calendar, partial(self._take, month), self.close
            )

    def choices(self) -> list[Choice]:
        steps = {"left h": -1, "down j": 7, "up k": -7, "page-up": -self._day.day}
        steps["page-down"] = calendar.monthrange(self._day.year, self._day.month)[1] - self._day.day + 1
        return [
            Choice("enter", "open this day", lambda: self._open(self._day)),
            Choice("right l", "day", partial(self._step, 1), "← → ↑ ↓"),
            *(
                Choice(keys, "month" * (keys == "page-up"), partial(self._step, by))
                for keys, by in steps.items()
            ),
            self.back(),
        ]

    def draw(self, canvas: Canvas) -> None:
        day, month = self._day, self._months.get(f"{self._day:%Y-%m}")
        x, top = left_edge(canvas, 7 * _DAY_WIDTH), max((canvas.height - 24) // 3, 0) + 2
        canvas.centre(top, f"{day:%B %Y}", ACCENT)
        if month is None:
            draw_waiting(canvas)
        else:
            played = counted(sum(it.played for it in month.days), "day")
            streak = f" · {counted(month.streak, 'day')} running" if month.streak else ""
            canvas.centre(top + 1, f"Played on {played} this month{streak} · days are in UTC", FAINT)
            for column, name in enumerate(calendar.day_abbr):
                canvas.put(top + 3, x + column * _DAY_WIDTH + 1, name, FAINT)
            for row, week in enumerate(calendar.Calendar().monthdatescalendar(day.year, day.month)):
                for column, date in enumerate(week):
                    if date.month == day.month:
                        self._draw_day(canvas, top + 4 + 2 * row, x + column * _DAY_WIDTH, date)
            canvas.centre(top + 17, "Under a day: your cards home, or · for a race that you missed.", FAINT)
        draw_frame(canvas, self, "Daily races", self._game.title)

    def _draw_day(self, canvas: Canvas, y: int, x: int, date: datetime.date) -> None:
        found = self._find(date)
        canvas.put(y, x, f" {date.day:>3} ", CHOSEN if date == self._day else BOLD if found else FAINT)
        if found and found.played:
            canvas.put(y + 1, x, f" {found.home:>3}", GOOD)
        elif date == self._today:
            canvas.put(y + 1, x, "today", PLAIN)
        elif found:
            canvas.put(y + 1, x + 3, "·", FAINT)
        canvas.on_click(y, x, _DAY_WIDTH, partial(self._open, date), height=2)

    def _find(self, date: datetime.date) -> CalendarDay | None:
        month = self._months.get(f"{date:%Y-%m}")
        return next((it for it in month.days if it.day == date.isoformat()), None) if month else None

    def _take(self, month: str, reply: Calendar) -> None:
        self._months[month], self._asking = reply, False
        self._today = _as_date(reply.today) or self._today

    def _step(self, days: int) -> None:
        self._day = max(min(self._day + datetime.timedelta(days), self._today), _EARLIEST)
        self.tick()

    def _open(self, date: datetime.date) -> None:
        self._day = min(date, self._today)
        if self._find(date) or date == self._today:
            self.close()
            self._pick(date.isoformat())
        else:
            self.shell.tell(f"This server has no daily race for {date}.")


def _as_date(day: str) -> datetime.date | None:
    try:
        return datetime.date.fromisoformat(day)
    except ValueError:
        return None
