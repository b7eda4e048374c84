"""A deal: the cards that everyone in a race gets, and the secret that they come from."""

from typing import NamedTuple

from thieves_protocol.shuffle import commitment, numbered_deck, secret_deck

from .shapes import Stored

_SHUFFLES = {1: secret_deck}


class Revealed(NamedTuple):
    """What may be told of a deal that nobody can still play."""

    seed: bytes
    number: str
    solution: str


class Deal(Stored, frozen=True):
    """It has a secret `seed` or a public `number`. Only `reveal` may lead from either to a message."""

    seed: bytes = b""
    number: str = ""
    grade: str = ""
    solution: str = ""  # a winning line, with spaces between its moves
    shuffle: int = 1  # the version of the shuffle that turns the seed into cards

    def __repr__(self) -> str:
        # The fields are left out so that no log line or traceback can carry a live seed.
        return "Deal(...)"

    @property
    def commitment(self) -> bytes:
        """The hash that players get before the first card. A numbered deal needs none."""
        return commitment(self.seed) if self.seed else b""

    def deck(self) -> bytes:
        return numbered_deck(int(self.number)) if self.number else _SHUFFLES[self.shuffle](self.seed)

    def reveal(self, anyone_may_play: bool) -> Revealed | None:
        """The deal stays secret while anyone, in any race that was dealt from it, may still play it."""
        return None if anyone_may_play else Revealed(self.seed, self.number, self.solution)
