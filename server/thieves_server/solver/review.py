"""A whole review: the coach's lessons, and then what is found in hindsight.

It is many short jobs, so that a deal or another player's review never waits long behind it.
"""

from collections.abc import Callable
from functools import partial
from itertools import count

from thieves_protocol.messages.lobby import Reviewed, Slip, Stage
from thieves_protocol.notation import Move

from ..rules.board import Board
from ..rules.games import Game
from .coach import STEPS, Coach
from .lessons import lesson_of, summary, without_lessons
from .most_home import most_home
from .stages import Look, StageReview

_LOOKS = 24
_POLLS_A_LOOK = 130  # the search polls after every 128 positions

Finding = Coach | tuple[Look, list[Move]]


class Review:
    """The caller runs each `next_job()`, in any process, and gives what it returns to `record()`."""

    total = STEPS + _LOOKS

    def __init__(self, game: Game, boards: list[Board], moves: list[Move]) -> None:
        self._game, self._won = game, boards[-1].won
        self._coach = Coach(game, boards, moves)
        self._without_lessons = without_lessons(game, boards, moves)
        self._stages = StageReview(game, boards, _LOOKS)

    @property
    def done(self) -> int:
        return (STEPS if self._coach.finished else self._coach.done) + self._stages.done

    def next_job(self) -> Callable[[], Finding] | None:
        if not self._coach.finished:
            return self._coach.step
        look = self._stages.next_look()
        return look and partial(_search, self._game, look)

    def record(self, finding: Finding) -> None:
        if isinstance(finding, Coach):
            self._coach = finding
        else:
            self._stages.record(*finding)

    def result(self) -> Reviewed:
        lessons = [lesson_of(self._game, trial) for trial in self._coach.lessons()]
        winnable_until, line = self._stages.last_win()
        stages = [Stage(**stage._asdict()) for stage in self._stages.stages()]
        slips = [
            Slip(after=after, until=until, found=found, fell_to=fell_to, line=list(map(str, better)))
            for after, until, found, fell_to, better in self._stages.slips()
        ]
        words = summary(len(lessons), self._won, self._without_lessons)
        return Reviewed(winnable_until, list(map(str, line)), stages, slips, lessons, words)


def _search(game: Game, look: Look) -> Finding:
    polls = count()
    return look, most_home(game, look.board, lambda: next(polls) > _POLLS_A_LOOK, look.variant)
