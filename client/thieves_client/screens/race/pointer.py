"""Pointing at cards: with a pile's key, the arrows or the mouse, to play one or to pick and place it."""

from thieves_protocol.cards import FACE_DOWN
from thieves_protocol.notation import HOME, STOCK, WASTE, Move

from ..base import Shell
from ..board.highlights import Spot, descending_length, foundation_tops, pile_cards
from ..widgets import cycled
from ..words import card_name, pile_words
from .move_queue import MoveQueue
from .prediction import offers_from


class Pointer:
    def __init__(self, shell: Shell, moves: MoveQueue) -> None:
        self._shell, self._moves = shell, moves
        self.cursor: int | None = None
        self.picked: Spot | None = None
        self.picking = False  # the next pile is picked up rather than played
        self.found: int | None = None

    def cancel(self) -> None:
        if not (self.picked or self.picking or self.found is not None):
            self.cursor = None
        self.put_down()
        self.found = None

    def put_down(self) -> None:
        self.picked, self.picking = None, False

    def start_picking(self) -> None:
        self.picked, self.picking = None, True

    def choose(self, pile: int) -> None:
        """A pile's key."""
        if self.picked and self.picked.pile == pile:
            self._lift(1, wrap=True)
        elif self.picked:
            self._place(self.picked, pile)
        elif self.picking or pile == HOME:
            self._pick(Spot(pile))
        else:
            self._moves.play_pile(pile)

    def step(self, by: int) -> None:
        columns = list(range(len(self._moves.shown()[0].columns)))
        piles = [HOME, *columns] if self.picked else [STOCK, WASTE, *columns]
        if self.picked and self.picked.pile == WASTE:
            piles.insert(1, WASTE)
        if self.cursor in piles:
            self.cursor = cycled(piles, self.cursor, by)
        else:
            self.cursor = columns[0 if by > 0 else -1]

    def up(self) -> None:
        if self.picked:
            self._lift(1)
        elif self.cursor is None:
            self.cursor = 0
        elif self.cursor != STOCK:
            self._pick(Spot(self.cursor))

    def down(self) -> None:
        if self.picked and self.picked.length > 1:
            self._lift(-1)
        elif self.picked:
            self.put_down()
        else:
            self.cursor = WASTE

    def enter(self) -> None:
        if self.cursor is None:
            self.cursor = 0
        elif self.picked and self.picked.pile == self.cursor:
            self.put_down()
        elif self.cursor == STOCK:
            self._turn_stock()
        else:
            self.choose(self.cursor)

    def touch(self, spot: Spot, right_button: bool) -> None:
        board = self._moves.shown()[0]
        cards = pile_cards(board, spot.pile)
        runs = [move for move in offers_from(board, spot.pile) if move.length == spot.length]
        self.found = None
        if spot.pile == STOCK:
            self._turn_stock()
        elif self.picked and self.picked.pile == spot.pile:
            self.put_down()
        elif self.picked:
            self._place(self.picked, spot.pile)
        elif spot.pile == HOME:
            if spot.card is not None:
                self._pick(spot)
        elif spot.length > 1 and not runs:
            self.found = cards[-spot.length] if cards[-spot.length] < FACE_DOWN else None
        elif cards and (self.picking or right_button != (self._shell.settings.mouse == "pick")):
            self._pick(spot)
        elif spot.length > 1:
            self._moves.play(str(runs[0]))
        elif cards:
            self._moves.play_pile(spot.pile)

    def targets(self) -> list[int]:
        if self.picked is None:
            return []
        pile, length, card = self.picked
        offers = offers_from(self._moves.shown()[0], pile)
        return [move.target for move in offers if length in (1, move.length) and card in (None, move.card)]

    def prompt(self) -> str:
        if self.picked is None:
            return "Move from which pile? Esc cancels." if self.picking else ""
        pile, length, card = self.picked
        cards = pile_cards(self._moves.shown()[0], pile)
        if len(cards) >= length:
            card = cards[-length]
        what = "a card" if card is None else card_name(card)
        if pile == HOME:
            return f"Take {what} back to which column? Esc cancels."
        what += f" and {length - 1} more" if length > 1 else ""
        more = " ↑ lifts more." if pile != WASTE and descending_length(cards) > length else ""
        keys = self._shell.settings.keys
        home = keys.shown("home")
        return f"Move {what} from {pile_words(pile, keys)} to where? {home} is home.{more} Esc cancels."

    def _turn_stock(self) -> None:
        self.put_down()
        # A click too many must not spend the redeal, which has its own key in the bottom row.
        self._moves.play("draw")

    def _pick(self, spot: Spot) -> None:
        self.put_down()
        if spot.pile == HOME and not self._moves.table.takes_back:
            self._shell.tell("A card that is home stays there: take-backs are off.")
        else:
            self.picked = spot

    def _lift(self, by: int, wrap: bool = False) -> None:
        assert self.picked
        board, whole = self._moves.shown()
        pile, length, card = self.picked
        if pile == HOME:
            if tops := sorted({top for top in foundation_tops(board) if top is not None}):
                self.picked = Spot(HOME, 1, cycled(tops, card, 1) if card in tops else tops[0])
            return
        # While earlier moves are unanswered the run's length is unknown, so the server checks it.
        most = 1 if pile == WASTE else descending_length(pile_cards(board, pile)) if whole else length + 1
        self.picked = Spot(pile, length + by if length + by <= most else 1 if wrap else length)

    def _place(self, picked: Spot, pile: int) -> None:
        self.put_down()
        if pile == WASTE:
            self._shell.tell("Only cards from the stock go to the waste.")
        else:
            self._moves.place(Move(picked.pile, pile, picked.length, picked.card))
