"""Playing boards out on shuffles of the cards that the player had not seen."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from functools import cache

from msgspec import structs

from thieves_protocol.cards import DECK_SIZE, FACE_DOWN

from ..rules.board import Board
from ..rules.games import Build, Game
from .beam import Beam
from .piles import Piles
from .position import Position, drawn, position_of, redealt, turned_over
from .sight import as_seen
from .weights import blind_weights

# Bots of three widths take turns, so that one bot's quirk is not taken for a gain.
BOTS = 3
_WIDTHS = (16, 30, 50)
# Where a card has more than one parent, a beam is always full, and a playout takes ten times as long.
_NARROW_WIDTHS = (6, 10, 16)


def shuffled(seen: Board, number: int) -> Board:
    """A board from `as_seen`, with the missing cards dealt to its blanks. A number always deals alike."""
    placed = b"".join((*seen.columns, seen.waste, seen.stock, seen.cards_home))
    unseen = list((Counter(2 * bytes(range(FACE_DOWN))) - Counter(placed)).elements())
    cards = (unseen[index] for index in _order(number) if index < len(unseen))

    def filled(pile: bytes) -> bytes:
        return bytes(next(cards) if card == FACE_DOWN else card for card in pile)

    return structs.replace(seen, stock=filled(seen.stock), columns=tuple(map(filled, seen.columns)))


@cache
def _order(number: int) -> list[int]:
    return sorted(range(DECK_SIZE), key=lambda index: hashlib.sha256(b"%d %d" % (number, index)).digest())


class Playouts:
    """Bots that do not peek. They keep to the search's form of a board, which is quicker than `plan`."""

    def __init__(self, game: Game) -> None:
        self.beam = Beam()
        self._passes = [Piles(game, blind_weights(it + 1 == game.passes)) for it in range(game.passes)]
        self._widths = _WIDTHS if game.build is Build.SUIT else _NARROW_WIDTHS

    def lead(self, one: Board, other: Board, number: int) -> int:
        """How many more cards go home from one board than from the other."""
        ours, theirs = (self._positions(board, self._widths[number % BOTS]) for board in (one, other))
        mine, yours = next(ours), next(theirs)
        # Most pairs of games meet again within a few draws, and are one game from there on.
        while mine.key != yours.key:
            both = next(ours, mine), next(theirs, yours)
            if both[0] is mine and both[1] is yours:
                return yours.cards_out - mine.cards_out
            mine, yours = both
        return 0

    def _positions(self, board: Board, width: int) -> Iterator[Position]:
        """Before each draw, and at the end."""
        # The search reads the stock only when it draws, so the shuffled cards can lie there face up.
        blanked = structs.replace(board, columns=as_seen(board).columns)
        passes = self._passes[board.pass_number - 1 :]
        position = position_of(passes[0], blanked)
        for piles in passes:
            if piles is not passes[0]:
                position = redealt(piles, position)
            while position.stock.size:
                yield (position := self._tidied(piles, position, board, width))
                position = drawn(piles, position)
            position = self._tidied(piles, position, board, 5 * width if piles is passes[-1] else width)
        while True:
            yield position
            position.tops = 0
            best = min(self.beam.explore(piles, [position], 5 * width), key=lambda end: end.cards_out)
            if best.cards_out == position.cards_out:
                return
            position = turned_over(piles, best, board.columns)

    def _tidied(self, piles: Piles, position: Position, board: Board, width: int) -> Position:
        while True:
            position.tops = 0
            best = min(self.beam.explore(piles, [position], width), key=lambda end: end.cost)
            if not any(board.hidden) or (position := turned_over(piles, best, board.columns)) is best:
                return best
