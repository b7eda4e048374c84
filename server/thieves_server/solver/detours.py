"""Taking the detours out of a line. The search does not count moves, but whoever steps through one does."""

from functools import partial
from itertools import accumulate

from thieves_protocol.notation import HOME, Move

from ..rules.board import Board
from ..rules.games import Game
from ..rules.moves import IllegalMove, play


def without_detours(game: Game, board: Board, line: list[Move]) -> list[Move]:
    """A line that sends the same cards home, with two moves of a card made one wherever the rules allow."""
    line = line.copy()
    while line and line[-1].target != HOME:
        line.pop()
    return straightened(game, board, line, same_board=False)


def straightened(game: Game, board: Board, line: list[Move], same_board: bool) -> list[Move]:
    """Without `same_board`, a move that sends no card home in the end is left out too."""
    line, boards = line.copy(), list(accumulate(line, partial(play, game), initial=board))
    # Going backwards takes out the inner detours first, which frees those around them.
    for first in reversed(range(len(line))):
        while shorter := _shortened(game, boards[first:], line[first:], same_board):
            line[first:], boards[first:] = shorter
            if first == len(line):
                break
    return line


def _shortened(
    game: Game, boards: list[Board], line: list[Move], same_board: bool
) -> tuple[list[Move], list[Board]] | None:
    """The line and its boards with the first move saved, if it can be."""
    out = line[0]
    if out.target < 0:
        return None
    under = len(boards[0].columns[out.target])
    lifted = (at for at in range(1, len(line)) if len(boards[at + 1].columns[out.target]) <= under)
    second = next(lifted, None)
    if second is None:
        # The card never moves again, so the line may do as well with it left where it was.
        passed = None if same_board else _played(game, boards[0], line[1:])
        return (line[1:], passed) if passed and passed[-1].home == boards[-1].home else None
    onward, between = line[second], line[1:second]
    if onward.length != out.length:
        return None
    direct = [] if onward.target == out.source else [out._replace(target=onward.target)]
    for moves in (between + direct, direct + between):
        passed = _played(game, boards[0], moves)
        if passed and passed[-1] == boards[second + 1]:
            return moves + line[second + 1 :], passed + boards[second + 2 :]
    return None


def _played(game: Game, board: Board, moves: list[Move]) -> list[Board] | None:
    try:
        return list(accumulate(moves, partial(play, game), initial=board))
    except IllegalMove:
        return None
