"""Reviewing a game: how long was it still winnable? A search that fails proves nothing."""

from thieves_protocol.notation import Move

from ..rules.board import Board
from ..rules.games import Game
from ..rules.moves import play
from .search import Win, require_solver


class Review:
    """Bisects a game. The caller searches each `next_board()` and gives the outcome to `record()`.

    Raises Refusal if the game has no solver, and IllegalMove if the moves cannot be played.
    """

    def __init__(self, game: Game, first_board: Board, moves: list[Move]) -> None:
        require_solver(game)
        self._moves = moves
        self._boards = [first_board]
        for move in moves:
            self._boards.append(play(game, self._boards[-1], move))
        won = self._boards[-1].won
        self.winnable_until: int | None = len(moves) if won else None
        self.line: list[Move] = []
        self.done = 0
        self.total = 0 if won else len(self._boards).bit_length()
        self._unproven = len(self._boards)  # the earliest board on which a search has failed

    def next_board(self) -> Board | None:
        """The next position to search, or None when the review is finished."""
        index = self._next_index()
        return None if index is None else self._boards[index]

    def record(self, win: Win | None) -> None:
        """Take the outcome of searching `next_board()`."""
        index = self._next_index()
        if index is None:
            raise ValueError("the review is finished")
        self.done += 1
        if win is None:
            self._unproven = index
            return
        # Where the player made the line's own moves, the same proof holds for the later boards.
        shared = 0
        for played, winning in zip(self._moves[index:], win.moves, strict=False):
            if played != winning:
                break
            shared += 1
        self.winnable_until, self.line = index + shared, win.moves[shared:]

    def _next_index(self) -> int | None:
        proven = -1 if self.winnable_until is None else self.winnable_until
        return (proven + self._unproven) // 2 if self._unproven - proven > 1 else None
