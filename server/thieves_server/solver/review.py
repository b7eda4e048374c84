"""A whole review: the coach's lessons, and then what is found in hindsight.

It is many short jobs, so that a deal or another player's review never waits long behind it.
"""

from collections.abc import Callable
from functools import partial
from itertools import count

from msgspec.structs import replace

from thieves_protocol.messages.lobby import Reviewed
from thieves_protocol.notation import Move

from ..rules.board import Board
from ..rules.games import Game
from .coach import STEPS, Coach
from .lessons import lesson_of, outcome, slip_words, summary, win_words
from .most_home import most_home
from .stages import Look, StageReview

_LOOKS = 24
_POLLS_A_LOOK = 130  # the search polls after every 128 positions

Finding = Coach | tuple[Look, list[Move]]


class Review:
    """The caller runs each `next_job()`, in any process, and gives what it returns to `record()`."""

    total = STEPS + _LOOKS

    def __init__(self, game: Game, boards: list[Board], moves: list[Move]) -> None:
        self._game, self._boards, self._moves = game, boards, moves
        self._coach = Coach(game, boards, moves)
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
        """For a game with no lesson this searches too, so it is a job like the others."""
        lessons = [lesson_of(self._game, trial) for trial in self._coach.lessons()]
        (until, line), stages = self._stages.last_win(), self._stages.stages()
        slips = [replace(slip, words=slip_words(slip)) for slip in self._stages.slips()]
        return Reviewed(
            winnable_until=until,
            line=line,
            stages=stages,
            slips=slips,
            lessons=lessons,
            summary=summary(self._game, self._boards, self._moves, len(lessons)),
            outcome=outcome(stages),
            win_words=win_words(until),
        )


def _search(game: Game, look: Look) -> Finding:
    polls = count()
    return look, most_home(game, look.board, lambda: next(polls) > _POLLS_A_LOOK, look.variant)
