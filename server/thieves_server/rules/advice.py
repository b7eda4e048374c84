"""What can be said of a board from its visible cards alone: safe moves, and a dead end."""

from thieves_protocol.cards import make_card, rank_of, suit_of
from thieves_protocol.notation import HOME, STOCK, WASTE, Move, parse_move

from .board import Board
from .games import Game
from .moves import shift
from .offers import offers

_MOST_BOARDS_SEARCHED = 48


def safe_moves(game: Game, board: Board) -> list[Move]:
    """The cards that auto-play sends home, in order. It never turns a face-down card."""
    moves: list[Move] = []
    while move := _safe_move(game, board):
        moves.append(move)
        board = shift(board, move)
    return moves


def no_progress(game: Game, board: Board) -> bool:
    """True only if every line of play just shuffles the same cards around. In doubt, False."""
    if board.stock or board.won:
        return False
    seen, waiting = {board}, [board]
    while waiting:
        position = waiting.pop()
        if not all(position.columns):
            return False
        for move in map(parse_move, offers(game, position)[0]):
            after = shift(position, move)
            if move.source in (WASTE, STOCK) or after.home > board.home or after.hidden != board.hidden:
                return False
            if after not in seen:
                seen.add(after)
                waiting.append(after)
        if len(seen) > _MOST_BOARDS_SEARCHED:
            return False
    return True


def _safe_move(game: Game, board: Board) -> Move | None:
    for index, column in enumerate(board.columns):
        would_flip = 0 < board.hidden[index] == len(column) - 1
        if column and not would_flip and _is_safe(game, board.foundations, column[-1]):
            return Move(index, HOME)
    if board.waste and _is_safe(game, board.foundations, board.waste[-1]):
        return Move(WASTE, HOME)
    return None


def _is_safe(game: Game, foundations: bytes, card: int) -> bool:
    below, first = rank_of(card) - 1, 2 * suit_of(card)
    if below not in foundations[first : first + 2]:
        return False
    return below == 0 or all(
        foundations[2 * suit + 1] >= below
        for suit in range(4)
        if card in game.parents[make_card(below, suit)]
    )
