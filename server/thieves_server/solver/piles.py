"""Piles as shared linked lists that carry their own cost and hash, so that pricing a move is quick."""

from msgspec import Struct, structs

from thieves_protocol.cards import FACE_DOWN, rank_of

from ..rules.games import Game
from .weights import NO_BLAME, Blame, Weights

_KEY_MASK = 2**56 - 1
_MOST_PILES_KEPT = 40_000
_RANKS = [rank_of(card) for card in range(FACE_DOWN)]
_LOWER_IN_SUIT = [(1 << card) - (1 << card - card % 13) for card in range(FACE_DOWN)]


class Pile(Struct, eq=False, gc=False):
    """A card on a smaller pile. A set of cards is a mask, with the bit `1 << card` for each."""

    below: "Pile"
    under_run: "Pile"
    key: int
    size: int = 0
    cost: int = 0
    weight: int = 0  # the top card's share of the cost
    top: int = FACE_DOWN
    bit: int = 0  # the top card as a set, empty if there is none or it is face down
    cards: int = 0
    lowest: int = 14
    run: int = 0  # how many cards at the top are built on each other
    wants: int = 0  # the cards that some part of that run could move onto
    cover: int = 0  # what a card costs for lying over these


def _floor(key: int) -> Pile:
    return Pile(None, None, key)  # type: ignore[arg-type]  # nothing looks below an empty pile


NO_COLUMN, NO_WASTE, NO_STOCK = _floor(0), _floor(1 << 20), _floor(1 << 40)


def _key(pile: Pile, card: int) -> int:
    # A position's key is the sum of its piles' keys, so this must not be linear.
    mixed = (pile.key + card + 1) * 0x9E3779B97F4A7C15
    return (mixed ^ mixed >> 47) & _KEY_MASK


class Piles:
    """Makes the piles of one game under one set of weights."""

    def __init__(self, game: Game, weights: Weights, blame: Blame = NO_BLAME, toll: int = 0) -> None:
        self.weights = weights
        self.blame = blame
        self.parents = [sum(1 << parent for parent in parents) for parents in game.parents]
        self.made: dict[int, Pile] = {}  # by the key of the pile below, plus the card
        self.runs = game.runs
        self.toll = toll  # the cost of any move but a draw
        # What one more empty column is worth, by how many there are already.
        self.space_gains = [weights.first_space, weights.second_space] + [weights.later_space] * game.columns

    def on_column(self, pile: Pile, card: int) -> Pile:
        if known := self.made.get(pile.key + card):
            return known
        weights = self.weights
        if card == FACE_DOWN:
            cost = weights.card + weights.loose + weights.loose_over_lower
            return Pile(pile, pile, _key(pile, card), pile.size + 1, pile.cost + cost, cost)
        rank, bit, wants, run = _RANKS[card], 1 << card, self.parents[card], 1
        cost, under_run = weights.card + pile.cover, pile
        if not pile.size:
            cost += weights.low_bottom * (13 - rank)
        elif pile.bit & wants:
            run, wants, under_run = pile.run + 1, wants | pile.wants, pile.under_run
            cost += weights.built_over_lower * (pile.lowest < rank)
        else:
            cost += weights.loose + weights.loose_over_lower * (pile.lowest < rank)
            cost += weights.loose_on_run * (pile.run - 1)
        if pile.cards & _LOWER_IN_SUIT[card]:
            cost += weights.over_own_suit
        cover = pile.cover + weights.depth + self.blame.covered[card]
        made = self.made[pile.key + card] = Pile(
            pile, under_run, _key(pile, card), pile.size + 1, pile.cost + cost, cost,
            card, bit, pile.cards | bit, min(pile.lowest, rank), run, wants, cover,
        )  # fmt: skip
        return made

    def on_face_down(self, pile: Pile, card: int) -> Pile:
        """As `on_column`, where the card below is face down and so is no part of a run, even if it fits."""
        made = self.on_column(pile, card)
        if made.run <= 1:
            return made
        key = _key(made, card + FACE_DOWN)
        return structs.replace(made, under_run=pile, key=key, run=1, wants=self.parents[card])

    def on_waste(self, pile: Pile, card: int) -> Pile:
        if known := self.made.get(pile.key + card):
            return known
        weights, bit = self.weights, 1 << card
        cost = weights.waste + weights.waste_low * (7 - _RANKS[card]) + self.blame.in_waste[card]
        if pile.cards & _LOWER_IN_SUIT[card]:
            cost += weights.waste_over_own_suit
        if pile.cards & bit:
            cost += weights.waste_over_twin
        if pile.size and _RANKS[pile.top] < _RANKS[card]:
            cost += weights.waste_on_lower + (weights.waste_on_child if bit & pile.wants else 0)
        elif pile.bit & self.parents[card]:
            cost += weights.waste_on_parent
        made = self.made[pile.key + card] = Pile(
            pile, pile, _key(pile, card), pile.size + 1, pile.cost + cost, cost,
            card, bit, pile.cards | bit, 0, 1, self.parents[card],
        )  # fmt: skip
        return made

    def on_stock(self, pile: Pile, card: int) -> Pile:
        if known := self.made.get(pile.key + card):
            return known
        made = self.made[pile.key + card] = Pile(pile, pile, _key(pile, card), pile.size + 1, top=card)
        return made

    def with_run(self, pile: Pile, source: Pile, length: int) -> Pile:
        """`pile` with the last `length` cards of `source` on it."""
        if length > 1:
            pile = self.with_run(pile, source.below, length - 1)
        return self.on_column(pile, source.top)

    def forget_if_full(self) -> None:
        if len(self.made) > _MOST_PILES_KEPT:
            self.made.clear()


def cards_of(pile: Pile) -> bytes:
    """Bottom first."""
    cards = bytearray()
    while pile.size:
        cards.append(pile.top)
        pile = pile.below
    return bytes(cards[::-1])
