"""An event's screen for players and watchers. For an organiser it is the console too."""

from functools import partial

from thieves_protocol.messages import evenings
from thieves_protocol.messages import events as m
from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.race import RaceView, Sentence
from thieves_protocol.messages.tables import GetWallCode, Table, WallCode
from thieves_protocol.messages.windows import WindowView
from thieves_protocol.times import spell_time

from ..base import Choice
from ..canvas import ACCENT, FAINT, GOOD, PLAIN, WARNING, Area, Canvas, Span
from ..invites import Invites, draw_offer, draw_qr_if_room, is_local_only
from ..prompts import ChatLine, Confirm
from ..race.screen import RaceScreen
from ..season import SeasonScreen
from ..widgets import draw_frame, draw_tabs, left_edge
from ..windows import words as window_words
from ..windows.screen import WindowScreen
from ..words import as_sentence, return_options, spoken, time_of_day
from . import words
from .console import Console
from .details import ScoreCard
from .pages import CHAT, EventPages

_WIDEST = 120
_RESULT_SECONDS = 6
_CHAT_LINES = 2
_ROWS_FOR_THE_PAGE = 10
_KEYS = {
    "check-in": " Press E to play.",
    "come-back": " Press E to come back.",
    "next-event": " Press g for the next.",
}


class EventScreen(EventPages):
    """Each deal's race opens over it, and gives way again once its result has been seen."""

    def open(self) -> None:
        super().open()
        self._console = Console(self)
        self._opened = ""  # the latest race to have been shown
        self._covered = self._at_window = False
        # Whether I have chosen a page over the boards of deals that I do not play in.
        self._keeps_page = False
        self._note_how_to_return()
        self._show_new_race()
        if (window := self.open_window) and window.turn in ("waiting", "playing") and self.view.playing:
            self._opened = window.window
            self._show_window()

    def uncover(self) -> None:
        race = self._race()
        self._keeps_page |= self._covered and race is not None and race.phase not in ("over", "cancelled")
        self._covered = self._at_window = False

    def turn_to(self, page: str) -> None:
        self._keeps_page = True
        super().turn_to(page)

    def hear(self, reply: Reply) -> None:
        super().hear(reply)
        if isinstance(reply, m.EventView):
            self._note_how_to_return()
        elif isinstance(reply, RaceView):
            self._show_new_race()
        elif isinstance(reply, WindowView) and reply.turn == "waiting" and reply.window != self._opened:
            # It does not open by itself, since a key meant for this screen would then spend the attempt.
            self._opened = reply.window
            self.shell.ring()

    def choices(self) -> list[Choice]:
        view, shell, race = self.view, self.shell, self._race()
        choices = self._console.choices() if view.organiser else []
        if view.window:
            if window := shell.state.window:
                label = {"waiting": "play", "playing": "my game"}.get(window.turn or "", "latest deal")
                choices.append(Choice("r", label, self._show_window))
        elif race and race.you is not None:
            choices.append(Choice("r", "result" if race.phase == "over" else "my game", self._show_race))
        elif view.phase == "playing":
            choices.append(Choice("w", "watch", self._watch))
        if view.attendance == "in" and view.phase != "over":
            choices.append(Choice("W", "" if view.organiser else "withdraw", self._ask_withdraw))
        elif view.may_enter and not view.organiser:
            choices.append(Choice("E", "check in", partial(shell.send, evenings.EnterEvent(view.event))))
        elif view.attendance in ("withdrawn", "expected") and view.phase != "over":
            choices.append(Choice("E", "come back", partial(shell.send, m.Withdraw(view.event, False))))
        if view.phase != "playing" and (view.organiser or view.you is not None):
            choices.append(Choice("t", "chat", lambda: shell.push(ChatLine(self, event=True))))
        if view.next_event and view.phase == "over":
            choices.append(Choice("g", "next event", self._go_to_next))
        if view.season:
            label = "season" if view.phase == "over" else ""
            choices.append(Choice("T", label, lambda: shell.push(SeasonScreen(shell, view.season))))
        if view.watch:
            choices.append(Choice("V", "wall", self._offer_displays))
        return [*choices, *self.page_choices(), Choice("q Q", "leave", self._ask_leave)]

    def draw(self, canvas: Canvas) -> None:
        view, shell, width = self.view, self.shell, min(canvas.width - 2, _WIDEST)
        x = left_edge(canvas, width)
        if self.chat_width != width - 2:
            self.chat_width = width - 2
            self.show_table()
        text, style = spoken(view.headline)
        ends = "" if view.note else words.finishing_time(view, shell.now(), shell.date())
        clock = words.clock(view, shell.now(), shell.date())
        if window := self.open_window:
            text, ends = words.round_in_window(view, window), ""
            clock = window_words.clock(window, shell.date())
        elif view.window:
            ends = f"each round is open for {spell_time(view.window)}" * (view.phase != "over")
        canvas.put(2, x, text, style, canvas.right(2, x + width, ends, FAINT) - x - 1)
        canvas.put(3, x, *words.subheading(view), width)
        y = 4 + bool(words.subheading(view)[0])
        y += self._draw_invite(canvas, Area(y, x, canvas.height - 10, width))
        draw_tabs(canvas, y, x, self.pages(), self.page, self.turn_to)
        said = [] if self.page == CHAT or view.phase == "playing" else self.chat[-_CHAT_LINES:]
        me = next((row.name for row in self.standings.rows if row.entrant == view.you), "")
        self.table.draw(canvas, Area(y + 1, x, canvas.height - y - 4 - len(said), width), me)
        for line, it in enumerate(said, canvas.height - 3 - len(said)):
            canvas.spans(line, x, (f"{it.name}: ", ACCENT), (it.text, PLAIN), width=width)
        for last in view.log[-1:]:
            news = (f"{time_of_day(last.date)} ", FAINT), (f"{last.by} {last.text}", PLAIN)
            canvas.spans(canvas.height - 3, x, *news, width=width)
        draw_frame(canvas, self, view.name, view.detail, clock, self._advice())

    def _draw_invite(self, canvas: Canvas, area: Area) -> int:
        """Returns the rows taken."""
        # Members need no invite to their own evening.
        inviting = self.view.organiser and self.view.phase == "check-in" and not self.view.members
        self.captures_mouse = not inviting
        if not inviting:
            return 0
        players = words.event_offers(self.view, self.shell)[0]
        if is_local_only(self.shell, self.view.join):
            caption = "This works on this machine only. L lets in your network, and I friends anywhere."
            players = players._replace(caption=caption)
        rows = draw_offer(canvas, area.y, area.x, players) + 1
        return rows + draw_qr_if_room(canvas, area.y + rows, canvas.height - _ROWS_FOR_THE_PAGE, players.link)

    def _advice(self) -> Span:
        view = self.view
        if view.note and view.organiser:
            return "Press n to start a round, e to enter someone, or F to finish the event.", WARNING
        if view.organiser and view.phase == "over" and view.round:
            return f"To save the results: thieves event export {view.event} --csv{self._where()}", PLAIN
        window = self.open_window
        if window and window.turn == "waiting":
            return "Your deal is open. Press r when you want to play it.", GOOD
        if window and window.turn == "playing":
            return "Your clock is running. Press r for your game.", WARNING
        if window and window.note:
            return as_sentence(window.note), WARNING
        if view.correction:
            return f"{view.correction}.", WARNING
        advice = view.advice or Sentence()
        text, style = spoken(advice)
        return text + _KEYS.get(advice.code, ""), style

    def wanted_table(self) -> str:
        return "" if self._covered else self.pages()[1] if self._at_window else super().wanted_table()

    def open_card(self, name: str, card: Table) -> None:
        correct = partial(self._console.correct, name) if self.view.organiser else None
        if not self._covered:
            self.shell.push(ScoreCard(self.shell, self.view.name, "tie-breaks", card, correct))

    def _race(self) -> RaceView | None:
        """The latest deal's, if I am at it."""
        race = self.shell.state.race
        return race if race and race.race == self.view.race else None

    def _show_new_race(self) -> None:
        race = self._race()
        if race and race.race != self._opened and race.phase not in ("over", "cancelled"):
            self._opened = race.race
            if race.you is not None:
                self.shell.ring()
            if race.you is not None or not self._keeps_page:
                self._show_race()

    def _show_race(self) -> None:
        if not self._covered:
            self.shell.surface(self)
            self._covered = True
            self.name_table()
            self.shell.push(_Round(self.shell))

    def _show_window(self) -> None:
        self._at_window = True
        self.name_table()
        self.shell.push(WindowScreen(self.shell))

    def _offer_displays(self) -> None:
        def show(way: WallCode) -> None:
            self.shell.push(Invites(self.shell, words.display_offers(self.view, way, self.shell)))

        if self.view.organiser:
            self.shell.ask(GetWallCode(self.view.event), WallCode, show)
        else:
            show(WallCode(self.view.watch))

    def _go_to_next(self) -> None:
        request = m.FollowEvent(self.view.next_event)
        self.shell.ask(request, Reply, lambda _: self.shell.replace(self, EventScreen(self.shell)))

    def _watch(self) -> None:
        self._keeps_page = False
        if self._race():
            self._show_race()
        else:
            self.shell.send(m.FollowEvent(code=self.view.watch, seat=self.view.playing, boards=True))

    def _ask_withdraw(self) -> None:
        withdraw = Choice("y Y", "withdraw", partial(self.shell.send, m.Withdraw(self.view.event)))
        self.shell.push(Confirm(self, "Withdraw from the event? A game in play is forfeited.", [withdraw]))

    def _ask_leave(self) -> None:
        view = self.view
        if view.phase == "over" or view.window or not (view.playing and view.attendance == "in"):
            self.leave()
            return

        def withdraw() -> None:
            self.shell.ask(m.Withdraw(view.event), Reply, lambda _: self.leave())

        answers = [Choice("l", "leave, and stay entered", self.leave), Choice("W", "withdraw", withdraw)]
        self.shell.push(Confirm(self, "While you are entered you are paired, here or not.", answers))

    def _where(self) -> str:
        return return_options(self.shell.server, self.shell.settings.name)

    def _note_how_to_return(self) -> None:
        view, lines = self.view, []
        if view.organiser and view.phase == "over" and view.round:
            lines = [f"To save the results: thieves event export {view.event} --csv{self._where()}"]
        elif view.organiser and view.phase != "over":
            lines = [f"The event goes on. To return: thieves event console {view.event}{self._where()}"]
        elif view.playing and view.phase != "over":
            by_id = f"run thieves join {view.event}{self._where()}"
            way_back = by_id if view.members or view.every else "join with the same invite."
            lines = [f"Your place is kept. To return, {way_back}"]
        self.shell.exit_lines[:] = lines


class _Round(RaceScreen):
    """A race that makes way for the standings, once it is over and has been left alone for a moment."""

    _quiet_since = 0.0

    def press(self, key: str) -> None:
        self._quiet_since = self.shell.seconds()
        super().press(key)

    def uncover(self) -> None:
        super().uncover()
        self._quiet_since = self.shell.seconds()

    def tick(self) -> None:
        super().tick()
        race, now = self.shell.state.race, self.shell.seconds()
        if not (race and race.phase in ("over", "cancelled")) or self.chat.line or not self._quiet_since:
            self._quiet_since = now
        elif now - self._quiet_since > _RESULT_SECONDS:
            self.close()
