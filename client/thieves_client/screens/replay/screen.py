"""The replay screen: its keys, and what it asks of the server."""

from collections.abc import Callable
from functools import partial

from thieves_protocol.errors import Refusal, ThievesError
from thieves_protocol.links import ReplayPlace
from thieves_protocol.messages.base import Reply, Request
from thieves_protocol.messages.exploring import Compare, Compared
from thieves_protocol.messages.lobby import (
    Boards,
    GetReplay,
    Replay,
    Review,
    Reviewed,
    Reviewing,
)
from thieves_protocol.records import Record, spell_record
from thieves_protocol.text import name_key

from ..base import Choice, Screen, Shell
from ..board.highlights import Spot
from ..canvas import ACCENT, FAINT, WARNING, Canvas
from ..help import KeyList
from ..loading import Loading, after
from ..race.practice import ghost_race, retry
from ..widgets import draw_bar, draw_frame
from ..words import day
from .analysis import AnalysisScreen, play_from
from .drawing import draw_boards, draw_timeline, draw_turning_point, status
from .playback import Playback
from .review import ReviewScreen
from .track import Track

_KEYS = (
    ("← →", "a move back or on"),
    ("↑ ↓", "a draw back or on"),
    ("Home End", "the deal, the last board"),
    ("Space + -", "play or pause, faster, slower"),
    ("Tab", "the next player, at the same draw"),
    ("e Enter", "try other moves from here; a column's key or a click does too"),
    ("c", "compare with another player"),
    ("t d", "go to where the race turned; to where the two games first diverge"),
    ("v w", "review the game for lessons; show a winning line"),
    ("p h", "retry this deal in practice; play on from here in practice"),
    ("r", "race this game's ghost in practice"),
    ("s", "save the replay to a file"),
)


def record_of(records: list[Record], name: str) -> Record | None:
    return next((it for it in records if name_key(it.player) == name_key(name)), None)


def save_replay(shell: Shell, records: list[Record]) -> None:
    race = "".join(filter(str.isalnum, records[0].race))[:32] or "replay"
    shell.save(f"thieves-{race}.jsonl", "".join(f"{spell_record(record)}\n" for record in records))


def replay_of(shell: Shell, race: str, player: str = "", review: bool = False) -> Screen:
    """`race` is a race's ID or a window's."""

    def screen(replay: Replay) -> Screen:
        place = ReplayPlace(replay.renamed.get(player, player), review=review)
        return ReplayScreen(shell, replay.records, place)

    return Loading(shell, partial(shell.ask, GetReplay(race), Replay), screen, follows=False)


def replay_choices(shell: Shell, race: str, player: str, lessons: bool) -> list[Choice]:
    review = Choice("l", "lessons", lambda: shell.push(replay_of(shell, race, player, review=True)))
    return [*[review] * lessons, Choice("v", "replay", lambda: shell.push(replay_of(shell, race, player)))]


class ReplayScreen(Screen):
    """`records` has one for each player. If `place` names no player, it opens at my own game."""

    tick_seconds = 0.05

    def __init__(self, shell: Shell, records: list[Record], place: ReplayPlace) -> None:
        super().__init__(shell)
        self._records = records
        self._wanted: ReplayPlace | None = place  # until the first game has its boards
        first = record_of(records, place.player or shell.name) or records[0]
        self._playback = Playback(shell, list(map(Track, records)), records.index(first), self._load)
        if (rival := place.other and record_of(records, place.other)) and rival is not first:
            self._playback.other = self._playback.tracks[records.index(rival)]
        self._turns: dict[frozenset[Track], Compared | None] = {}  # None until the server has answered
        self._reviewing: Reviewing | None = None
        self._just_reviewed: Track | None = None

    def open(self) -> None:
        self._load(self._playback.track)

    def uncover(self) -> None:
        # It is paused, or it would jump over the moves that fell due while it was covered.
        self._playback.due = None

    def hear(self, reply: Reply) -> None:
        if isinstance(reply, Reviewing) and self._reviewing:
            self._reviewing = reply

    def tick(self) -> None:
        playback = self._playback
        if self._wanted and playback.track.boards:
            wanted, self._wanted = self._wanted, None
            playback.go(wanted.move or playback.index)
            if wanted.player and not record_of(self._records, wanted.player):
                self.shell.tell(f"This replay has no game of {wanted.player}.", WARNING)
            elif wanted.review:
                self._review()
        # A review that ends while another screen covers this one waits here until it is uncovered.
        if (reviewed := self._just_reviewed) and reviewed.review:
            self._just_reviewed = None
            self.shell.push(ReviewScreen(self.shell, playback, reviewed, reviewed.review))
        for track in filter(None, (playback.track, playback.other, playback.winning_line())):
            self._load(track)
        self._ask_turn()
        playback.tick()

    def press(self, key: str) -> None:
        """A key that moves a card, and has no other job here, begins an analysis."""
        keys, meant = self.shell.settings.keys, self.key_meant(key)
        moving = [*keys.columns, *keys.actions["move"], *keys.actions["waste"], *keys.actions["auto"]]
        free = all(meant not in it.keys.split() for it in self.choices())
        if free and key in moving and self._playback.track.boards:
            self._analyse().press(key)
        else:
            super().press(key)

    def choices(self) -> list[Choice]:
        playback = self._playback
        if not playback.track.boards:
            return [self.back()]
        at, several = playback.index, len(playback.tracks) > 1
        winning = playback.winning_line()
        play_on = partial(play_from, self.shell, playback.track, at)
        return [
            Choice("right wheel-down", "step", partial(playback.go, at + 1), "← →"),
            Choice("left wheel-up", "", partial(playback.go, at - 1)),
            Choice("down page-down", "", partial(playback.skip, 1)),
            Choice("up page-up", "", partial(playback.skip, -1)),
            Choice("home g", "", partial(playback.go, 0)),
            Choice("end G", "", partial(playback.go, playback.track.end)),
            Choice("space", "play" if playback.due is None else "pause", playback.toggle_play),
            Choice("+ =", "" if playback.due is None else "speed", partial(playback.change_speed, 1), "+ -"),
            Choice("-", "", partial(playback.change_speed, -1)),
            Choice("v", "review", self._review),
            Choice("e enter", "try", self._analyse),
            Choice("h", "play from here" if playback.track.source else "", play_on),
            *([Choice("w", "winning line", partial(playback.show_line, winning))] if winning else []),
            Choice("tab", "player" if several else "", partial(playback.next_player, 1)),
            Choice("back-tab", "", partial(playback.next_player, -1)),
            Choice("c", "compare" if several else "", self._next_other),
            Choice("d", "divergence" if playback.other else "", playback.go_to_divergence),
            Choice("t", "", self._go_to_turn),
            Choice("p", "retry", partial(self._practise, retry)),
            Choice("r", "race ghost", partial(self._practise, ghost_race)),
            Choice("s", "save", partial(save_replay, self.shell, self._records)),
            Choice("?", "keys", lambda: self.shell.push(KeyList(self.shell, "Replay", _KEYS))),
            self.back(),
        ]

    def draw(self, canvas: Canvas) -> None:
        track, record = self._playback.track, self._playback.track.record
        facts = [
            "replay",
            f"deal {record.number}" if record.number else "",
            day(record.date) if record.date else "",
        ]
        title = track.game.title if track.game else "Thieves"
        if track.game and track.boards:
            draw_boards(canvas, self._playback, track.game, self.shell.settings.cards, self._touch)
            if turn := self._turn():
                draw_turning_point(canvas, turn)
            draw_timeline(canvas, self._playback)
        draw_frame(canvas, self, title, " · ".join(filter(None, facts)), advice=status(self._playback))
        if self._reviewing:
            share = self._reviewing.done / max(self._reviewing.total, 1)
            canvas.clear(canvas.height - 2)
            x = canvas.put(canvas.height - 2, 1, "Reviewing ", ACCENT)
            draw_bar(canvas, canvas.height - 2, x, 40, share)
            canvas.put(canvas.height - 2, x + 41, f"{share:.0%}", FAINT)

    def _load(self, track: Track) -> None:
        playback = self._playback

        def loaded(boards: Boards) -> None:
            track.take(boards)
            track.asked = bool(track.boards)
            self._load(track)
            playback.go_to_wanted_draw()

        def failed(error: ThievesError) -> None:
            playback.tracks.remove(track)
            good = [other for other in playback.tracks if other.boards]
            if not good:
                self.close(error)
                return
            playback.other = None
            playback.show(playback.track if playback.track in good else good[0])
            self.shell.tell(f"{track.name}: {error}", WARNING)

        if not track.asked:
            track.asked = True
            self.ask_patiently(track.next_piece(), Boards, loaded, failed)

    def _analyse(self) -> AnalysisScreen:
        self.shell.push(screen := AnalysisScreen(self.shell, self._playback.track, self._playback.index))
        return screen

    def _touch(self, spot: Spot, right_button: bool) -> None:
        self._analyse().controls.pointer.touch(spot, right_button)

    def _turn(self) -> Compared | None:
        other = self._playback.compared
        return self._turns.get(frozenset((self._playback.track, other))) if other else None

    def _ask_turn(self) -> None:
        track, other = self._playback.track, self._playback.compared
        if other and (pair := frozenset((track, other))) not in self._turns:
            self._turns[pair] = None
            answered = partial(self._turns.__setitem__, pair)
            self.ask_patiently(Compare(track.line, other.line), Compared, answered, lambda _: None)

    def _go_to_turn(self) -> None:
        if (turn := self._turn()) and turn.draw is not None:
            track = self._playback.track
            self._playback.go(max(track.span_of(turn.draw), default=track.end))

    def _next_other(self) -> None:
        self._playback.next_other()
        self.tick()

    def _review(self) -> None:
        def failed(error: ThievesError) -> None:
            self._reviewing = None
            too_long = isinstance(error, Refusal) and error.code == "too-long"
            self.shell.tell("This game has too many moves to review." if too_long else str(error), WARNING)

        track = self._playback.track.source or self._playback.track
        if track.review:
            self.shell.push(ReviewScreen(self.shell, self._playback, track, track.review))
        elif self._reviewing is None:
            self._reviewing = Reviewing(0, 1)
            self.shell.ask(Review(track.line), Reviewed, partial(self._reviewed, track), failed)

    def _reviewed(self, track: Track, review: Reviewed) -> None:
        self._reviewing, track.review, self._just_reviewed = None, review, track
        if review.winnable_until is not None and review.line:
            self._playback.line(track, review.winnable_until, review.line, wins=True)

    def _practise(self, request_for: Callable[[Record, bytes], Request]) -> None:
        request = request_for(self._playback.track.record, self.shell.random_key())
        self.shell.push(after(self.shell, request))
