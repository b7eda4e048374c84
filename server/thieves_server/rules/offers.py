"""Every move that a board offers, and the best one for a pile.

Moves are listed as text because this runs once for each move that anyone makes, and the text goes
straight to the wire.
"""

from functools import lru_cache
from operator import itemgetter

from thieves_protocol.cards import NAMES, make_card, rank_of
from thieves_protocol.notation import HOME, WASTE, Move, parse_move, pile_name

from .board import Board
from .games import GAMES, Game
from .moves import IllegalMove, run_length, top_card

_EMPTY = 52
_NO_CARD = bytes([_EMPTY])
_ANY_CARD = bytes(range(52))
_LAST_CARD = itemgetter(slice(-1, None))
_WIDEST = max(game.columns for game in GAMES.values())
# The last row is the waste's and the last entry of a row is home, so WASTE (-1) indexes as it is.
_SINGLE = [
    [str(Move(source, target)) for target in (*range(_WIDEST), HOME)] for source in (*range(_WIDEST), WASTE)
]


def offers(game: Game, board: Board) -> tuple[list[str], list[str]]:
    """Every move that would be accepted, and which of those are shortcuts.

    A pile's moves are in order of preference: home, onto a card, to an empty column; leftmost first.
    """
    tops, spaces = b"".join(map(_LAST_CARD, board.columns)), []
    if len(tops) < game.columns:
        tops = bytes([column[-1] if column else _EMPTY for column in board.columns])
        spaces = _targets(tops, _NO_CARD)
    runs_can_move = game.runs or spaces
    homing, building = _wanted_at_home(board.foundations), b"".join(map(game.children.__getitem__, tops))
    exposed = (board.waste[-1:] or _NO_CARD) + tops
    # `translate` deletes bytes, so doing it twice leaves the cards that can move, with no loop in Python.
    stuck = exposed.translate(None, _ANY_CARD if runs_can_move else homing + building)
    moves: list[str] = []
    shortcuts: list[str] = []
    position = -1
    for card in exposed.translate(None, stuck):
        position = exposed.find(card, position + 1)
        names = _SINGLE[source := WASTE + position]
        if card in homing:
            moves.append(names[-1])
        start = len(moves)
        if card in building:
            moves += map(names.__getitem__, _targets(tops, game.parents[card]))
        if runs_can_move:
            singles = [names[target] for target in spaces]
            if source == WASTE or (run := run_length(game, board, source)) < 2:
                moves += singles
                continue
            onto_cards, to_spaces = _run_moves(game, board, source, run, tops, spaces)
            if game.runs:
                moves[start:start] = onto_cards
                moves += to_spaces + singles
            else:
                moves += onto_cards + singles + to_spaces
                shortcuts += onto_cards + to_spaces
    if game.take_back:
        moves += _take_backs(game, board, tops, spaces)
    if board.stock:
        moves.append("draw")
    elif board.waste and board.pass_number < game.passes:
        moves.append("redeal")
    return moves, shortcuts


def legal_moves(game: Game, board: Board) -> list[str]:
    """The legal moves in string order, without shortcuts."""
    moves, shortcuts = offers(game, board)
    return sorted(set(moves).difference(shortcuts))


def moves_from(game: Game, board: Board, pile: int) -> list[Move]:
    prefix = pile_name(pile)
    return [
        parse_move(text)
        for text in offers(game, board)[0]
        if text.startswith(prefix if pile == HOME else f"{prefix}>")
    ]


def best_move(game: Game, board: Board, pile: int) -> Move:
    """What one key on this pile plays. Raises IllegalMove."""
    card = top_card(board, pile)
    for move in moves_from(game, board, pile):
        return move
    parents = {f"card{number}": NAMES[parent] for number, parent in enumerate(game.parents[card], 2)}
    wanted = " or ".join(f"{{{name}}}" for name in parents)
    needs = "an empty column" if rank_of(card) == 13 else f"{wanted}, or an empty column"
    raise IllegalMove("{card} has nowhere to go: it needs " + needs, card=NAMES[card], **parents)


@lru_cache(maxsize=4096)
def _wanted_at_home(foundations: bytes) -> bytes:
    return bytes(make_card(height + 1, pile // 2) for pile, height in enumerate(foundations) if height < 13)


def _targets(tops: bytes, parents: bytes) -> list[int]:
    found = []
    for parent in parents:
        index = tops.find(parent)
        while index >= 0:
            found.append(index)
            index = tops.find(parent, index + 1)
    found.sort()
    return found


def _run_moves(
    game: Game, board: Board, source: int, run: int, tops: bytes, spaces: list[int]
) -> tuple[list[str], list[str]]:
    """The moves of two cards or more from a pile, longest first: onto cards, and to empty columns."""
    onto_cards: list[str] = []
    to_spaces: list[str] = []
    reach = 13 if game.runs else 2 ** len(spaces)
    for length in range(min(run, reach), 1, -1):
        parents = game.parents[board.columns[source][-length]]
        onto_cards += [str(Move(source, target, length)) for target in _targets(tops, parents)]
        if game.runs or 2 * length <= reach:
            to_spaces += [str(Move(source, target, length)) for target in spaces]
    return onto_cards, to_spaces


def _take_backs(game: Game, board: Board, tops: bytes, spaces: list[int]) -> list[str]:
    cards = {make_card(height, pile // 2) for pile, height in enumerate(board.foundations) if height}
    return [
        str(Move(HOME, target, 1, card))
        for card in sorted(cards)
        for target in _targets(tops, game.parents[card]) + spaces
    ]
