"""The replay screen."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from thieves_protocol.cards import DECK_SIZE
from thieves_protocol.errors import Refusal, ThievesError
from thieves_protocol.messages.base import Reply, Request
from thieves_protocol.messages.lobby import Boards, Review, Reviewed, Reviewing, Slip, Trace
from thieves_protocol.messages.race import GameInfo
from thieves_protocol.records import Record, spell_record
from thieves_protocol.text import name_key, ordinal
from thieves_protocol.times import clock_face

from ..base import Choice, Screen, Shell
from ..board.layout import lay_out
from ..canvas import ACCENT, BOLD, FAINT, GOOD, PLAIN, WARNING, Area, Canvas, Span
from ..help import KeyList
from ..loading import after
from ..race.practice import ghost_race, retry
from ..widgets import draw_bar, draw_frame, draw_heading
from ..words import day, last_move
from .retrying import retry_from
from .review import ReviewScreen, win_words
from .track import Track

_SPEEDS = (0.5, 1, 2, 4, 8, 16)
_LONGEST_REST = 32
_KEYS = (
    ("← →", "a move back or on"),
    ("↑ ↓", "a draw back or on"),
    ("Home End", "the deal, the last board"),
    ("Space + -", "play or pause, faster, slower"),
    ("Tab", "the next player, at the same draw"),
    ("c d", "compare with another player; go to where the two games first diverge"),
    ("v w", "review the game for better lines; show a winning line"),
    ("p h", "retry this deal in practice; play on from here in practice"),
    ("r", "race this game's ghost in practice"),
    ("s", "save the replay to a file"),
)


def record_of(records: list[Record], name: str) -> Record | None:
    return next((it for it in records if name_key(it.player) == name_key(name)), None)


def save_replay(shell: Shell, records: list[Record]) -> None:
    race = "".join(filter(str.isalnum, records[0].race))[:32] or "replay"
    shell.save(f"thieves-{race}.jsonl", "".join(f"{spell_record(record)}\n" for record in records))


class ReplayScreen(Screen):
    """`records` has one for each player. A retry is played on `race_screen`.

    `first` is shown first, or else mine. With `review`, it is reviewed at once.
    """

    tick_seconds = 0.05

    def __init__(
        self,
        shell: Shell,
        records: list[Record],
        race_screen: Callable[[Shell], Screen],
        first: Record | None = None,
        review: bool = False,
    ) -> None:
        super().__init__(shell)
        self._race_screen = race_screen
        self._records, self._review_due = records, review
        self._tracks = [Track(record) for record in records]
        first = first or record_of(records, shell.name) or records[0]
        self._track = self._tracks[records.index(first)]
        self._other: Track | None = None
        self._index = 0
        self._wanted_draw: int | None = None  # where to go once the chosen track has its boards
        self._speed = 1
        self._rest_until = 0.0  # no request is sent before this, once the server has said that it is busy
        self._rest = 1
        self._due: float | None = None  # when the next move shows, while playing
        self._reviewing: Reviewing | None = None
        self._just_reviewed: Track | None = None
        self._reviews: dict[Track, Reviewed] = {}

    def open(self) -> None:
        self._load(self._track)

    def hear(self, reply: Reply) -> None:
        if isinstance(reply, Reviewing) and self._reviewing:
            self._reviewing = reply

    def tick(self) -> None:
        if self._review_due and self._track.boards:
            self._review_due = False
            self._review()
        # A review that ends while another screen covers this one waits here until it is uncovered.
        if self._just_reviewed:
            track, self._just_reviewed = self._just_reviewed, None
            self._tell_review(track)
        if self.shell.seconds() >= self._rest_until:
            for track in filter(None, (self._track, self._other, self._winning_line())):
                self._load(track)
        while self._due is not None and self.shell.seconds() >= self._due:
            self._index = min(self._index + 1, self._track.end)
            self._due = self._next_due(self._due)

    def choices(self) -> list[Choice]:
        if not self._track.boards:
            return [self.back()]
        at, several = self._index, len(self._tracks) > 1
        winning = self._winning_line()
        play_on = partial(self._retry_from, self._track, at)
        return [
            Choice("right wheel-down", "step", partial(self._go, at + 1), "← →"),
            Choice("left wheel-up", "", partial(self._go, at - 1)),
            Choice("down page-down", "", partial(self._skip, 1)),
            Choice("up page-up", "", partial(self._skip, -1)),
            Choice("home g", "", partial(self._go, 0)),
            Choice("end G", "", partial(self._go, self._track.end)),
            Choice("space", "play" if self._due is None else "pause", self._toggle_play),
            Choice("+ =", "" if self._due is None else "speed", partial(self._change_speed, 1), "+ -"),
            Choice("-", "", partial(self._change_speed, -1)),
            Choice("v", "review", self._review),
            Choice("h", "play from here" if self._track.source else "", play_on),
            *([Choice("w", "winning line", partial(self._show_line, winning))] if winning else []),
            Choice("tab", "player" if several else "", partial(self._next_player, 1)),
            Choice("back-tab", "", partial(self._next_player, -1)),
            Choice("c", "compare" if several else "", self._next_other),
            Choice("d", "divergence" if self._other else "", self._go_to_divergence),
            Choice("p", "retry", partial(self._practise, retry)),
            Choice("r", "race ghost", partial(self._practise, ghost_race)),
            Choice("s", "save", partial(save_replay, self.shell, self._records)),
            Choice("?", "keys", lambda: self.shell.push(KeyList(self.shell, "Replay", _KEYS))),
            self.back(),
        ]

    def draw(self, canvas: Canvas) -> None:
        record = self._track.record
        facts = [
            "replay",
            f"deal {record.number}" if record.number else "",
            day(record.date) if record.date else "",
        ]
        title = self._track.game.title if self._track.game else "Thieves"
        if self._track.game and self._track.boards:
            self._draw_boards(canvas, self._track.game)
            self._draw_timeline(canvas)
        draw_frame(canvas, self, title, " · ".join(filter(None, facts)), advice=self._status())
        if self._reviewing:
            share = self._reviewing.done / max(self._reviewing.total, 1)
            canvas.put(canvas.height - 2, 0, " " * canvas.width)
            x = canvas.put(canvas.height - 2, 1, "Reviewing ", ACCENT)
            draw_bar(canvas, canvas.height - 2, x, 40, share)
            canvas.put(canvas.height - 2, x + 41, f"{share:.0%}", FAINT)

    def _draw_boards(self, canvas: Canvas, game: GameInfo) -> None:
        area, cards = Area(1, 0, canvas.height - 4, canvas.width), self.shell.settings.cards
        if self._other and self._other.boards:
            half = area.width // 2
            pair = (self._track, self._index), (self._other, self._other.beside(self._track, self._index))
            for side, (track, index) in enumerate(pair):
                part = Area(area.y + 1, side * half, area.height - 1, half)
                ended = " (ended)" if index == track.end else ""
                x = canvas.put(area.y, part.x + 1, track.name, BOLD if side else ACCENT, half - 22)
                canvas.put(area.y, x, f"  move {index}{ended}", FAINT)
                lay_out(part, track.game or game, cards, panel=False).draw(canvas, track.boards[index])
            for y in range(area.y, area.y + area.height):
                canvas.put(y, half, "│", FAINT)
            return
        layout = lay_out(area, game, cards)
        layout.draw(canvas, self._track.boards[self._index])
        assert layout.panel
        self._draw_players(canvas, layout.panel)

    def _draw_players(self, canvas: Canvas, area: Area) -> None:
        if area.height == 1:
            canvas.put(area.y, area.x + 1, self._track.name, ACCENT)
            return
        draw_heading(canvas, area.y, area.x, area.width, "Players")
        start = max(self._tracks.index(self._track) - area.height + 2, 0)
        for y, track in enumerate(self._tracks[start : start + area.height - 1], area.y + 1):
            chosen, record = track is self._track, track.record
            label = f"{'▸' if chosen else ' '} {track.name}"
            canvas.put(y, area.x, label, ACCENT if chosen else PLAIN, area.width - 6)
            canvas.right(y, area.x + area.width, ordinal(record.place) if record.place else "", FAINT)
            canvas.on_click(y, area.x, area.width, partial(self._show, track))

    def _draw_timeline(self, canvas: Canvas) -> None:
        track, y = self._track, canvas.height - 3
        time = track.time_at(self._index)
        words = f"move {self._index}/{track.end}  draw {track.draws_at(self._index)}"
        words += "" if time is None else f"  {clock_face(time)}"
        words += "" if self._due is None else f"  {_SPEEDS[self._speed]:g}×"
        width, end = canvas.width - 38, max(track.end, 1)
        draw_bar(canvas, y, 1, width, self._index / end)
        canvas.put(y, width + 3, words, FAINT)
        for x in range(width):
            canvas.on_click(y, 1 + x, 1, partial(self._go, round(x * end / (width - 1))))
        review = self._reviews.get(track)
        for index, sign, style in (
            (review.winnable_until if review else None, "w", GOOD),
            (self._divergence(), "×", WARNING),
        ):
            if index is not None:
                canvas.put(y, 1 + round(index * (width - 1) / end), sign, style._replace(reverse=True))

    def _status(self) -> Span:
        track = self._track
        if not track.boards:
            return f"Setting out the cards… {track.share_traced:.0%}", FAINT
        moved = last_move(track.boards[self._index]) or "The deal."
        if not (self._other and self._other.boards):
            return moved, PLAIN
        divergence = self._divergence()
        if divergence is None:
            return f"{moved} · The two games never diverge.", PLAIN
        if divergence == self._index:
            return f"First divergence: {moved}", WARNING
        return f"{moved} · × first divergence: draw {track.draws_at(divergence)}", PLAIN

    def _divergence(self) -> int | None:
        return self._track.divergence(self._other) if self._other and self._other.boards else None

    def _load(self, track: Track) -> None:
        def loaded(boards: Boards) -> None:
            track.take(boards)
            track.asked, self._rest = bool(track.boards), 1
            self._load(track)
            self._go_to_wanted_draw()

        def failed(error: ThievesError) -> None:
            if isinstance(error, Refusal) and error.code in ("busy", "too-fast"):
                # A refused request counts against the limit too, so each rest is longer than the last.
                track.asked, self._rest_until = False, self.shell.seconds() + self._rest
                self._rest = min(2 * self._rest, _LONGEST_REST)
                return
            error = track.renumbered(error)
            self._tracks.remove(track)
            good = [other for other in self._tracks if other.boards]
            if not good:
                self.close(error)
                return
            self._other = None
            self._show(self._track if self._track in good else good[0])
            self.shell.tell(f"{track.name}: {error}", WARNING)

        if not track.asked:
            track.asked = True
            self.shell.ask(Trace(track.next_piece()), Boards, loaded, failed)

    def _go(self, index: int) -> None:
        self._index, self._due = min(max(index, 0), self._track.end), None

    def _skip(self, by: int) -> None:
        """To just before the next draw, or the previous one."""
        draw = self._track.draws_at(self._index)
        here = self._track.span_of(draw)
        there = here if by > 0 and self._index < here[-1] else self._track.span_of(draw + by)
        self._go(there[-1] if there else self._track.end * by)

    def _toggle_play(self) -> None:
        if self._due is None and self._index == self._track.end:
            self._index = 0
        self._due = self._next_due(self.shell.seconds()) if self._due is None else None

    def _next_due(self, since: float) -> float | None:
        if self._index >= self._track.end:
            return None
        return since + self._track.pause_before(self._index + 1) / 1000 / _SPEEDS[self._speed]

    def _change_speed(self, by: int) -> None:
        self._speed = min(max(self._speed + by, 0), len(_SPEEDS) - 1)
        self.shell.tell(f"Speed {_SPEEDS[self._speed]:g}×")

    def _show(self, track: Track) -> None:
        """Another player, at the same draw."""
        if self._track.boards:
            self._wanted_draw = self._track.draws_at(self._index)
        if track is self._other:
            self._other = self._track
        self._track, self._index, self._due = track, 0, None
        self._load(track)
        self._go_to_wanted_draw()

    def _go_to_wanted_draw(self) -> None:
        if self._track.boards and self._wanted_draw is not None:
            span, self._wanted_draw = self._track.span_of(self._wanted_draw), None
            self._go(span[0] if span else self._track.end)

    def _next_player(self, by: int) -> None:
        self._show(self._tracks[(self._tracks.index(self._track) + by) % len(self._tracks)])

    def _next_other(self) -> None:
        others = [None, *(track for track in self._tracks if track is not self._track)]
        self._other = others[(others.index(self._other) + 1) % len(others)]
        self.tick()

    def _go_to_divergence(self) -> None:
        if (index := self._divergence()) is not None:
            self._go(index)

    def _winning_line(self) -> Track | None:
        lines = [track for track in self._tracks if track.record.solution and track is not self._track]
        return lines[-1] if lines else None

    def _show_line(self, line: Track, words: str = "A line that wins from here.") -> None:
        self._show(line)
        self._index, self._wanted_draw = line.starts_at, None
        self.shell.tell(f"{words} → steps through it.", GOOD)

    def _line(self, track: Track, after: int, line: list[str], wins: bool) -> Track:
        """A review's line, listed among the players."""
        moves = [*(track.record.moves or ())[:after], *line]
        name = f"{'Line' if wins else 'Better'} from move {after}"
        record = replace(track.record, player=name, place=0, solution=wins, moves=moves, times=[])
        if not (listed := next((it for it in self._tracks if it.record == record), None)):
            self._tracks.append(listed := Track(record, after, track))
        return listed

    def _review(self) -> None:
        def failed(error: ThievesError) -> None:
            self._reviewing = None
            too_long = isinstance(error, Refusal) and error.code == "too-long"
            self.shell.tell("This game has too many moves to review." if too_long else str(error), WARNING)

        track = self._track.source or self._track
        if track in self._reviews:
            self._tell_review(track)
        elif self._reviewing is None:
            self._reviewing = Reviewing(0, 1)
            self.shell.ask(Review(track.line), Reviewed, partial(self._reviewed, track), failed)

    def _reviewed(self, track: Track, review: Reviewed) -> None:
        self._reviewing, self._reviews[track], self._just_reviewed = None, review, track
        if review.winnable_until is not None and review.line:
            self._line(track, review.winnable_until, review.line, wins=True)

    def _tell_review(self, track: Track) -> None:
        def show_slip(slip: Slip) -> None:
            line = self._line(track, slip.after, slip.line, wins=slip.found == DECK_SIZE)
            self._show_line(line, f"A line from here to {slip.found} cards home.")

        def show_win() -> None:
            self._show_line(self._line(track, review.winnable_until or 0, review.line, wins=True))

        review, self._due = self._reviews[track], None
        if review.winnable_until is not None and track is self._track:
            self._go(review.winnable_until)
        if review.winnable_until is None or review.line:
            play_from = partial(self._retry_from, track)
            self.shell.push(ReviewScreen(self.shell, track, review, show_slip, show_win, play_from))
        else:
            self.shell.tell(win_words(review), GOOD)

    def _practise(self, request_for: Callable[[Record, bytes], Request]) -> None:
        self._due = None
        request = request_for(self._track.record, self.shell.random_key())
        self.shell.push(after(self.shell, request, self._race_screen))

    def _retry_from(self, track: Track, index: int) -> None:
        self._due = None
        if track.boards[index].home == DECK_SIZE:
            self.shell.tell("Every card is home here. Step back to play from an earlier move.")
        else:
            self.shell.push(retry_from(self.shell, track.record, index, self._race_screen))
