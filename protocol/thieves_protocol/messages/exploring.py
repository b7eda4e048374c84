"""Studying finished games: playing other moves on their boards, and comparing two. Nothing is stored."""

from .base import Reply, Request
from .race import Board


class Explore(Request, tag="explore"):
    """Plays moves from a board of a record. Answered by Explored."""

    position: bytes  # one of `Boards.positions`
    line: str = ""  # every move since, as in Play, with spaces between; `undo` takes back even a draw
    blind: bool = False  # stop at the first draw or turned card, and do not show that card


class Explored(Reply, tag="explored"):
    """Where a line has led."""

    board: Board  # with its offers
    moves: list[str] = []  # those that stand, shortcuts included
    stopped: bool = False  # a blind line has reached its unseen card, so only `undo` can follow


class Compare(Request, tag="compare"):
    """Asks where the race between two records turned. Answered by Compared."""

    record: str  # its JSON line, best without `times`
    other: str


class Compared(Reply, tag="compared"):
    """Where a race turned, by the cards that each had home before the next draw."""

    words: str
    draw: int | None = None  # 0 is before the first; left out if the two were level throughout
