"""A connection at a race."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from thieves_protocol.errors import Refusal, RefusalCode

from ..session import Session
from .delivery import Recipient

if TYPE_CHECKING:
    from .room import Room


@dataclass(eq=False, repr=False, slots=True)
class Viewer(Recipient):
    room: "Room"
    seat: int | None  # None for a spectator
    invited: bool = True  # False for a spectator who found the race in the public list
    focus: frozenset[int] = frozenset()  # the boards that it wants to watch; empty for all
    behind_since: float | None = None
    # While its move is being stored, all but scores is held back, so that nothing overtakes the answer.
    moving: bool = False
    missed_news: bool = False
    step_shown: int | None = None  # of the last board of its own that it was sent
    warned_at_step: int = -1

    def leave(self) -> None:
        self.room.remove(self)


def viewer_of(session: Session) -> Viewer:
    if not isinstance(session.visit, Viewer):
        raise Refusal(RefusalCode.NO_RACE, "you are not at a race")
    return session.visit


def racer_of(session: Session) -> Viewer:
    viewer = viewer_of(session)
    if viewer.seat is None:
        raise Refusal(RefusalCode.NO_SEAT, "you are watching this race, and have no seat in it")
    return viewer
