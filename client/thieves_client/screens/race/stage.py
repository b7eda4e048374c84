"""What the stages of a race share: the queue, the waiting room, the game, watching and the result."""

from typing import TYPE_CHECKING, NamedTuple

from thieves_protocol.messages.race import Chart, Racer, RaceView, Result
from thieves_protocol.text import counted
from thieves_protocol.times import MINUTE, SECOND, clock_face

from ...config.keys import spell_key
from ..base import Choice, Screen
from ..canvas import ACCENT, BAD, BOLD, FAINT, GOOD, PLAIN, WARNING, Canvas, Span
from ..help import Help, KeyHelp
from ..widgets import draw_frame
from ..words import as_sentence, is_practice

if TYPE_CHECKING:
    from .screen import RaceScreen

_LINK_TROUBLE = {
    "stalled": "The server is not answering. Your moves so far are safe.",
    "down": "The link dropped: reconnecting. Your seat and your moves are kept.",
}


class Played(NamedTuple):
    """A game that is over."""

    race: RaceView
    result: Result
    chart: Chart


class Stage(Screen):
    def __init__(self, host: "RaceScreen") -> None:
        super().__init__(host.shell)
        self.host = host

    @property
    def race(self) -> RaceView:
        assert self.shell.state.race
        return self.shell.state.race

    @property
    def racers(self) -> list[Racer]:
        """By table, and then best first."""
        progress = self.shell.state.progress
        return progress.players if progress else []

    def audience(self) -> str:
        progress = self.shell.state.progress
        return f"{progress.watchers} watching" if progress and progress.watchers else ""

    def comment(self) -> str:
        """Where the race stands, once I only watch it."""
        commentary = self.shell.state.commentary
        return commentary.text if commentary else ""

    def may_cancel(self) -> bool:
        """Only the opener may, and only until the race has a score."""
        scored = any(it.home or it.status in ("won", "done", "forfeit") for it in self.racers)
        return self.race.opener and not scored

    def talk_choices(self) -> list[Choice]:
        keys = self.shell.settings.keys
        return [
            Choice(keys.of("chat"), "chat", self.host.chat.start),
            Choice(keys.of("mute"), "", self.host.chat.toggle_mute),
        ]

    def help_choice(self) -> Choice:
        return Choice(f"{self.shell.settings.keys.of('help')} f1", "help", self._help)

    def key_help(self) -> KeyHelp | None:
        """What the help lists. None is the keys for playing, which suit whoever has a game ahead."""
        if self.race.you is not None and not self.shell.state.result:
            return None
        return [(it.shown or spell_key(it.keys.split()[0]), it.label) for it in self.choices() if it.label]

    def _help(self) -> None:
        self.shell.push(Help(self.shell, self.race.game, self.clock, self.key_help()))
        if self.race.watch and self.race.phase == "racing" and not is_practice(self.race):
            # A tunnel's links change, so a friend may need theirs again.
            link = self.shell.link(self.race.join) if self.race.join and self.shell.server is None else ""
            back = f"To come back: {link}  " if link.startswith("https:") else ""
            self.shell.tell(f"{back}To watch: thieves watch {self.shell.invite(self.race.watch)}", FAINT)

    def waiting_words(self) -> str:
        race = self.race
        left = counted(max(-((self.shell.now() - race.ready_by) // SECOND), 0), "second")
        return race.waiting.text.replace("{left}", left) if race.ready_by else race.waiting.text

    def clock(self) -> Span | None:
        race = self.shell.state.race
        if race is None or race.phase in ("waiting", "countdown", "cancelled"):
            return None
        played = elapsed(race, self.shell.now())
        if race.phase == "over" or not race.ends_at:
            return clock_face(played), PLAIN
        left = race.ends_at - race.starts_at - played
        face = f"{clock_face(left + SECOND - 1)} left"
        return (f" {face} ", BAD._replace(reverse=True)) if left <= MINUTE else (face, BOLD)

    def frame(self, canvas: Canvas, status: Span = ("", PLAIN)) -> None:
        """`draw_frame`, with any trouble with the link in place of `status`."""
        state, race = self.shell.state, self.race
        if state.link == "waiting":
            status = (state.link_reason.capitalize(), BAD)
        elif state.link == "down" and ".trycloudflare." in state.link_reason:
            status = "No link. If this lasts, ask your friend for a new one: your seat is kept.", WARNING
        elif state.link in _LINK_TROUBLE:
            status = _LINK_TROUBLE[state.link], WARNING
        elif (
            race.phase == "racing" and race.note and status[1] not in (ACCENT, WARNING) and not race.can_hurry
        ):
            status = as_sentence(race.note), GOOD
        draw_frame(canvas, self, race.game.title, race.detail, self.clock(), status)


def elapsed(race: RaceView, now: int) -> int:
    """The race's own clock."""
    if race.phase != "racing":
        return race.elapsed
    return max(min(now, race.ends_at or now) - race.starts_at, 0)
