"""From a secret seed or a public number to a deck, and from a deck to a board.

Stored races and saved replays depend on every detail here. A different shuffle needs a new version
beside this one.
"""

import hashlib
import random
import re
from collections.abc import Callable, Iterator
from itertools import count

from .cards import DECK_SIZE, SUITS, make_card
from .errors import BadInput
from .text import quoted

SEED_BYTES = 32
MAX_DEAL_NUMBER = 10**20 - 1
RANDOM_DEALS = 1_000_000  # a random practice deal is numbered from 1 to this
_FIRST_LONG_NUMBER = 32000
_DEAL_NUMBER = re.compile(r"#?\s*(?P<ms>ms)?\s*(?P<digits>[0-9]{1,40})l?", re.IGNORECASE)
# A comma or a full stop separates only before three digits, since `1.5` is no whole number.
_SEPARATOR = re.compile(r"(?<=\d)(?:[\s_\u2010-\u2015-]+(?=\d)|[,.](?=\d{3}))")


def commitment(seed: bytes) -> bytes:
    """The hash that players get before the first card."""
    return hashlib.sha256(b"thieves commitment 1\0" + seed).digest()


def secret_deck(seed: bytes) -> bytes:
    stream = _bytes_from(seed)

    def pick(choices: int) -> int:
        # Bytes at or above `fair` are skipped, since they would favour the low positions.
        fair = 256 - 256 % choices
        return next(byte for byte in stream if byte < fair) % choices

    return _shuffled(list(range(52)) * 2, pick)


def numbered_deck(number: int) -> bytes:
    """The deck of PySolFC's deal of this number."""
    state = number
    twister = random.Random(number)

    def pick(choices: int) -> int:
        nonlocal state
        if number >= _FIRST_LONG_NUMBER:
            return int(twister.random() * choices)
        state = (214013 * state + 2531011) % 2**31
        return (state >> 16) % choices

    pack = [make_card(rank, SUITS.index(suit)) for suit in "CSHD" for rank in range(1, 14)]
    return _shuffled(pack * 2, pick)[::-1]


def lay_out(deck: bytes, columns: int, depth: int) -> tuple[tuple[bytes, ...], bytes]:
    """Deal row by row. Returns the columns, and the stock in turning order."""
    dealt = columns * depth
    return tuple(deck[column:dealt:columns] for column in range(columns)), deck[dealt:]


def parse_deal_number(value: str | int) -> int:
    """Read `12345` or `12,345`, or as PySolFC writes it: `#ms123`, `# 00123`, `12345-67890`.

    Raises BadInput.
    """
    if isinstance(value, str):
        found = _DEAL_NUMBER.fullmatch(_SEPARATOR.sub("", value.strip()) if len(value) < 200 else "")
        if not found:
            raise BadInput(f"{quoted(value)} is not a deal number: use a whole number such as 1234")
        value = int(found["digits"])
        if found["ms"] and value >= _FIRST_LONG_NUMBER:
            raise BadInput(
                f"in PySolFC, ms{value} is another deal than {value}, and Thieves does not have it:"
                f" a deal number with ms must be below {_FIRST_LONG_NUMBER}"
            )
    if not 1 <= value <= MAX_DEAL_NUMBER:
        raise BadInput("a deal number is at least 1 and has at most 20 digits")
    return value


def parse_seed(text: str) -> bytes:
    if not re.fullmatch(r"[0-9a-fA-F]{64}", text.strip()):
        raise BadInput("a seed is 64 hexadecimal digits")
    return bytes.fromhex(text.strip())


def _bytes_from(seed: bytes) -> Iterator[int]:
    for block in count():
        yield from hashlib.sha256(b"thieves shuffle 1\0" + seed + block.to_bytes(4, "big")).digest()


def _shuffled(deck: list[int], pick: Callable[[int], int]) -> bytes:
    for position in range(DECK_SIZE - 1, 0, -1):
        other = pick(position + 1)
        deck[position], deck[other] = deck[other], deck[position]
    return bytes(deck)
