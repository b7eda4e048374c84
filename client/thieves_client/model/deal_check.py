"""Checking, once the seed is revealed, that the server dealt what it promised."""

from thieves_protocol.cards import DECK_SIZE, FACE_DOWN
from thieves_protocol.errors import BadInput
from thieves_protocol.messages.race import Board, GameInfo, Result
from thieves_protocol.messages.windows import WindowView
from thieves_protocol.shuffle import commitment, numbered_deck, parse_deal_number, secret_deck


class DealCheck:
    """Notes each card whose position in the deck a board shows, to compare with the revealed deck."""

    def __init__(self, game: GameInfo) -> None:
        self._game = game
        self.promises: set[bytes] = set()
        self.seen: set[tuple[int, int]] = set()

    def promised(self, seed_hash: bytes) -> None:
        if seed_hash:
            self.promises.add(seed_hash)

    def saw(self, board: Board, before: Board | None) -> None:
        width = self._game.columns
        if board.moves == 0:
            self.seen |= {
                (row * width + index, card)
                for index, column in enumerate(board.columns)
                for row, card in enumerate(column)
                if card != FACE_DOWN
            }
        if board.last == "draw" and board.pass_number == 1:
            drawn = board.card if board.auto or not board.waste else board.waste[-1]
            if drawn is not None:
                self.seen.add((DECK_SIZE - board.stock - 1, drawn))
        # A card that has just turned face up is known only from two consecutive boards. A spectator's
        # board that is held back has its count of moves for a step, so both numbers must follow on.
        if before and (board.step, board.moves) == (before.step + 1, before.moves + 1) and not board.auto:
            for index, (old, new) in enumerate(zip(before.columns, board.columns, strict=False)):
                if new and new[-1] != FACE_DOWN and old[len(new) - 1 : len(new)] == bytes([FACE_DOWN]):
                    self.seen.add(((len(new) - 1) * width + index, new[-1]))

    def verdict(self, result: Result | WindowView) -> bool | None:
        """None while the deal is secret."""
        if result.seed:
            if self.promises != {commitment(result.seed)}:
                return False
            deck = secret_deck(result.seed)
        elif result.number:
            try:
                deck = numbered_deck(parse_deal_number(result.number))
            except BadInput:
                return False
        else:
            return None
        return self.seen <= set(enumerate(deck))
