"""Choosing what to play. Every form starts on good defaults, so Enter alone is enough."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from thieves_protocol.messages.base import Reply, Request
from thieves_protocol.messages.lobby import Games, ListGames, Queue
from thieves_protocol.messages.race import GameInfo, OpenRace, Options
from thieves_protocol.messages.windows import MOST_CHALLENGED, Daily, OpenChallenge
from thieves_protocol.shuffle import parse_deal_number
from thieves_protocol.text import counted
from thieves_protocol.times import DAY, MINUTE

from ..model.zone import my_utc_offset
from .base import Choice, Failed, Screen, Shell
from .canvas import ACCENT, CHOSEN, FAINT, PLAIN, Area, Canvas
from .loading import after, entering
from .prompts import Question
from .race.practice import practice
from .widgets import Picker, draw_frame, left_edge


class Field(NamedTuple):
    name: str
    label: str
    values: Sequence[tuple[str, object]]  # the first is the default


LIMIT = Field("limit", "Time limit", [(f"{n} minutes", n * MINUTE) for n in (15, 20, 30, 60, 3, 5, 10)])
DEAL = Field("prefer_winnable", "Deal", [("winnable", True), ("random", False)])
_BEST_OF = Field("best_of", "Match", [("one game", 1), *((f"best of {n}", n) for n in (3, 5, 7))])
_PLAYERS = Field("players", "Players", [(str(n), n) for n in range(2, 17)])
_CHALLENGED = Field(
    "players", "For", [(counted(n, "friend"), n + 1) for n in (1, 2, 3, 4, 5, 7, 10, 15, 30, MOST_CHALLENGED)]
)
_WITHIN = Field("within", "Open for", [(counted(n, "day"), n * DAY) for n in (7, 14, 31, 1, 2, 3)])
_TAKE_BACK = Field("take_back", "Cards at home", [("stay there", False), ("may come back", True)])
_WASTE = Field("waste", "Waste", [("all shown", "all"), ("top card only", "top")])
_WATCH = Field(
    "watch",
    "Spectators see",
    [("boards live", "live"), ("no spoilers", "fair"), ("boards afterwards", "after")],
)
_PUBLIC = Field("public", "Listed for watching", [("no", False), ("yes", True)])
_LAN = Field("reach", "Friends are on", [("this machine", ""), ("my network", "lan")])
_ANYWHERE = _LAN._replace(values=[*_LAN.values, ("the internet", "internet")])


class Form(Screen):
    title = ""
    needs_solver = False

    def open(self) -> None:
        self._games: list[GameInfo] = []
        self.levels = ["easy"]
        self._chosen: dict[str, int] = {}
        self._picker = Picker(self._shown, lambda _: self._change(1))
        self.shell.ask(ListGames(), Games, self._show)

    def fields(self) -> list[Field]:
        return [self.game_field()]

    def begin(self, chosen: dict[str, Any]) -> Screen:
        """The screen that takes over."""
        raise NotImplementedError

    def game_field(self) -> Field:
        games = [(game.title, game.name) for game in self._games if game.solver or not self.needs_solver]
        return Field("game", "Game", games or [("Forty Thieves", Options().game)])

    def chosen(self) -> dict[str, Any]:
        return {field.name: self._value(field)[1] for field in self._shown()}

    def choices(self) -> list[Choice]:
        return [
            Choice("enter", "start", lambda: self.shell.replace(self, self.begin(self.chosen()))),
            Choice("right l space", "change", partial(self._change, 1), "← →"),
            Choice("left h", "", partial(self._change, -1)),
            Choice("down", "choose", lambda: self._picker.go_to(self._picker.index + 1), "↑ ↓"),
            *self._picker.choices(),
            self.back(),
        ]

    def draw(self, canvas: Canvas) -> None:
        fields, x = self._shown(), left_edge(canvas, 52)
        top = max((canvas.height - len(fields) - 12) // 2, 2)
        for y, field, here in self._picker.rows(canvas, top, x, 52, len(fields)):
            canvas.put(y, x + 2, field.label, ACCENT if here else PLAIN)
            value = self._value(field)[0]
            canvas.put(y, x + 23, f"‹ {value} ›" if here else f"  {value}", CHOSEN if here else PLAIN)
        if game := self._game():
            about = f"{game.columns} columns of {game.depth}. {' '.join(game.rules[1:3])} {game.rules[4]}"
            canvas.paragraphs(Area(top + len(fields) + 1, x + 2, canvas.height, 52), (about, FAINT))
        draw_frame(canvas, self, self.title, self.shell.server or "")

    def _game(self) -> GameInfo | None:
        name = self._value(self.game_field())[1]
        return next((game for game in self._games if game.name == name), None)

    def _shown(self) -> list[Field]:
        game = self._game()
        return [field for field in self.fields() if field is not DEAL or not game or game.solver]

    def _value(self, field: Field) -> tuple[str, object]:
        return field.values[self._chosen.get(field.name, 0) % len(field.values)]

    def _change(self, by: int) -> None:
        name = self._shown()[self._picker.index].name
        self._chosen[name] = self._chosen.get(name, 0) + by

    def _show(self, games: Games) -> None:
        self._games, self.levels = games.games, games.bot_levels or self.levels


class BotForm(Form):
    title = "Race a bot"
    needs_solver = True

    def fields(self) -> list[Field]:
        bot = Field("bots", "Bot", [(level, (level,)) for level in self.levels])
        return [bot, self.game_field(), LIMIT, DEAL, _BEST_OF]

    def begin(self, chosen: dict[str, Any]) -> Screen:
        return after(self.shell, OpenRace(Options(**chosen), self.shell.random_key()))


class FriendForm(Form):
    title = "Race a friend"

    def fields(self) -> list[Field]:
        reach = [_PUBLIC] if self.shell.server else [_ANYWHERE]
        return [self.game_field(), *reach, _PLAYERS, LIMIT, DEAL, _BEST_OF, _TAKE_BACK, _WASTE, _WATCH]

    def begin(self, chosen: dict[str, Any]) -> Screen:
        reach = chosen.pop("reach", "")
        return _opening(self.shell, reach, OpenRace(Options(**chosen), self.shell.random_key()))


class ChallengeForm(Form):
    title = "Challenge"

    def fields(self) -> list[Field]:
        reach = [] if self.shell.server else [_LAN]
        return [self.game_field(), *reach, _CHALLENGED, _WITHIN, LIMIT, DEAL, _TAKE_BACK, _WASTE]

    def begin(self, chosen: dict[str, Any]) -> Screen:
        reach, within = chosen.pop("reach", ""), chosen.pop("within")
        request = OpenChallenge(Options(**chosen), within, self.shell.random_key())
        return _opening(self.shell, reach, request)


class DailyForm(Form):
    title = "Daily race"
    needs_solver = True

    def begin(self, chosen: dict[str, Any]) -> Screen:
        return after(self.shell, Daily(**chosen, utc_offset=my_utc_offset()))


class QuickForm(Form):
    title = "Quick match"

    def begin(self, chosen: dict[str, Any]) -> Screen:
        return after(self.shell, Queue(**chosen))


class PracticeForm(Form):
    title = "Practice"

    def fields(self) -> list[Field]:
        return [self.game_field(), DEAL, _TAKE_BACK, _WASTE]

    def choices(self) -> list[Choice]:
        first, *rest = super().choices()
        return [first, Choice("n #", "numbered deal", self._ask_number), *rest]

    def begin(self, chosen: dict[str, Any]) -> Screen:
        return practice(self.shell, Options(players=1, **chosen), resume="deal" in chosen)

    def _ask_number(self) -> None:
        def answered(text: str) -> None:
            self.shell.replace(self, self.begin(self.chosen() | {"deal": str(parse_deal_number(text))}))

        self.shell.push(Question(self.shell, "Practice", "Which deal? The numbers are PySolFC's.", answered))


def _opening(shell: Shell, reach: str, request: Request) -> Screen:
    def share_and_ask(then: Callable[[Reply], object], failed: Failed) -> None:
        shell.share(reach == "internet", partial(shell.ask, request, Reply, then, failed), failed)

    return entering(shell, share_and_ask) if reach else after(shell, request)
