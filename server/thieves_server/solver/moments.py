"""The moments of a game that may hold a lesson: a short line looked better than the player's own moves.

A turn runs up to the next unseen card: a draw, a redeal, or a move that turns a card over. Everything here is
worked out from boards whose unseen cards are blank.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import structs

from thieves_protocol.notation import DRAW, REDEAL, Move

from ..rules.board import Board
from ..rules.games import Game
from ..rules.moves import moved_card, play
from .beam import Beam
from .detours import straightened
from .piles import Piles
from .position import line_to, position_of
from .sight import as_seen
from .weights import UNSEEN_STOCK, blind_weights

_LONGEST_LINE = 8
_WIDTH = 100
_RECOVERY_WIDTH = 30
_TOLL = 40  # for each move, so that a line has none that it could do without
_LATE_STARTS = 3  # a line is tried from a turn's first board, and from this many of its last
_LEAST_LOSS = 150


class Turn(NamedTuple):
    moves: list[Move]  # without the draw or redeal that follows
    end: Board
    closing: Move | None  # that draw or redeal; None if a card was turned over, or nothing is left to draw

    @property
    def shown(self) -> list[Move]:
        """Its moves; or the draw, where that is all that was done."""
        return self.moves or ([self.closing] if self.closing else [])


class Moment(NamedTuple):
    after: int
    draws: int  # made before it
    start: Board
    played: Turn
    better: Turn


def turn_of(game: Game, start: Board, moves: Sequence[Move]) -> Turn:
    """The moves as far as the first unseen card. Raises IllegalMove."""
    made, board = [], start
    for move in moves:
        if move in (DRAW, REDEAL):
            break
        board = play(game, board, move)
        made.append(move)
        if board.hidden != start.hidden:
            return Turn(made, board, None)
    can_redeal = board.waste and board.pass_number < game.passes
    return Turn(made, board, DRAW if board.stock else REDEAL if can_redeal else None)


def moments(game: Game, boards: list[Board], moves: list[Move]) -> list[Moment]:
    """At most one for each turn. First come those that seem to have cost the player the most for good."""
    searches = [_piles(game, number + 1) for number in range(game.passes)]
    found = []
    for first, last in turns(boards, moves):
        piles = searches[boards[first].pass_number - 1]
        draws = moves[:first].count(DRAW)
        options = []
        for after in sorted({first, *range(max(first, last - _LATE_STARTS + 1), last + 1)}):
            start = as_seen(boards[after])
            better = turn_of(game, start, _best_line(piles, start))
            played = turn_of(game, start, moves[after : last + 1])
            options.append((_outlook(piles, better), Moment(after, draws, start, played, better)))
        outlook, moment = min(options, key=lambda it: it[0] + _TOLL * len(it[1].better.moves))
        loss = _outlook(piles, moment.played) - outlook
        if loss >= _LEAST_LOSS and (moment := _trimmed(game, piles, moment, outlook)).better != moment.played:
            found.append((loss, moment))
    # Moves that are missed at one draw are often still there at the next. The last chance is the lesson.
    found.sort(key=lambda it: (-it[0], -it[1].after))
    by_cards: dict[tuple[tuple[int | None, ...], ...], Moment] = {}
    for _, it in found:
        by_cards.setdefault(tuple(cards_moved(game, it.start, it.better.moves or it.played.moves)), it)
    return list(by_cards.values())


def cards_moved(game: Game, board: Board, moves: list[Move]) -> Iterator[tuple[int | None, int | None]]:
    """For each move between piles, its card, and the card in a column that it lands on."""
    for move in moves:
        under = board.columns[move.target] if move.target >= 0 else b""
        yield moved_card(board, move), under[-1] if under else None
        board = play(game, board, move)


def turns(boards: list[Board], moves: list[Move]) -> Iterator[tuple[int, int]]:
    """Each turn's first board, and the last on which the player had a choice.

    What follows the last unseen card is left to hindsight, which then sees no more than the player did.
    """
    first = 0
    for index, move in enumerate(moves):
        if move in (DRAW, REDEAL) or boards[index + 1].hidden != boards[index].hidden:
            yield first, index
            first = index + 1


def left_behind(game: Game, boards: list[Board], moves: list[Move]) -> int:
    """How many more cards could be seen to go home after the last turn."""
    first = max((last + 1 for _, last in turns(boards, moves)), default=0)
    piles = Piles(game, UNSEEN_STOCK)
    starts = [position_of(piles, as_seen(boards[it])) for it in (first, -1)]
    fewest = min(end.cards_out for it in starts for end in Beam().explore(piles, [it], 5 * _WIDTH))
    return max(starts[1].cards_out - fewest, 0)


def best_turn(game: Game, start: Board) -> Turn:
    return turn_of(game, start, _best_line(_piles(game, start.pass_number), start))


def _piles(game: Game, pass_number: int) -> Piles:
    return Piles(game, blind_weights(pass_number == game.passes), toll=_TOLL)


def _best_line(piles: Piles, start: Board) -> list[Move]:
    reached = sorted(Beam().explore(piles, [position_of(piles, start)], _WIDTH), key=lambda it: it.cost)
    lines = [line_to(position) for position in reached]
    return next((line for line in lines if len(line) <= _LONGEST_LINE), lines[0][:_LONGEST_LINE])


def _trimmed(game: Game, piles: Piles, moment: Moment, outlook: int) -> Moment:
    """Without detours, last moves that can wait for the draw, and first ones that the player made too."""
    after, draws, start, played, better = moment
    line = turn_of(game, start, straightened(game, start, better.moves, same_board=True)).moves
    enough = outlook + _TOLL * len(line)
    shorter = (turn_of(game, start, line[:length]) for length in range(len(line) + 1))
    better = next((it for it in shorter if _outlook(piles, it) + _TOLL * len(it.moves) <= enough), better)
    while better.moves and better.moves[:1] == played.moves[:1]:
        after, start = after + 1, play(game, start, better.moves[0])
        played, better = (it._replace(moves=it.moves[1:]) for it in (played, better))
    return Moment(after, draws, start, played, better)


def _outlook(piles: Piles, turn: Turn) -> int:
    """The cost that is left once the next turn has made up for all that it can. A draw covers the waste."""
    position = position_of(piles, turn.end)
    if turn.closing:
        position.waste = structs.replace(position.waste, bit=0, wants=0, run=0)
    return min(it.cost for it in Beam().explore(piles, [position], _RECOVERY_WIDTH))
