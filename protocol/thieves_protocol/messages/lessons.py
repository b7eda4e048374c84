"""The coach: lessons from a game, and tries at them. It uses only the cards that the player had seen."""

from .base import Part, Reply, Request


class Lesson(Part, frozen=True, kw_only=True):
    """A moment where other moves bring more cards home, on average over shuffles of the unseen cards.

    Both lines start from the same board, and end before the next draw or with a move that turns a card over.
    """

    after: int  # how many of the record's moves had been played
    line: list[str]  # the better moves, shortcuts included; just the draw, if no move was best
    gain: float  # in cards home
    reason: str  # a sentence
    played: list[str]  # the player's own moves, likewise
    title: str  # says when it was, and the gain
    line_words: str  # the better moves, by their cards
    played_words: str


class TryLesson(Request, tag="try_lesson"):
    """Asks whether some moves are as good as a lesson's. Answered by Tried."""

    record: str  # its JSON line, as in Review
    after: int  # the lesson's
    line: list[str]  # my moves from there; any beyond the first draw or turned card are ignored


class Tried(Reply, tag="tried"):
    """The verdict on a try. Other moves than the lesson's count if they gain about as much."""

    found: bool
    words: str
