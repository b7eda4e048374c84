"""Boards drawn as text, and seeded random play."""

import random
from collections import Counter

from msgspec import structs

from thieves_protocol.cards import make_card, parse_pile
from thieves_protocol.shuffle import numbered_deck
from thieves_server.rules.board import Board, deal
from thieves_server.rules.games import GAMES
from thieves_server.rules.offers import offers
from thieves_server.rules.patience import Patience, advance, resolve

THIEVES = GAMES["forty-thieves"]
EIGHT = GAMES["forty-and-eight"]


def dealt(game, number):
    return deal(game, numbered_deck(number))


def board_of(*columns, waste="", stock="", spaces=0, spades=(0, 0), hidden=(), pass_number=1, game=THIEVES):
    """The columns given, then `spaces` empty ones. Each of the rest holds a king of clubs, which is inert."""
    texts = [*columns, *[""] * spaces]
    texts += ["KC"] * (game.columns - len(texts))
    return Board(
        tuple(parse_pile(text.split()) for text in texts),
        bytes(hidden).ljust(game.columns, b"\0"),
        parse_pile(stock.split()),
        parse_pile(waste.split()),
        bytes([0] * 6 + list(spades)),
        pass_number,
    )


def after(game, start, *intents, auto=False, practice=False):
    """The game after these intents, from a board or from a game under way."""
    patience = start if isinstance(start, Patience) else Patience(start)
    for intent in intents:
        patience = advance(patience, resolve(game, patience, intent, auto), practice)
    return patience


def random_play(game, seed, turns=150, practice=False):
    """Each state of a game played at random, shortcuts and auto-play included."""
    chance, patience = random.Random(seed), Patience(dealt(game, seed))
    yield patience
    for _ in range(turns):
        if not (moves := offers(game, patience.board)[0]):
            return
        # Left to chance alone, hardly a card would go home or a column be emptied.
        weights = [8 if move.endswith(">f") else 0.2 if move.startswith("f") else 1 for move in moves]
        (move,) = chance.choices(moves, weights)
        patience = after(game, patience, move, auto=chance.random() < 0.5, practice=practice)
        yield patience


def copies(board):
    home = [
        make_card(rank, pile // 2)
        for pile, height in enumerate(board.foundations)
        for rank in range(1, height + 1)
    ]
    return Counter(b"".join(board.columns) + board.waste + board.stock + bytes(home))


def with_unseen_reordered(board, seed):
    stock = board.stock if board.pass_number == 1 else b""
    unseen = [card for column, n in zip(board.columns, board.hidden, strict=True) for card in column[:n]]
    unseen += stock
    random.Random(seed).shuffle(unseen)
    columns = tuple(
        bytes(unseen.pop() for _ in range(n)) + column[n:]
        for column, n in zip(board.columns, board.hidden, strict=True)
    )
    return structs.replace(board, columns=columns, stock=bytes(unseen) if stock else board.stock)
