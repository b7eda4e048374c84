"""Having a long game traced in pieces, each small enough for one request.

A server traces from a deal. So a later piece is a made-up deal, with a few opening moves that lead to
the board on which the piece before it ended.
"""

from collections.abc import Sequence
from itertools import pairwise

from thieves_protocol.cards import FACE_DOWN, make_card, parse_pile, pile_names
from thieves_protocol.messages.race import Board, GameInfo
from thieves_protocol.records import Record
from thieves_protocol.shuffle import lay_out, numbered_deck, parse_deal_number, parse_seed, secret_deck


def leading_to(record: Record, game: GameInfo, boards: Sequence[Board]) -> Record:
    """A short record that ends on the last of these boards, which are the given record's from its deal on."""
    board = boards[-1]
    dealt, stock = _deal(record, game)
    for before, after in pairwise(boards):
        if after.pass_number > before.pass_number:
            stock = before.waste
    home = bytes(
        make_card(rank, index // 2)
        for index, height in enumerate(board.foundations)
        for rank in range(1, height + 1)
    )
    stock = home + board.waste + stock[len(stock) - board.stock :]
    hidden = [column.count(FACE_DOWN) for column in board.columns]
    columns = [
        first[:down] + now[down:] for first, now, down in zip(dealt, board.columns, hidden, strict=True)
    ]
    earlier_passes = [*["draw"] * len(stock), "redeal"] * (board.pass_number - 1)
    return Record(
        game=record.game,
        take_back=record.take_back,
        columns=list(map(pile_names, columns)),
        hidden=hidden,
        stock=pile_names(stock),
        moves=earlier_passes + ["draw", "w>f"] * len(home) + ["draw"] * len(board.waste),
    )


def _deal(record: Record, game: GameInfo) -> tuple[tuple[bytes, ...], bytes]:
    """The columns with their face-down cards, and the stock."""
    if record.number is not None:
        return lay_out(numbered_deck(parse_deal_number(record.number)), game.columns, game.depth)
    if record.seed is not None:
        return lay_out(secret_deck(parse_seed(record.seed)), game.columns, game.depth)
    return tuple(map(parse_pile, record.columns or ())), parse_pile(record.stock or ())
