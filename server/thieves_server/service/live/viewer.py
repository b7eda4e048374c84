"""A connection at a race."""

from typing import TYPE_CHECKING

from thieves_protocol.errors import Refusal, RefusalCode

from ..session import Session
from .delivery import Recipient

if TYPE_CHECKING:
    from .room import Room


class Viewer(Recipient):
    __slots__ = (
        "behind_since",
        "focus",
        "invited",
        "missed_news",
        "moving",
        "room",
        "seat",
        "step_shown",
        "warned_at_step",
    )

    def __init__(self, room: "Room", session: Session, seat: int | None, invited: bool = True) -> None:
        super().__init__(session)
        self.room = room
        self.seat = seat  # None for a spectator
        self.invited = invited  # False for a spectator who found the race in the public list
        self.focus: frozenset[int] = frozenset()  # the boards that it wants to watch; empty for all
        self.behind_since: float | None = None
        # While its move is being stored, all but scores is held back, so that nothing overtakes the answer.
        self.moving = self.missed_news = False
        self.step_shown: int | None = None  # of the last board of its own that it was sent
        self.warned_at_step = -1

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
