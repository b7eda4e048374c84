"""Sending a race to those who watch it: spectators, and racers whose own game has ended.

They are served on a tick. One who has not read the last frames is passed over, and so skips ahead.
"""

from collections.abc import Callable

from thieves_protocol import codec

from ...domain.race import views
from ...domain.race.options import MOST_SEATS
from ...domain.race.secrecy import Holdback
from ...domain.race.state import Race
from ...runtime.context import Runtime
from .audience import Audience
from .delivery import Frames
from .frames import COMMENTARY, WATCHED, RaceFrames
from .viewer import Viewer

_TICK_SECONDS = 0.1
_CROWD_TICK_SECONDS = 1.0
_STALLED_SECONDS = 20


class Spectators(Audience[Viewer]):
    def __init__(self, runtime: Runtime, current: Callable[[], RaceFrames]) -> None:
        super().__init__(runtime)
        self._current = current
        self._holdback = Holdback()
        self._drawn = current()
        self._boards: dict[int, bytes] = {}
        self._all_due: Frames | None = None  # shared by every spectator who has no focus
        self._draw_boards(range(len(self._drawn.race.seats)))

    async def load(self) -> None:
        self._draw()

    def due(self, follower: Viewer) -> Frames:
        if follower.seat is not None:
            return follower.sent | self._watched_by(follower)
        if follower.focus:
            return self._drawn.for_spectator(self._watched_by(follower))
        self._all_due = self._all_due or self._drawn.for_spectator(self._watched_by(follower))
        return self._all_due

    def rest(self) -> float:
        return _CROWD_TICK_SECONDS if len(self._drawn.race.seats) > MOST_SEATS else _TICK_SECONDS

    def serve(self, follower: Viewer) -> None:
        now = self._runtime.clock.monotonic
        if not (follower.sent and follower.behind):
            follower.behind_since = None
            self.send(follower)
            return
        if follower.behind_since is None:
            follower.behind_since = now()
        elif now() - follower.behind_since > _STALLED_SECONDS:
            follower.session.peer.cut("not reading")
        self.hurry(follower)

    def boards_for(self, viewer: Viewer) -> Frames:
        """The others' boards, if the viewer is watching. A crowd's keep to the tick within each phase."""
        if viewer not in self.followers:
            return {}
        if len((race := self._current().race).seats) <= MOST_SEATS or race.phase != self._drawn.race.phase:
            self._draw()
        return self._watched_by(viewer)

    def serve_now(self, viewer: Viewer) -> None:
        """Send one viewer what is new, without waiting for the tick."""
        if viewer in self.followers:
            self._draw()
            self.serve(viewer)

    def _watched_by(self, viewer: Viewer) -> Frames:
        seats = sorted(viewer.focus & self._boards.keys() if viewer.focus else self._boards)
        boards: Frames = {(WATCHED, seat): self._boards[seat] for seat in seats if seat != viewer.seat}
        return boards | {COMMENTARY: self._drawn.commentary(viewer.seat, seats)}

    def _draw(self) -> None:
        before, self._drawn = self._drawn, self._current()
        if self._drawn is not before:
            self._all_due = None
            self._draw_boards(_changed_seats(self._drawn.race, before.race))

    def _draw_boards(self, seats: range | list[int]) -> None:
        for board in views.watched_boards(self._drawn.race, self._holdback, seats):
            self._boards[board.seat] = codec.encode(board)


def _changed_seats(race: Race, before: Race) -> range | list[int]:
    """The seats whose boards may look different to a watcher."""
    everyone = range(len(race.seats))
    if before.phase != race.phase or not before.began:
        return everyone
    if race.options.watch == "fair" and Holdback.seen_by_all(race) != Holdback.seen_by_all(before):
        return everyone
    return [index for index in everyone if race.seats[index].patience is not before.seats[index].patience]
