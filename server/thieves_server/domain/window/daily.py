"""The daily race's days, streaks and lines to share. A day is a date in UTC, such as `2031-04-25`."""

from thieves_protocol.cards import DECK_SIZE
from thieves_protocol.times import clock_face

from ..shapes import Stored
from .attempts import Attempt

DAY_SECONDS = 24 * 3600
_BAR = 13


class Streak(Stored, frozen=True):
    last_day: int = 0  # counted from 1970
    length: int = 0

    def on(self, day: int) -> int:
        """A streak stands until a whole day has been missed."""
        return self.length if day <= self.last_day + 1 else 0

    def after_playing(self, day: int) -> "Streak":
        return self if day <= self.last_day else Streak(day, self.on(day) + 1)


def share_lines(title: str, mine: Attempt, streak: int) -> str:
    home = len(mine.reached)
    filled = home * _BAR // DECK_SIZE
    score = f"{home}/{DECK_SIZE} home" + (f" in {clock_face(mine.reached[-1])}" if home else "")
    running = [f"{streak} days running"] if streak > 1 else []
    return "\n".join([f"Thieves: {title}", f"{'■' * filled}{'□' * (_BAR - filled)} {score}", *running])
