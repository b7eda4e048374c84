"""Where a replay stands: whose game, at which move, beside whose, and whether it is playing."""

from collections.abc import Callable

from msgspec.structs import replace

from ..base import Shell
from ..canvas import GOOD
from ..widgets import cycled
from .track import Track

_SPEEDS = (0.5, 1, 2, 4, 8, 16)


class Playback:
    """`load` has a track's boards fetched, unless that has been done."""

    def __init__(self, shell: Shell, tracks: list[Track], first: int, load: Callable[[Track], None]) -> None:
        self._shell, self._load = shell, load
        self.tracks, self.track = tracks, tracks[first]
        self.other: Track | None = None
        self.index = 0
        self.due: float | None = None  # when the next move shows, while playing
        self.speed: float = 1
        self._wanted_draw: int | None = None  # where to go once the chosen track has its boards

    @property
    def compared(self) -> Track | None:
        """The other game, once it has its boards."""
        return self.other if self.other and self.other.boards else None

    def tick(self) -> None:
        while self.due is not None and self._shell.seconds() >= self.due:
            self.index = min(self.index + 1, self.track.end)
            self.due = self._next_due(self.due)

    def divergence(self) -> int | None:
        return self.track.divergence(self.compared) if self.compared else None

    def go(self, index: int) -> None:
        self.index, self.due = min(max(index, 0), self.track.end), None

    def skip(self, by: int) -> None:
        """To just before the next draw, or the previous one."""
        draw = self.track.draws_at(self.index)
        here = self.track.span_of(draw)
        there = here if by > 0 and self.index < here[-1] else self.track.span_of(draw + by)
        self.go(there[-1] if there else self.track.end * by)

    def toggle_play(self) -> None:
        if self.due is None and self.index == self.track.end:
            self.index = 0
        self.due = self._next_due(self._shell.seconds()) if self.due is None else None

    def change_speed(self, by: int) -> None:
        self.speed = _SPEEDS[min(max(_SPEEDS.index(self.speed) + by, 0), len(_SPEEDS) - 1)]
        self._shell.tell(f"Speed {self.speed:g}×")

    def show(self, track: Track) -> None:
        """Another player, at the same draw."""
        if self.track.boards:
            self._wanted_draw = self.track.draws_at(self.index)
        if track is self.other:
            self.other = self.track
        self.track, self.index, self.due = track, 0, None
        self._load(track)
        self.go_to_wanted_draw()

    def show_line(self, line: Track, words: str = "A line that wins from here.") -> None:
        self.show(line)
        self.index, self._wanted_draw = line.starts_at, None
        self._shell.tell(f"{words} → steps through it.", GOOD)

    def go_to_wanted_draw(self) -> None:
        if self.track.boards and self._wanted_draw is not None:
            span, self._wanted_draw = self.track.span_of(self._wanted_draw), None
            self.go(span[0] if span else self.track.end)

    def next_player(self, by: int) -> None:
        self.show(cycled(self.tracks, self.track, by))

    def next_other(self) -> None:
        others = [None, *(track for track in self.tracks if track is not self.track)]
        self.other = cycled(others, self.other, 1)

    def go_to_divergence(self) -> None:
        if (index := self.divergence()) is not None:
            self.go(index)

    def winning_line(self) -> Track | None:
        lines = [track for track in self.tracks if track.record.solution and track is not self.track]
        return lines[-1] if lines else None

    def line(self, track: Track, after: int, line: list[str], wins: bool) -> Track:
        """A review's line, listed among the players."""
        moves = [*(track.record.moves or ())[:after], *line]
        name = f"{'Line' if wins else 'Better'} from move {after}"
        record = replace(track.record, player=name, place=0, solution=wins, moves=moves, times=[])
        if not (listed := next((it for it in self.tracks if it.record == record), None)):
            self.tracks.append(listed := Track(record, after, track))
        return listed

    def _next_due(self, since: float) -> float | None:
        if self.index >= self.track.end:
            return None
        return since + self.track.pause_before(self.index + 1) / 1000 / self.speed
