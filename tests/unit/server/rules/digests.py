"""Digests of each game's deals and legal moves, so that the rules are checked without PySolFC's data too.

After adding a game, run `python -m tests.unit.server.rules.digests`. An old game's digests never change:
stored games would no longer replay.
"""

import hashlib
import json
import random
from pathlib import Path

from msgspec import structs

from tests.unit.server.rules.boards import dealt
from thieves_protocol.notation import parse_move
from thieves_server.rules.games import GAMES, find_game
from thieves_server.rules.moves import play
from thieves_server.rules.offers import legal_moves
from thieves_server.rules.records import numbered_deal

FILE = Path(__file__).resolve().parents[3] / "fixtures" / "rules-digests.json"
# Either side of each point at which the shuffle changes, and the largest.
NUMBERS = (1, 2, 31999, 32000, 32001, 2**31, 2**32 + 12345, 2**33, 2**64, 10**20 - 1)


def digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=bytes.hex).encode()).hexdigest()


def deals(name):
    return [numbered_deal(GAMES[name], number) for number in NUMBERS]


def walks(name):
    """Each board, with its legal moves, in a few games of random play with take-backs."""
    game, steps = find_game(name, take_back=True), []
    for number in range(1, 5):
        # Of all that `random` offers, only `random()` is promised to stay the same between Pythons.
        chance, board = random.Random(number), dealt(game, number)
        if number % 2 == 0:
            # Random play seldom empties a column, so half of the games start with two of them empty.
            board = structs.replace(
                board, columns=(b"", b"", *board.columns[2:]), hidden=b"\0\0" + board.hidden[2:]
            )
        for _ in range(200):
            legal = legal_moves(game, board)
            cards = (board.columns, board.hidden, board.stock, board.waste, board.foundations)
            steps.append(((*cards, board.pass_number), legal))
            if not legal:
                break
            move = max(legal, key=lambda move: chance.random() * _appeal(move))
            board = play(game, board, parse_move(move))
    return steps


def _appeal(move):
    """Without a push, the cards would shuttle to and fro and the stock would never run out."""
    if move.endswith(">f") or move in ("draw", "redeal"):
        return 2
    return 0.5 if move.startswith("f") else 1


def results(name):
    return {"deals": digest(deals(name)), "legal moves": digest(walks(name))}


def recorded():
    return json.loads(FILE.read_text())


if __name__ == "__main__":
    known = recorded() if FILE.exists() else {}
    FILE.write_text(json.dumps({name: known.get(name) or results(name) for name in GAMES}, indent=2) + "\n")
