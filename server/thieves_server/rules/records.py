"""Setting up and replaying a record."""

from collections import Counter

from thieves_protocol.cards import NAMES, parse_pile, pile_names
from thieves_protocol.errors import BadInput, ThievesError
from thieves_protocol.notation import parse_move
from thieves_protocol.records import Record
from thieves_protocol.shuffle import numbered_deck, parse_deal_number, parse_seed, secret_deck

from .board import Board, deal
from .games import Game, find_game
from .moves import play
from .offers import legal_moves


def set_up(record: Record) -> tuple[Game, Board]:
    """A record's game and its first board. Raises BadInput."""
    game = find_game(record.game, record.take_back)
    boards = []
    if record.number is not None:
        boards.append(deal(game, numbered_deck(parse_deal_number(record.number))))
    if record.seed is not None:
        boards.append(deal(game, secret_deck(parse_seed(record.seed))))
    if record.columns is not None or record.stock is not None:
        boards.append(_written_out(game, record))
    if not boards:
        raise BadInput("a record needs a deal: `number`, `seed`, or `columns` and `stock`")
    if len(set(boards)) > 1:
        raise BadInput("the record gives its deal in two ways that disagree")
    return game, boards[0]


def verify(record: Record, trace: bool = False) -> dict[str, object]:
    """Replay a record as far as it is legal. Raises BadInput if its deal cannot be read."""
    game, board = set_up(record)
    fault: dict[str, object] = {}
    legal = []
    for index, text in enumerate(record.moves or ()):
        if trace:
            legal.append(legal_moves(game, board))
        try:
            board = play(game, board, parse_move(text))
        except ThievesError as error:
            fault = {"at": index, "reason": str(error)}
            break
    return {
        "ok": not fault,
        **fault,
        "home": board.home,
        "columns": [pile_names(column) for column in board.columns],
        "hidden": list(board.hidden),
        "waste": pile_names(board.waste),
        "stock": len(board.stock),
        **({"legal": legal} if trace else {}),
    }


def numbered_deal(game: Game, number: int) -> dict[str, object]:
    """A numbered deal, written out as a record."""
    board = deal(game, numbered_deck(number))
    return {
        "game": game.name,
        "number": str(number),
        "columns": [pile_names(column) for column in board.columns],
        "hidden": list(board.hidden),
        "foundations": [],
        "stock": pile_names(board.stock),
    }


def _written_out(game: Game, record: Record) -> Board:
    if record.columns is None or record.stock is None:
        raise BadInput("a deal that is written out needs both `columns` and `stock`")
    if len(record.columns) != game.columns:
        raise BadInput(f"{game.title} has {game.columns} columns, not {len(record.columns)}")
    columns, stock = tuple(parse_pile(column) for column in record.columns), parse_pile(record.stock)
    copies = Counter(b"".join(columns) + stock)
    for card in range(52):
        if copies[card] != 2:
            raise BadInput(f"a deal has two of each card, but this one has {copies[card]} of {NAMES[card]}")
    most = [max(len(column) - 1, 0) for column in columns]
    hidden = [min(game.face_down, limit) for limit in most] if record.hidden is None else record.hidden
    if len(hidden) != len(most) or not all(0 <= n <= limit for n, limit in zip(hidden, most, strict=True)):
        raise BadInput("`hidden` needs a count for each column that leaves its last card face up")
    return Board(columns, bytes(hidden), stock)
