"""The daily race's days, streaks and lines to share. A day is a date in UTC, such as `2031-04-25`."""

from msgspec.structs import replace

from thieves_protocol.cards import DECK_SIZE
from thieves_protocol.text import counted
from thieves_protocol.times import DAY_SECONDS, clock_face

from ..shapes import Stored
from .attempts import Attempt

_BAR = 13
_FURTHEST_OFFSET = 14 * 3600


class Streak(Stored, frozen=True):
    """Days are counted from 1970, and dates are in Unix seconds."""

    last_day: int = 0  # of the latest race that was played
    length: int = 0
    offset: int = 0  # the seconds by which the player's clock is ahead of UTC
    own_day: int = 0  # the latest on their own calendar on which they played, or came and had played already

    def on(self, date: int) -> int:
        """A streak stands until a whole day has been missed, both in UTC and on the player's calendar."""
        stands = date // DAY_SECONDS <= self.last_day + 1 or self._own_day(date) <= self.own_day + 1
        return self.length if stands else 0

    def after_playing(self, day: int, date: int) -> "Streak":
        if day <= self.last_day:
            return self
        # A race that an outage has kept open still counts for its own day.
        length = self.on(min(date, (day + 1) * DAY_SECONDS - 1)) + 1
        return Streak(day, length, self.offset, self._own_day(date))

    def after_coming(self, date: int, offset: int) -> "Streak":
        """One race can span two of the player's days, and then the second has none left to play."""
        moved = replace(self, offset=max(-_FURTHEST_OFFSET, min(offset, _FURTHEST_OFFSET)))
        return replace(moved, own_day=moved._own_day(date)) if date // DAY_SECONDS == self.last_day else moved

    def _own_day(self, date: int) -> int:
        return (date + self.offset) // DAY_SECONDS


def streak_words(streak: int) -> str:
    return f"{counted(streak, 'day')} running" if streak else ""


def about_today(streak: int, played: bool) -> str:
    if played:
        return f"played today, {streak_words(streak)}"
    return f"{streak_words(streak)}: today's is waiting" if streak else ""


def share_lines(title: str, mine: Attempt, streak: int) -> str:
    home = len(mine.reached)
    filled = home * _BAR // DECK_SIZE
    score = f"{home}/{DECK_SIZE} home" + (f" in {clock_face(mine.reached[-1])}" if home else "")
    running = [streak_words(streak)] if streak > 1 else []
    return "\n".join([f"Thieves: {title}", f"{'■' * filled}{'□' * (_BAR - filled)} {score}", *running])
