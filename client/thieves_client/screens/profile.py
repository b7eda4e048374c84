"""A player's history, statistics, ratings and rivals; and the leaderboard."""

from typing import Literal, get_args

from thieves_protocol.messages import lobby as m
from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.tables import Table
from thieves_protocol.text import titled

from .base import Choice, Screen, Shell
from .canvas import Area, Canvas
from .challenging import challenge_choice
from .replay.screen import replay_of
from .table import TableView
from .widgets import cycled, draw_frame, draw_tabs, left_edge, turn_choices

Page = Literal["history", "statistics", "ratings", "progress", "par", "rivals"]
PAGES: tuple[Page, ...] = get_args(Page)
_FETCH_AHEAD = 5


class ProfileScreen(Screen):
    """Without a name, it shows my own profile."""

    def __init__(self, shell: Shell, page: Page = "history", name: str = "") -> None:
        super().__init__(shell)
        self._page, self._name = page, name
        self._tables: dict[str, Table] = {}
        self._may_have_more = False
        self._profile: m.Profile | None = None
        self._view = TableView(self._pick)

    def open(self) -> None:
        self.shell.ask(m.GetProfile(self._name), m.Profile, self._show, self.close)

    def tick(self) -> None:
        shown = len(self._view.rows)
        if (
            self._may_have_more
            and self._page == "history"
            and self._view.picker.index + _FETCH_AHEAD >= shown
        ):
            self._may_have_more = False
            self.shell.ask(m.GetProfile(self._name, shown), m.Profile, self._show)

    def choices(self) -> list[Choice]:
        return [
            *turn_choices("page", lambda by: self._turn(cycled(PAGES, self._page, by))),
            *self._view.picker.choices({"history": "replay", "rivals": "profile"}.get(self._page, "")),
            *self._meeting(),
            self.back(),
        ]

    def _meeting(self) -> list[Choice]:
        if not ((it := self._profile) and it.may_challenge):
            return []

        def block() -> None:
            self.shell.ask(
                m.Block(it.name, not it.blocked), Reply, lambda _: setattr(it, "blocked", not it.blocked)
            )

        return [challenge_choice(self, it.name), Choice("B", "unblock" if it.blocked else "block", block)]

    def draw(self, canvas: Canvas) -> None:
        draw_tabs(canvas, 2, left_edge(canvas, 78) + 1, PAGES, self._page, self._turn)
        self._view.draw(canvas, Area(4, left_edge(canvas, 78), canvas.height - 6, 78))
        draw_frame(canvas, self, self._name or self.shell.name, self.shell.server or "")

    def _show(self, profile: m.Profile) -> None:
        self._name, self._may_have_more, self._profile = profile.name, bool(profile.history), profile
        if self._tables:
            self._tables["history"].rows += profile.tables[0].rows
        else:
            self._tables = {table.title.lower(): table for table in profile.tables}
        self._view.show(self._tables[self._page])

    def _turn(self, page: Page) -> None:
        self._page = page
        self._view.show(self._tables.get(page))
        self._view.picker.go_to(0)

    def _pick(self, index: int) -> None:
        row, shell = self._view.rows[index], self.shell
        if row.race:
            shell.push(replay_of(shell, row.race, self._name))
        elif row.about:
            shell.push(ProfileScreen(shell, name=row.about))


class LeaderboardScreen(Screen):
    def __init__(self, shell: Shell, game: str = "forty-thieves") -> None:
        super().__init__(shell)
        self._game = game
        self._games: list[str] = []
        self._view = TableView(self._pick)

    def open(self) -> None:
        self.shell.ask(m.GetLeaderboard(self._game), m.Leaderboard, self._show, self.close)
        self.shell.ask(m.ListGames(), m.Games, lambda it: self._games.extend(game.name for game in it.games))

    def choices(self) -> list[Choice]:
        chosen = self._view.rows[self._view.picker.index :][:1]
        return [
            *turn_choices("game", self._turn),
            *self._view.picker.choices("profile"),
            *[challenge_choice(self, it.about, self._game) for it in chosen if it.about != self.shell.name],
            self.back(),
        ]

    def draw(self, canvas: Canvas) -> None:
        self._view.draw(canvas, Area(2, left_edge(canvas, 78), canvas.height - 4, 78), self.shell.name)
        draw_frame(canvas, self, "Leaderboard", titled(self._game))

    def _show(self, leaders: m.Leaderboard) -> None:
        self._game = leaders.game
        self._view.show(leaders.table)

    def _turn(self, by: int) -> None:
        if self._game in self._games:
            self._game = cycled(self._games, self._game, by)
            self._view.show(None)
            self.shell.ask(m.GetLeaderboard(self._game), m.Leaderboard, self._show)

    def _pick(self, index: int) -> None:
        self.shell.push(ProfileScreen(self.shell, "history", self._view.rows[index].about))
