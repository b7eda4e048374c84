"""What a seat has seen. Bots and hints start from here, so that they cannot peek."""

from msgspec import structs

from thieves_protocol.cards import FACE_DOWN

from ..rules.board import Board

_BACK = bytes([FACE_DOWN])


def as_seen(board: Board) -> Board:
    """The board with every unseen card replaced by FACE_DOWN. After a redeal the stock has been seen."""
    columns = tuple(
        _BACK * hidden + column[hidden:] for column, hidden in zip(board.columns, board.hidden, strict=True)
    )
    stock = board.stock if board.pass_number > 1 else _BACK * len(board.stock)
    return structs.replace(board, columns=columns, stock=stock)
