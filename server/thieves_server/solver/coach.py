"""The coach: which of a game's moments are lessons, and whether a player's try at one is as good.

It counts effort instead of time, and its shuffles are fixed, so one game always gets the same lessons.
"""

from dataclasses import dataclass, field
from itertools import islice
from statistics import fmean

from msgspec import structs

from thieves_protocol.cards import FACE_DOWN
from thieves_protocol.notation import Move

from ..rules.board import Board
from ..rules.games import Game
from ..rules.moves import shift
from .moments import Moment, Turn, cards_moved, moments
from .playouts import BOTS, Playouts, shuffled
from .reasons import advantages

STEPS = 16
_EFFORT_A_STEP = 12_000  # in positions expanded, as is the next
_EFFORT_A_TRY = 50_000
_MOST_LESSONS = 3
_MOST_TRIALS = 14
_LEAST_GAIN = 1.0
_STANDARD_ERRORS = 2.3
# The shuffles for a moment: at a time, before it can be a lesson, that are enough for one, and at most.
_BATCH, _FEWEST, _ENOUGH, _MOST = 3 * BOTS, 9 * BOTS, 18 * BOTS, 60 * BOTS
# One shuffle in ten can swing a whole game, so a few that agree must not look like certainty.
_UNSEEN_SPREAD = 25


@dataclass
class Trial:
    moment: Moment
    gains: list[int] = field(default_factory=list)  # on each shuffle so far

    @property
    def gain(self) -> float:
        return fmean(self.gains)

    @property
    def error(self) -> float:
        """The standard error of the gain."""
        mean, size = self.gain, len(self.gains)
        return float(
            ((sum((it - mean) ** 2 for it in self.gains) + _UNSEEN_SPREAD) / size / (size - 1)) ** 0.5
        )

    @property
    def proven(self) -> bool:
        return (
            len(self.gains) >= _FEWEST
            and self.gain >= max(_LEAST_GAIN, _STANDARD_ERRORS * self.error)
            and all(sum(self.gains[bot::BOTS]) > 0 for bot in range(BOTS))
        )

    @property
    def promise(self) -> float:
        """How much it deserves more shuffles. None does if it is settled, either way."""
        size = len(self.gains)
        if not size:
            return float("inf")
        if size >= (_ENOUGH if self.proven else _MOST) or self.gain + 1.5 * self.error < _LEAST_GAIN:
            return 0
        return self.gain / self.error + 8 / float(size**0.5)


class Coach:
    """Works in up to `STEPS` short steps, and is small enough to pass between processes after each."""

    def __init__(self, game: Game, boards: list[Board], moves: list[Move]) -> None:
        self.done = 0
        self._game = game
        explained = (
            it
            for it in moments(game, boards, moves)
            if advantages(game, it.start, it.better.end, it.played.end) and _holds_as_remembered(game, it)
        )
        self._trials = [Trial(it) for it in islice(explained, _MOST_TRIALS)]
        self._effort = 0

    @property
    def finished(self) -> bool:
        return self.done == STEPS or self._next() is None

    def step(self) -> "Coach":
        playouts = Playouts(self._game)
        self.done += 1
        while self._effort + playouts.beam.effort < self.done * _EFFORT_A_STEP and (trial := self._next()):
            for number in range(len(trial.gains), len(trial.gains) + _BATCH):
                trial.gains.append(_lead(playouts, trial.moment.better, trial.moment.played, number))
        self._effort += playouts.beam.effort
        return self

    def lessons(self) -> list[Trial]:
        """Those that gain the most, in the game's order."""
        kept: list[Trial] = []
        for trial in sorted((it for it in self._trials if it.proven), key=lambda it: -it.gain):
            if not any(self._alike(trial.moment, it.moment) for it in kept):
                kept.append(trial)
        return sorted(kept[:_MOST_LESSONS], key=lambda it: it.moment.after)

    def _alike(self, one: Moment, other: Moment) -> bool:
        """Whether they teach one thing twice."""
        ours, theirs = (set(cards_moved(self._game, it.start, it.better.moves)) for it in (one, other))
        return abs(one.draws - other.draws) <= 1 or 2 * len(ours & theirs) > max(len(ours), len(theirs))

    def _next(self) -> Trial | None:
        return max((it for it in self._trials if it.promise > 0), key=lambda it: it.promise, default=None)


def shortfall(game: Game, tried: Turn, better: Turn) -> float:
    """How many fewer cards a try brings home than a lesson's line, on the shuffles that proved the lesson."""
    playouts, leads = Playouts(game), list[int]()
    while len(leads) < (_MOST if playouts.beam.effort < _EFFORT_A_TRY else _FEWEST):
        leads.append(_lead(playouts, better, tried, len(leads)))
    return fmean(leads)


def _lead(playouts: Playouts, one: Turn, other: Turn, number: int) -> int:
    # Few people remember the order of a stock that comes round again, so that is shuffled too.
    ours, theirs = (
        _closed(it, shuffled(structs.replace(it.end, stock=bytes([FACE_DOWN]) * len(it.end.stock)), number))
        for it in (one, other)
    )
    return playouts.lead(ours, theirs, number)


def _holds_as_remembered(game: Game, moment: Moment) -> bool:
    """After a redeal, a lesson must also be right for someone who does remember the stock."""
    if moment.start.pass_number == 1:
        return True
    playouts = Playouts(game)
    ours, theirs = (_closed(it, it.end) for it in (moment.better, moment.played))
    return all(playouts.lead(ours, theirs, bot) > 0 for bot in range(BOTS))


def _closed(turn: Turn, board: Board) -> Board:
    return shift(board, turn.closing) if turn.closing else board
