"""Showing a move before the server has answered.

The client holds no rules. It only moves cards as an offer from the server says, and where it cannot
be sure which offer a key means, it shows nothing until the answer comes.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from thieves_protocol.cards import FACE_DOWN, rank_of, suit_of
from thieves_protocol.messages.race import Board
from thieves_protocol.notation import HOME, STOCK, WASTE, Move, parse_pile_name

from ..board.highlights import descending_length, pile_cards
from ..words import as_move


def offers_from(board: Board, pile: int) -> list[Move]:
    """Best first."""
    moves = filter(None, map(as_move, board.offers))
    return [move for move in moves if move.source == pile and move.target != STOCK]


def predict(board: Board, intents: Iterable[str]) -> tuple[Board, bool]:
    """The board after as many of the intents as can be predicted, and whether that was all of them."""
    shown = board
    for intent in intents:
        pile = parse_pile_name(intent)
        move = as_move(intent) if pile is None else next(iter(offers_from(board, pile)), None)
        if move is None or STOCK in (move.source, move.target) or str(move) not in board.offers:
            return shown, False
        if shown is not board and not still_stands(move, board, shown, best=pile is not None):
            return shown, False
        shown = _moved(shown, move)
    return shown, True


def still_stands(move: Move, offered: Board, now: Board, best: bool) -> bool:
    """Whether an offer is still legal after later moves and, with `best`, surely still its pile's best."""
    cards = pile_cards(now, move.source)
    if not cards or any(pile_cards(offered, pile) != pile_cards(now, pile) for pile in move[:2]):
        return False
    suit = slice(2 * suit_of(cards[-1]), 2 * suit_of(cards[-1]) + 2)
    if offered.foundations[suit] != now.foundations[suit]:
        return False
    if move.target == HOME:
        return True
    ranks = {rank_of(card) + 1 for card in cards[-descending_length(cards) :]}
    for old, new in zip(offered.columns, now.columns, strict=True):
        if old != new and not (old and new):
            return False
        if old != new and best and (new[-1] >= FACE_DOWN or rank_of(new[-1]) in ranks):
            return False
    return True


def _moved(board: Board, move: Move) -> Board:
    columns, waste, foundations = list(board.columns), board.waste, board.foundations
    if move.card is not None:
        cards = bytes([move.card])
        foundations = _restacked(foundations, move.card, -1)
    elif move.source == WASTE:
        waste, cards = waste[:-1], waste[-1:]
    else:
        cards = columns[move.source][-move.length :]
        columns[move.source] = columns[move.source][: -move.length]
    if move.target == HOME:
        foundations = _restacked(foundations, cards[0], 1)
    else:
        columns[move.target] += cards
    piles = replace(board, columns=tuple(columns), waste=waste, foundations=foundations)
    return replace(piles, moves=board.moves + 1, last=str(move), card=cards[0], auto=0, stuck=False)


def _restacked(foundations: bytes, card: int, change: int) -> bytes:
    first = 2 * suit_of(card)
    pair = list(foundations[first : first + 2])
    pair[pair[0] != rank_of(card) - (change > 0)] += change
    return foundations[:first] + bytes(sorted(pair, reverse=True)) + foundations[first + 2 :]
