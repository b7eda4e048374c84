"""A player's history, statistics, ratings and rivals; and the leaderboard."""

from collections.abc import Sequence
from functools import partial
from typing import Literal, NamedTuple, get_args

from thieves_protocol.messages.lobby import (
    Games,
    GetLeaderboard,
    GetProfile,
    GetReplay,
    Leaderboard,
    ListGames,
    PastRace,
    Profile,
    Rating,
    Replay,
    Tally,
)
from thieves_protocol.text import name_key
from thieves_protocol.times import clock_face

from .base import Choice, Failed, Screen, Shell
from .canvas import ACCENT, FAINT, PLAIN, Canvas
from .loading import Loading, Show
from .race.screen import RaceScreen
from .replay.screen import ReplayScreen
from .widgets import Picker, draw_frame, draw_tabs, draw_waiting, left_edge
from .words import day, ordinal, titled

Page = Literal["history", "statistics", "ratings", "rivals"]
PAGES: tuple[Page, ...] = get_args(Page)
_PROVISIONAL = "A rating marked ? is provisional: it rests on only a few races."
_HIDDEN_FROM_OTHERS = {
    "history": "Only public races show in someone else's history.",
    "rivals": "Only their duels with you show here.",
}
_FETCH_AHEAD = 5


class Columns(NamedTuple):
    widths: Sequence[int]  # negative for a column that is set to the right
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    if_empty: str

    def draw(self, canvas: Canvas, picker: Picker, top: int) -> None:
        x = left_edge(canvas, 78)
        if not self.rows:
            canvas.centre(canvas.height // 2 - 1, self.if_empty, FAINT)
            return
        lines = [(top, self.headings, FAINT)]
        for y, index in picker.rows(canvas, top + 1, x, 78, canvas.height - top - 4):
            lines.append((y, self.rows[index], ACCENT if index == picker.index else PLAIN))
        for y, cells, style in lines:
            left = x + 2
            for width, cell in zip(self.widths, cells, strict=True):
                if width < 0:
                    canvas.right(y, left - width, cell, style)
                else:
                    canvas.put(y, left, cell, style, width)
                left += abs(width) + 1


class ProfileScreen(Screen):
    """Without a name, it shows my own profile."""

    def __init__(self, shell: Shell, page: Page = "history", name: str = "") -> None:
        super().__init__(shell)
        self._page, self._name = page, name
        self._profile: Profile | None = None
        self._may_have_more = False
        self._picker = Picker(lambda: len(self._columns().rows), self._pick)

    def open(self) -> None:
        self.shell.ask(GetProfile(self._name), Profile, self._show, self.close)

    def tick(self) -> None:
        history = self._profile.history if self._profile else []
        if (
            self._may_have_more
            and self._page == "history"
            and self._picker.index + _FETCH_AHEAD >= len(history)
        ):
            self._may_have_more = False
            self.shell.ask(GetProfile(self._name, len(history)), Profile, self._show)

    def choices(self) -> list[Choice]:
        at = PAGES.index(self._page)
        return [
            Choice("right tab", "page", partial(self._turn, PAGES[(at + 1) % len(PAGES)]), "← →"),
            Choice("left back-tab", "", partial(self._turn, PAGES[at - 1])),
            *self._picker.choices({"history": "replay", "rivals": "profile"}.get(self._page, "")),
            self.back(),
        ]

    def draw(self, canvas: Canvas) -> None:
        draw_tabs(canvas, 2, left_edge(canvas, 78) + 1, PAGES, self._page, self._turn)
        if self._profile:
            self._columns().draw(canvas, self._picker, 4)
            if self._page == "ratings" and any(rating.provisional for rating in self._profile.ratings):
                canvas.centre(canvas.height - 3, _PROVISIONAL, FAINT)
            elif not self._is_mine():
                canvas.centre(canvas.height - 3, _HIDDEN_FROM_OTHERS.get(self._page, ""), FAINT)
        else:
            draw_waiting(canvas)
        draw_frame(canvas, self, self._profile.name if self._profile else "Profile", self.shell.server or "")

    def _is_mine(self) -> bool:
        return not self._name or name_key(self._name) == name_key(self.shell.name)

    def _columns(self) -> Columns:
        profile = self._profile or Profile("", [], [], [], [])
        mine = self._is_mine()
        if self._page == "history":
            rows = [_past_race(race, profile.name) for race in profile.history]
            headings = ["Date", "Game", "Place", "Home", " Against"]
            return Columns(
                [10, 23, -8, -5, 26], headings, rows, "No finished games yet." if mine else "No public races."
            )
        if self._page == "statistics":
            headings = ["Game", "", "Played", "First", "Solved", "Mean", "Best", "Fastest"]
            rows = [_tally(tally) for tally in profile.tallies]
            return Columns([23, 8, -6, -6, -7, -6, -5, -8], headings, rows, "No finished games yet.")
        if self._page == "ratings":
            rows = [[titled(it.game), _rating(it), str(it.races)] for it in profile.ratings]
            return Columns(
                [32, -8, -8], ["Game", "Rating ", "Races"], rows, "No ratings yet: quick matches are rated."
            )
        rows = [[it.rival, str(it.won), str(it.tied), str(it.lost)] for it in profile.rivals]
        return Columns(
            [32, -6, -6, -6],
            ["Rival", "Won", "Tied", "Lost"],
            rows,
            "No duels yet." if mine else "No duels with you.",
        )

    def _show(self, profile: Profile) -> None:
        self._may_have_more = bool(profile.history)
        if self._profile:
            profile.history[:0] = self._profile.history
        self._profile = profile

    def _turn(self, page: Page) -> None:
        self._page = page
        self._picker.go_to(0)

    def _pick(self, index: int) -> None:
        assert self._profile
        shell = self.shell
        if self._page == "history":
            shell.push(replay_of(shell, self._profile.history[index].race))
        elif self._page == "rivals":
            shell.push(ProfileScreen(shell, "history", self._profile.rivals[index].rival))


class LeaderboardScreen(Screen):
    def __init__(self, shell: Shell, game: str = "forty-thieves") -> None:
        super().__init__(shell)
        self._game = game
        self._games: list[str] = []
        self._ratings: list[Rating] | None = None
        self._picker = Picker(lambda: len(self._ratings or ()), self._pick)

    def open(self) -> None:
        self.shell.ask(GetLeaderboard(self._game), Leaderboard, self._show, self.close)
        self.shell.ask(ListGames(), Games, lambda it: self._games.extend(game.name for game in it.games))

    def choices(self) -> list[Choice]:
        return [
            Choice("right tab", "game", partial(self._turn, 1), "← →"),
            Choice("left back-tab", "", partial(self._turn, -1)),
            *self._picker.choices("profile"),
            self.back(),
        ]

    def draw(self, canvas: Canvas) -> None:
        if self._ratings is not None:
            rows = [[str(n), it.name, _rating(it), str(it.races)] for n, it in enumerate(self._ratings, 1)]
            empty = "Nobody is rated at this game yet: quick matches are rated."
            Columns([-4, 34, -8, -8], ["", "Player", "Rating ", "Races"], rows, empty).draw(
                canvas, self._picker, 2
            )
            if any(rating.provisional for rating in self._ratings):
                canvas.centre(canvas.height - 3, _PROVISIONAL, FAINT)
        else:
            draw_waiting(canvas)
        draw_frame(canvas, self, "Leaderboard", titled(self._game))

    def _show(self, leaders: Leaderboard) -> None:
        self._game, self._ratings = leaders.game, leaders.ratings

    def _turn(self, by: int) -> None:
        if self._game in self._games:
            self._game = self._games[(self._games.index(self._game) + by) % len(self._games)]
            self._ratings = None
            self.shell.ask(GetLeaderboard(self._game), Leaderboard, self._show)

    def _pick(self, index: int) -> None:
        self.shell.push(ProfileScreen(self.shell, "history", (self._ratings or [])[index].name))


def replay_of(shell: Shell, race: str) -> Screen:
    def start(show: Show, failed: Failed) -> None:
        shell.ask(
            GetReplay(race), Replay, lambda it: show(ReplayScreen(shell, it.records, RaceScreen)), failed
        )

    return Loading(shell, start)


def _rating(rating: Rating) -> str:
    return f"{rating.rating}{'?' if rating.provisional else ' '}"


def _past_race(race: PastRace, name: str) -> list[str]:
    mine = next((place for place in race.places if place.name == name), None)
    rivals = ", ".join(f"{place.name} {place.home}" for place in race.places if place is not mine)
    place = "practice" if race.practice else ordinal(mine.place) if mine else ""
    against = rivals or (f"deal {race.number}" if race.number else "")
    return [
        day(race.date),
        race.title or titled(race.game),
        place,
        str(mine.home if mine else ""),
        f" {against}",
    ]


def _tally(tally: Tally) -> list[str]:
    return [
        titled(tally.game),
        "practice" if tally.practice else "races",
        str(tally.played),
        "" if tally.practice else str(tally.first),
        str(tally.solved),
        f"{tally.total_home / max(tally.played, 1):.1f}",
        str(tally.best_home),
        clock_face(tally.best_time) if tally.solved else "",
    ]
