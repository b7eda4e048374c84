"""Playing a move, or saying why it cannot be played."""

from thieves_protocol.cards import NAMES, rank_of, suit_of
from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.notation import HOME, STOCK, WASTE, Move

from .board import Board
from .games import Game


class IllegalMove(Refusal):
    def __init__(self, template: str, **fields: str) -> None:
        """Clients show `column`, and each field whose name begins with `card`, as their boards do."""
        super().__init__(RefusalCode.ILLEGAL, template, **fields)


def play(game: Game, board: Board, move: Move) -> Board:
    """The board after a legal move or a shortcut. Raises IllegalMove."""
    for single in expand(game, board, move):
        board = shift(board, single)
    return board


def expand(game: Game, board: Board, move: Move) -> list[Move]:
    """The legal moves that `move` stands for: itself, unless it is a shortcut. Raises IllegalMove."""
    if move.source == STOCK:
        _check_draw(game, board)
    elif move.target == STOCK:
        _check_redeal(game, board)
    else:
        _check_landing(game, board, move, _lifted(game, board, move))
        if move.length > 1 and not game.runs:
            return _shortcut(board, move)
    return [move]


def shift(board: Board, move: Move) -> Board:
    """The board after a move that is known to be legal."""
    source, target, length, card = move
    columns, hidden, waste, foundations = list(board.columns), board.hidden, board.waste, board.foundations
    if source == STOCK:
        return Board(
            board.columns, hidden, board.stock[1:], waste + board.stock[:1], foundations, board.pass_number
        )
    if target == STOCK:
        return Board(board.columns, hidden, waste, b"", foundations, board.pass_number + 1)
    if card is not None:
        cards = bytes([card])
        foundations = _restack(foundations, card, rank_of(card), rank_of(card) - 1)
    elif source == WASTE:
        waste, cards = waste[:-1], waste[-1:]
    else:
        columns[source], cards = columns[source][:-length], columns[source][-length:]
        if 0 < hidden[source] == len(columns[source]):
            hidden = hidden[:source] + bytes([hidden[source] - 1]) + hidden[source + 1 :]
    if target == HOME:
        foundations = _restack(foundations, cards[0], rank_of(cards[0]) - 1, rank_of(cards[0]))
    else:
        columns[target] += cards
    return Board(tuple(columns), hidden, board.stock, waste, foundations, board.pass_number)


def moved_card(board: Board, move: Move) -> int | None:
    """The card that a legal move draws or lifts; of a run, the one that lands first."""
    if move.source == STOCK:
        return board.stock[0]
    if move.target == STOCK or move.source == HOME:
        return move.card
    return (board.waste if move.source == WASTE else board.columns[move.source])[-move.length]


def run_length(game: Game, board: Board, index: int) -> int:
    """How many face-up cards at the end of a column are built on each other."""
    column, parents = board.columns[index], game.parents
    face_up = len(column) - board.hidden[index]
    length = min(face_up, 1)
    while length < face_up and column[-length - 1] in parents[column[-length]]:
        length += 1
    return length


def pile_at(board: Board, pile: int) -> bytes:
    """The cards of a column or of the waste. Raises IllegalMove if there is no such column."""
    if pile >= len(board.columns):
        raise IllegalMove(f"there is no column {pile + 1}: this game has {len(board.columns)}")
    return board.waste if pile == WASTE else board.columns[pile]


def top_card(board: Board, pile: int) -> int:
    """Raises IllegalMove if the pile is empty."""
    cards = pile_at(board, pile)
    if not cards:
        if pile == WASTE:
            raise IllegalMove("the waste is empty")
        raise IllegalMove("column {column} is empty", column=str(pile + 1))
    return cards[-1]


def _heights(foundations: bytes, card: int) -> bytes:
    first = 2 * suit_of(card)
    return foundations[first : first + 2]


def _restack(foundations: bytes, card: int, old: int, new: int) -> bytes:
    first = 2 * suit_of(card)
    other = foundations[first] + foundations[first + 1] - old
    pair = (new, other) if new > other else (other, new)
    return foundations[:first] + bytes(pair) + foundations[first + 2 :]


def _check_draw(game: Game, board: Board) -> None:
    if not board.stock:
        can_redeal = board.pass_number < game.passes and board.waste
        raise IllegalMove("the stock is empty: redeal" if can_redeal else "the stock is empty")


def _check_redeal(game: Game, board: Board) -> None:
    if game.passes == 1:
        raise IllegalMove(f"{game.title} has no redeal")
    if board.pass_number >= game.passes:
        raise IllegalMove("no redeal is left: this is the last pass")
    if board.stock:
        raise IllegalMove("a redeal needs an empty stock")
    if not board.waste:
        raise IllegalMove("the waste is empty, so there is nothing to redeal")


def _lifted(game: Game, board: Board, move: Move) -> int:
    if move.source == move.target:
        raise IllegalMove("the card is already there")
    if move.length > 1 and (move.source < 0 or move.target == HOME):
        raise IllegalMove("a run moves only from one column to another")
    if move.card is not None:
        if not game.take_back:
            raise IllegalMove("a card that is home stays there: take-backs are off")
        if rank_of(move.card) not in _heights(board.foundations, move.card):
            raise IllegalMove("{card} is not on top of a foundation", card=NAMES[move.card])
        return move.card
    card = top_card(board, move.source)
    if move.length == 1:
        return card
    if move.length > run_length(game, board, move.source):
        template = f"column {{column}} does not end in a run of {move.length}"
        raise IllegalMove(template, column=str(move.source + 1))
    return board.columns[move.source][-move.length]


def _check_landing(game: Game, board: Board, move: Move, card: int) -> None:
    if move.target == HOME:
        if rank_of(card) - 1 not in _heights(board.foundations, card):
            template = "{card} cannot go home yet: it needs {card2} there"
            raise IllegalMove(template, card=NAMES[card], card2=NAMES[card - 1])
        return
    column = pile_at(board, move.target)
    if column and column[-1] not in game.parents[card]:
        rule = (
            "a king goes only to an empty column" if rank_of(card) == 13 else f"build down {game.build.value}"
        )
        raise IllegalMove("{card} cannot go on {card2}: " + rule, card=NAMES[card], card2=NAMES[column[-1]])


def _shortcut(board: Board, move: Move) -> list[Move]:
    spaces = [index for index, column in enumerate(board.columns) if not column and index != move.target]
    needed = (move.length - 1).bit_length()
    if needed > len(spaces):
        columns = "1 empty column" if needed == 1 else f"{needed} empty columns"
        raise IllegalMove(f"a run of {move.length} needs {columns}, you have {len(spaces)}")
    return _carry(move.source, move.target, move.length, spaces)


def _carry(source: int, target: int, length: int, spaces: list[int]) -> list[Move]:
    """Park the end of the run in a space, move the rest, then fetch what was parked."""
    if length == 1:
        return [Move(source, target)]
    space, *others = spaces
    parked = 1 if length <= len(spaces) + 1 else length // 2
    return [
        *_carry(source, space, parked, others),
        *_carry(source, target, length - parked, others),
        *_carry(space, target, parked, others),
    ]
