"""A board, and how one is dealt."""

from msgspec import Struct

from thieves_protocol.cards import make_card
from thieves_protocol.shuffle import lay_out

from .games import Game


class Board(Struct, frozen=True, gc=False):
    """Where every card lies, the unseen ones too. Piles are bottom first; the stock is in turning order."""

    columns: tuple[bytes, ...]
    hidden: bytes  # how many cards of each column are face down
    stock: bytes
    waste: bytes = b""
    foundations: bytes = bytes(8)  # two heights for each suit, the taller first
    pass_number: int = 1

    @property
    def home(self) -> int:
        return sum(self.foundations)

    @property
    def cards_home(self) -> bytes:
        piles = enumerate(self.foundations)
        return bytes(make_card(rank + 1, pile // 2) for pile, height in piles for rank in range(height))

    @property
    def won(self) -> bool:
        return self.foundations == _ALL_KINGS


_ALL_KINGS = bytes([13] * 8)


def deal(game: Game, deck: bytes) -> Board:
    columns, stock = lay_out(deck, game.columns, game.depth)
    return Board(columns, bytes([game.face_down] * game.columns), stock)
