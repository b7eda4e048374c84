"""Attempts at a deal. Each differs from the last, so that it does not fail in the same way."""

from collections.abc import Iterator, Sequence
from itertools import cycle

from ..rules.board import Board
from ..rules.games import Game
from .beam import Beam, OutOfTime
from .piles import Piles, cards_of
from .position import Position, position_of
from .weights import FIRST_PASS, LAST_PASS, NO_BLAME, Blame, Weights

_NARROWEST = 2  # far too narrow for most deals, but it tells the easy ones apart for next to nothing
_WIDEST = 2048
_WIDENING = 130  # percent, as are the next two
_JITTER = 40
_BLAME_KEPT = 60
_WASTE_BLAME = 600
_COVER_BLAME = 150
_WASTE_NOISE = 300


class Attempts:
    """The settings for the next attempt. They follow from the failures alone, so a search is repeatable."""

    def __init__(self, variant: int = 0) -> None:
        self.width = _NARROWEST
        self.blame = NO_BLAME
        self._learnt = NO_BLAME
        self._noise_state = 1 + variant

    @property
    def widest(self) -> bool:
        return self.width == _WIDEST

    def sweeps(
        self, game: Game, board: Board, beam: Beam, greeds: Sequence[int] = (0,), toll: int = 0
    ) -> Iterator[list[Position]]:
        """Each attempt's last positions, until the beam is out of time."""
        prices = [FIRST_PASS] * (game.passes - board.pass_number) + [LAST_PASS]
        for greed in cycle(greeds):
            passes = [Piles(game, _greedy(self.jittered(each), greed), self.blame, toll) for each in prices]
            try:
                beam.poll()
                ends = beam.sweep(passes, position_of(passes[0], board), self.width)
            except OutOfTime:
                return
            self.failed_at(min(ends, key=lambda position: position.cost))
            yield ends

    def jittered(self, weights: Weights) -> Weights:
        if self.blame is NO_BLAME:
            return weights
        return Weights(*(weight * (100 + self._noise(_JITTER)) // 100 for weight in weights))

    def failed_at(self, end: Position) -> None:
        """Widen, and blame the cards that the foundations were waiting for where they lay buried."""
        needed = end.taller | end.shorter
        in_waste, covered = ([cost * _BLAME_KEPT // 100 for cost in costs] for costs in self._learnt)
        for card in cards_of(end.waste):
            in_waste[card] += _WASTE_BLAME * (needed >> card & 1)
        for card in b"".join(map(cards_of, end.columns)):
            covered[card] += _COVER_BLAME * (needed >> card & 1)
        self._learnt = Blame(in_waste, covered)
        self.blame = Blame([cost + self._noise(_WASTE_NOISE) for cost in in_waste], covered)
        self.width = min(self.width * _WIDENING // 100 + 1, _WIDEST)

    def _noise(self, most: int) -> int:
        self._noise_state = (self._noise_state * 6364136223846793005 + 1442695040888963407) % 2**64
        return (self._noise_state >> 33) % (2 * most + 1) - most


def _greedy(weights: Weights, greed: int) -> Weights:
    return weights._replace(card=weights.card + greed, waste=weights.waste + greed)
