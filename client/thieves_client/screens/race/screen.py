"""The screen for whatever race or queue the client follows."""

from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.race import Chat, Leave, Progress, RaceView, Result

from ..base import Screen
from ..canvas import Canvas
from ..words import is_practice, return_options
from .chat import ChatBox
from .playing import Playing
from .queue import Queueing
from .result import BetweenGames, Results
from .stage import Played, Stage
from .waiting import Standby, WaitingRoom
from .watching import Watching

# The invite to a race on someone else's server in which I still have a seat.
SEAT_ELSEWHERE = "seat"


class RaceScreen(Screen):
    """Push it once the client is seated, queued or watching. It goes on to rematches and later games.

    In an event's race or an attempt at a window, leaving only closes this screen: the client stays there.
    """

    def open(self) -> None:
        self.chat = ChatBox(self)
        self.shows_boards = False  # in place of the result
        self.last_game: Played | None = None  # of a match that goes on
        self._race = self._race_id()
        self._stage: Stage | None = None
        self._leaving = False
        self._note_how_to_return()
        self._follow()

    def uncover(self) -> None:
        self.chat.line = None

    def leave(self) -> None:
        race = self.shell.state.race
        if race and (race.event or race.window):
            self.close()
        elif self._leaving or self.shell.state.link != "ok":
            self.shell.send(Leave())
            self.close()
        else:
            self._leaving = True
            if race and race.phase == "waiting":
                self._forget_how_to_return()
            super().leave()

    def hear(self, reply: Reply) -> None:
        state = self.shell.state
        if self._race_id() != self._race:
            if not (state.race or state.queued):
                self.close()
                return
            if state.race is None:
                self.shell.surface(self)
            elif not self._race and state.race.rated:
                self.shell.ring()
            self._race, self._stage = self._race_id(), None
            self.shell.tell("")
            self.shows_boards = False
        if isinstance(reply, Result) and state.race:
            self.last_game = Played(state.race, reply, state.chart) if reply.more else None
        elif isinstance(reply, Chat):
            self.chat.heard()
        if isinstance(reply, RaceView | Progress) and not self._leaving:
            self._note_how_to_return()
        self._follow().hear(reply)

    def tick(self) -> None:
        self._follow().tick()

    def press(self, key: str) -> None:
        self._follow().press(key)

    def paste(self, text: str) -> None:
        self._follow().paste(text)

    def draw(self, canvas: Canvas) -> None:
        self._follow().draw(canvas)

    def _race_id(self) -> str:
        return self.shell.state.race.race if self.shell.state.race else ""

    def _follow(self) -> Stage:
        kind = self._kind()
        if self._stage is None or type(self._stage) is not kind:
            if self._stage:
                self.shell.tell("")
            self._stage = kind(self)
            self._stage.open()
            # Help, a question or a replay belongs to the stage that is over, and must not hide this one.
            # A line of chat stays, so that the rest of it is not taken for moves.
            self.shell.surface(self.chat.line or self)
        self.captures_mouse, self.tick_seconds = self._stage.captures_mouse, self._stage.tick_seconds
        return self._stage

    def _kind(self) -> type[Stage]:
        state = self.shell.state
        race = state.race
        if race is None:
            return Queueing
        if race.phase == "waiting" and not race.window:
            return BetweenGames if self.last_game and race.game_number > 1 else WaitingRoom
        if race.phase == "paused" and race.you is None and state.boards:
            return Watching
        if race.phase in ("waiting", "countdown", "paused", "cancelled"):
            return Standby
        # An attempt's own result says little: its window has the table.
        if state.result and not self.shows_boards and not race.window:
            return Results
        if race.you is None or race.phase == "over" or (state.me and state.me.status != "racing"):
            return Watching if state.boards or race.you is None else Standby
        return Playing if state.board and state.board.columns else Standby

    def _note_how_to_return(self) -> None:
        race, me, shell = self.shell.state.race, self.shell.state.me, self.shell
        if race is None or race.you is None or race.event or race.window:
            return
        if race.phase in ("over", "cancelled") or (me and me.status not in ("waiting", "ready", "racing")):
            self._forget_how_to_return()
        elif shell.server and race.join:
            command = f"thieves join {shell.invite(race.join)}{return_options(None, shell.settings.name)}"
            shell.exit_lines[:] = [f"Your seat is kept. To return: {command}"]
            shell.remember(SEAT_ELSEWHERE, shell.invite(race.join))
        else:
            kept = "Your game is saved" if is_practice(race) else "Your seat is kept"
            command = f"thieves{return_options(shell.server, shell.settings.name)}"
            shell.exit_lines[:] = [f"{kept}. To return, run {command} and choose Resume."]

    def _forget_how_to_return(self) -> None:
        self.shell.exit_lines.clear()
        race = self.shell.state.race
        if race and race.join and self.shell.recall(SEAT_ELSEWHERE) == self.shell.invite(race.join):
            self.shell.remember(SEAT_ELSEWHERE, "")
