"""One-line tips for a player's first game."""

from thieves_protocol.messages.race import Board
from thieves_protocol.notation import HOME, WASTE

from ...config.keys import Keymap
from ..board.highlights import pile_cards
from ..words import card_name
from .prediction import offers_from


class Tips:
    """A tip about a key stays until such a move has been made; the rest pass with the moves."""

    def __init__(self, keys: Keymap) -> None:
        self._keys = keys
        self._used: set[str] = set()
        self._closing = [
            f"{keys.shown('elsewhere')} sends a played card to its next place; {keys.shown('undo')} undoes.",
            "An empty column takes any card: try to clear one.",
            f"{keys.shown('find')} finds a card, {keys.shown('help')} shows every key and the rules.",
        ]
        self._taught_at: int | None = None

    def tip(self, board: Board) -> str:
        """Empty once all is said."""
        self._used.add({"c": "column", "w": "waste", "d": "draw"}.get(board.last[:1], ""))
        if "column" not in self._used:
            moves = [move for pile in range(len(board.columns)) for move in offers_from(board, pile)]
            if move := min(moves, key=lambda it: it.target != HOME, default=None):
                card = card_name(pile_cards(board, move.source)[-1])
                where = "home" if move.target == HOME else "to its best place"
                return f"Press {self._keys.column_label(move.source)} to play {card} {where}."
        if "waste" not in self._used and offers_from(board, WASTE):
            return f"Press {self._keys.shown('waste')} to play the top of the waste."
        if board.stock and not {"draw", "column"} <= self._used:
            return f"{self._keys.shown('draw')} draws a card. Those marked ↑ or ◂ can move."
        if self._taught_at is None:
            self._taught_at = board.step
        index = (board.step - self._taught_at) // 3
        return self._closing[index] if index < len(self._closing) else ""
