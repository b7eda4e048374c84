"""Why one board is better than another, in a player's words. Each phrase is a fact about the boards."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from thieves_protocol.cards import FACE_DOWN, RANKS, rank_of, suit_of
from thieves_protocol.notation import WASTE
from thieves_protocol.text import counted, ordinal

from ..rules.board import Board
from ..rules.games import Game
from ..rules.moves import run_length

_SOON = 4  # a card is low if fewer than this many of its suit must go home before it
_MOST_NAMED = 3


class Advantage(NamedTuple):
    worth: int  # roughly on the scale of the search's costs
    phrase: str  # follows "It"
    cards: bytes = b""  # those that it names


def advantages(game: Game, start: Board, better: Board, other: Board) -> list[Advantage]:
    """What `better` has that `other` lacks, the greatest first. Both were reached from `start`."""
    found = [
        *_spaces(start, better, other),
        *_turned(better, other),
        *_waste(better, other),
        *_uncovered(game, start, better, other),
        *_left_open(start, better, other),
        *_home(better, other),
        *_built(game, start, better, other),
    ]
    distinct: list[Advantage] = []
    for it in sorted(found, key=lambda it: -it.worth):
        if not any(it.cards and set(it.cards) <= set(earlier.cards) for earlier in distinct):
            distinct.append(it)
    return distinct


def card_name(card: int) -> str:
    return RANKS[rank_of(card) - 1].replace("T", "10") + "♣♦♥♠"[suit_of(card)]


def card_at(card: int, pile: int) -> str:
    """Columns are counted, since each client labels them in its own way."""
    return f"{card_name(card)} ({'waste' if pile == WASTE else f'{ordinal(pile + 1)} column'})"


def _named(cards: Sequence[int]) -> str:
    if len(cards) > _MOST_NAMED or len(set(cards)) < len(cards):
        return f"{len(cards)} cards"
    *others, last = map(card_name, cards)
    return f"the {', '.join(others)} and {last}" if others else f"the {last}"


def _spaces(start: Board, better: Board, other: Board) -> Iterator[Advantage]:
    at_first, ours, theirs = (board.columns.count(b"") for board in (start, better, other))
    if ours > theirs:
        columns = "a column" if ours - theirs == 1 else f"{ours - theirs} columns"
        if theirs and ours > at_first:
            phrase = f"leaves {ours} columns empty instead of {theirs}"
        else:
            phrase = f"keeps {columns} empty" if ours <= at_first else f"leaves {columns} empty"
        yield Advantage(1500 * (ours - theirs), phrase)


def _turned(better: Board, other: Board) -> Iterator[Advantage]:
    if sum(better.hidden) < sum(other.hidden):
        yield Advantage(1000, "turns over a face-down card")


def _waste(better: Board, other: Board) -> Iterator[Advantage]:
    if cards := other.waste[len(better.waste) :][::-1]:
        them = "it" if len(cards) == 1 else "them"
        in_time = f" before a draw buries {them}" if other.stock else ""
        # The other moves can often wait, but the chance to play this card passes.
        yield Advantage(
            1600 if other.stock else 700, f"gets {_named(cards)} out of the waste{in_time}", cards
        )


def _uncovered(game: Game, start: Board, better: Board, other: Board) -> Iterator[Advantage]:
    """Cards that have fewer others on them. A card has a twin, so each is followed by its place."""
    for index, (at_first, ours, theirs) in enumerate(
        zip(start.columns, better.columns, other.columns, strict=True)
    ):
        # A card that has only its own run on it is not in anyone's way.
        buried = theirs[: len(theirs) - run_length(game, other, index)]
        for depth, card in enumerate(buried):
            if not at_first.startswith(buried[: depth + 1]):
                break
            if card == FACE_DOWN or (wait := _wait(better, card)) >= _SOON:
                continue
            has_twin = b"".join(start.columns).count(card) > 1
            name, over = card_at(card, index) if has_twin else card_name(card), len(ours) - depth - 1
            why = "which can go home" if not wait else "which is needed soon"
            if not ours.startswith(theirs[: depth + 1]):
                if better.cards_home.count(card) > other.cards_home.count(card):
                    yield Advantage(950, f"frees the {name}, which then goes home", bytes([card]))
            elif not over:
                phrase = f"frees the {name}" if len(at_first) > len(ours) else f"keeps the {name} uncovered"
                yield Advantage(900 - 150 * wait, f"{phrase}, {why}", bytes([card]))
            elif len(ours) < len(theirs):
                fewer = f"{counted(over, 'card')} on the {name} instead of {len(theirs) - depth - 1}"
                phrase = f"leaves {fewer}" if len(ours) < len(at_first) else f"piles less on the {name}"
                yield Advantage(450 - 100 * wait - 20 * over, phrase, bytes([card]))


def _left_open(start: Board, better: Board, other: Board) -> Iterator[Advantage]:
    for at_first, ours, theirs in zip(start.columns, better.columns, other.columns, strict=True):
        if ours and ours == at_first != theirs and theirs.startswith(ours):
            yield Advantage(300, f"keeps the {card_name(ours[-1])} uncovered for a later move", ours[-1:])


def _wait(board: Board, card: int) -> int:
    """How many cards must go home before this one."""
    heights = board.foundations[2 * suit_of(card) :][:2]
    return min((rank_of(card) - 1 - it for it in heights if it < rank_of(card)), default=0)


def _home(better: Board, other: Board) -> Iterator[Advantage]:
    ours, theirs = Counter(better.cards_home), Counter(other.cards_home)
    if better.home > other.home:
        cards = bytes((ours - theirs).elements())
        more = better.home - other.home
        nameable = more == len(cards) == len(set(cards)) <= _MOST_NAMED
        phrase = f"sends {_named(cards)} home" if nameable else f"ends with {counted(more, 'more card')} home"
        yield Advantage(min(400 * more, 1400), phrase, cards)
    for card in theirs - ours:
        if any(column.endswith(bytes([card])) for column in better.columns) and rank_of(card) > 1:
            yield Advantage(200, f"keeps the {card_name(card)} in play to build on", bytes([card]))


def _built(game: Game, start: Board, better: Board, other: Board) -> Iterator[Advantage]:
    at_first, ours, theirs = (_pairs(game, board) for board in (start, better, other))
    for under, card in ours - theirs:
        verb = "builds" if ours[under, card] > at_first[under, card] else "keeps"
        yield Advantage(250, f"{verb} the {card_name(card)} on the {card_name(under)}", bytes([card]))


def _pairs(game: Game, board: Board) -> Counter[tuple[int, int]]:
    pairs = (pair for column in board.columns for pair in pairwise(column) if FACE_DOWN not in pair)
    return Counter((under, card) for under, card in pairs if under in game.parents[card])
