"""Lists of races under way: public ones to watch, and mine to resume."""

from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.lobby import Listing, Lists, Races
from thieves_protocol.messages.race import Resume, Watch
from thieves_protocol.times import clock_face

from .base import Choice, Screen, Shell
from .canvas import ACCENT, FAINT, PLAIN, Canvas
from .events.screen import race_or_event
from .loading import after
from .widgets import Picker, draw_frame, draw_waiting, left_edge


class RaceList(Screen):
    def __init__(self, shell: Shell, mine: bool = False) -> None:
        super().__init__(shell)
        self._mine, self._more = mine, False
        self._races: list[Listing] | None = None
        self._picker = Picker(lambda: self._races or [], self._enter)
        self.lists = ("mine" if mine else "live",)

    def hear(self, reply: Reply) -> None:
        if isinstance(reply, Lists) and (races := reply.mine if self._mine else reply.live):
            self._show(races)

    def choices(self) -> list[Choice]:
        return [*self._picker.choices("resume" if self._mine else "watch"), self.back()]

    def draw(self, canvas: Canvas) -> None:
        width = min(canvas.width - 2, 120)
        x, races = left_edge(canvas, width), self._races or []
        if races:
            canvas.put(2, x + 2, f"{'Game':<24}Players and cards home", FAINT)
            canvas.right(2, x + width, "watching       clock", FAINT)
        elif self._races is None:
            draw_waiting(canvas)
        else:
            canvas.centre(
                canvas.height // 2 - 2,
                "Nothing to resume." if self._mine else "No public race is on just now.",
            )
            if not self._mine:
                canvas.centre(canvas.height // 2, "This list keeps itself up to date.", FAINT)
                canvas.centre(canvas.height // 2 + 1, "For a private race: thieves watch INVITE", FAINT)
        for y, race, here in self._picker.rows(canvas, 3, x, width, canvas.height - 6):
            canvas.put(y, x + 2, race.title or race.game, ACCENT if here else PLAIN, 23)
            canvas.put(y, x + 26, players_of(race), PLAIN, width - 44)
            canvas.right(y, x + width - 12, str(race.watchers or ""), FAINT)
            running = race.phase == "racing" and race.ends_at
            clock = clock_face(race.ends_at - self.shell.now()) if running else race.phase
            canvas.right(y, x + width, "" if race.practice else clock, FAINT)
        if self._more:
            canvas.centre(
                canvas.height - 3, f"Only the first {len(races)} are listed: there are more.", FAINT
            )
        draw_frame(canvas, self, "Resume" if self._mine else "Live races", self.shell.server or "")

    def _show(self, races: Races) -> None:
        # The cursor stays on its race while others come and go.
        chosen = self._races[self._picker.index].race if self._races else ""
        self._races, self._more = races.races, races.more
        self._picker.go_to(
            next((n for n, it in enumerate(races.races) if it.race == chosen), self._picker.index)
        )

    def _enter(self, listing: Listing) -> None:
        request = Resume(listing.race) if self._mine else Watch(race=listing.race)
        self.shell.push(after(self.shell, request, race_or_event))


def players_of(race: Listing) -> str:
    if race.practice:
        home = race.players[0].home if race.players else 0
        return f"practice{f', deal {race.number}' if race.number else ''}, {home} home"
    more = f" +{race.seats - len(race.players)}" if race.seats > len(race.players) else ""
    return " · ".join(f"{racer.name} {racer.home}" for racer in race.players) + more
