"""The screen for a challenge, a daily race or a league's round."""

from functools import partial

from thieves_protocol.messages import windows as m
from thieves_protocol.messages.base import Reply, Request
from thieves_protocol.messages.events import FollowEvent
from thieves_protocol.messages.lobby import GetReplay, Replay
from thieves_protocol.messages.race import RaceView, Watch
from thieves_protocol.messages.tables import Table

from ...model.windows import has_deal, may_begin, my_row
from ...model.zone import my_utc_offset
from ..base import Choice, Screen, Shell
from ..canvas import ACCENT, BAD, FAINT, GOOD, PLAIN, WARNING, Area, Canvas, Span, wrap
from ..invites import Invites, Offer, copy_choice, draw_offer, is_local_only, offer, qr_choice, share_choices
from ..loading import after
from ..prompts import Confirm
from ..race.chart import draw_chart
from ..race.practice import retry
from ..race.result import deal_words
from ..race.screen import RaceScreen
from ..replay.screen import replay_choices
from ..table import TableView
from ..widgets import draw_frame, left_edge
from ..words import capitalised, return_options, spoken
from . import words
from .calendar import CalendarScreen

_WIDTH = 78
_LEAST_CHART = 7


class WindowScreen(Screen):
    """Push it once the client follows a window. My attempt opens over it, and gives way when it ends.

    In a league, leaving only closes this screen: the client stays with the event.
    """

    def open(self) -> None:
        shell = self.shell
        assert shell.state.window
        self.view: m.WindowView = shell.state.window
        self._verified = shell.state.window_verified
        table = shell.state.latest(Table)
        self._table = TableView(self._watch, table if table and table.of == self.view.window else None)
        self._attempt: _Attempt | None = None
        self._event = shell.state.event
        self._note_how_to_return()
        self._show_my_game()

    def uncover(self) -> None:
        if self.shell.state.window is None:
            # A practice game has taken the client away. A challenge's watcher is refused, and misses nothing.
            self.shell.send(self._way_back(), lambda _: None)

    def hear(self, reply: Reply) -> None:
        # In a league this stays with its own round, so that no key meant for it begins the next.
        if isinstance(reply, m.WindowView) and (reply.window == self.view.window or not self.view.event):
            self.view, self._verified = reply, self.shell.state.window_verified
            self._note_how_to_return()
        elif isinstance(reply, Table) and reply.of == self.view.window:
            self._table.show(reply)
        elif isinstance(reply, RaceView) and (self._attempt is None or self._attempt.race != reply.race):
            self._show_my_game()

    def choices(self) -> list[Choice]:
        view, shell, choices = self.view, self.shell, []
        if view.turn == "waiting":
            choices.append(Choice("enter", "begin", self._begin))
        elif view.turn == "playing":
            choices.append(Choice("enter r", "back to my game", self._return_to_my_game))
        if view.may_decline:
            choices.append(Choice("x", "decline", self._ask_decline))
        elif view.opener and view.phase == "open" and (self._has_free_places() or not view.played):
            choices.append(Choice("x", "close" if view.played else "call off", self._ask_close))
        if view.rated and view.turn == "played":
            choices.append(Choice("n", "another", partial(shell.send, m.Duel(view.game.name))))
        if view.may_challenge_back:
            choices.append(Choice("r", "challenge back", partial(shell.send, m.ChallengeBack(view.window))))
        if view.day and view.phase != "open":
            choices.append(Choice("t", "today's race", self._open_day))
        if view.phase == "over":
            choices += replay_choices(shell, view.window, "", lessons=view.turn == "played")
            choices.append(Choice("p", "practise", self._practise))
        if view.share:
            choices.append(Choice("c", "copy to share", partial(shell.copy, view.share)))
        if view.day:
            choices.append(Choice("d", "calendar", self._open_calendar))
        if self._has_free_places():
            invites = self._invites()
            choices += [copy_choice(shell, invites[0]), qr_choice(shell, invites[0])]
            lan = share_choices(shell, view.join, self._note_how_to_return)[:1]
            choices += [it._replace(label="") for it in lan]
        if view.join:
            choices.append(Choice("i", "invites", lambda: shell.push(Invites(shell, self._invites()))))
        back = Choice(
            "q Q esc", "standings" if view.event else "leave", self.close if view.event else self.leave
        )
        return [*choices, *self._table.picker.choices("see a board" * view.scores), back]

    def draw(self, canvas: Canvas) -> None:
        view, shell = self.view, self.shell
        x, y = left_edge(canvas, _WIDTH), max((canvas.height - 32) // 3, 0) + 2
        canvas.centre(y, *spoken(view.headline))
        for text, style in [
            (view.par_words, PLAIN),
            (words.terms(view), FAINT),
            (spoken(view.attendance)[0], PLAIN),
            (capitalised(view.note), WARNING),
        ]:
            for line in wrap(text, canvas.width - 2) if text else ():
                canvas.centre(y := y + 1, line, style)
        y += 2
        # While there is something to pass on, the mouse is for selecting it.
        self.captures_mouse = not (self._has_free_places() or view.share)
        if self._has_free_places():
            y += draw_offer(canvas, y, x, self._invites()[0]) + 1
        for line in view.share.splitlines()[:4]:
            canvas.put(y, x + 2, line, GOOD._replace(bold=False))
            y += 1
        y += bool(view.share)
        self._draw_table(canvas, Area(y, x, canvas.height - y - 3, _WIDTH))
        draw_frame(canvas, self, view.title, "", words.clock(view, shell.date()), self._advice())

    def _draw_table(self, canvas: Canvas, area: Area) -> None:
        state, me = self.shell.state, my_row(self.view)
        self._table.draw(canvas, area, me.name if me else "")
        room = min(area.height - len(self._table.rows) - 2, 16)
        game, race, racers = self._attempt, state.race, state.progress.players if state.progress else []
        haunted = race is not None and race.phase == "over" and any(it.ghost for it in racers)
        if game and race and race.race == game.race and haunted and room >= _LEAST_CHART:
            chart = Area(area.y + len(self._table.rows) + 2, area.x + 1, room, area.width - 2)
            draw_chart(canvas, chart, state.chart, racers, race.elapsed)

    def _advice(self) -> Span:
        view = self.view
        if self._verified is False:
            return "The cards were NOT the deal that the server promised.", BAD
        if view.event and self.shell.state.window and not self._is_current():
            return "The next deal is open: press q.", ACCENT
        if view.phase == "over":
            return deal_words(view.number, self._verified), FAINT
        if may_begin(view):
            return "You have one attempt. Once you begin, your clock runs even if you leave.", ACCENT
        if view.opener and self.shell.server is None:
            return words.STAY_REACHABLE, WARNING
        if view.day and self.shell.server is None:
            return "This is your own server's daily race. To meet others, use --server.", WARNING
        if view.turn == "played":
            return "The replays wait until nobody can still play.", FAINT
        return "", PLAIN

    def _is_current(self) -> bool:
        window = self.shell.state.window
        return window is not None and window.window == self.view.window

    def _has_free_places(self) -> bool:
        return bool(self.view.join) and self.view.phase == "open" and self.view.entered < self.view.seats

    def _invites(self) -> list[Offer]:
        view, shell = self.view, self.shell
        where = " (on this machine only; L lets in the rest of your network)"
        return [
            offer(shell, f"To play{where * is_local_only(shell, view.join)}:", "join", view.join),
            offer(shell, "To see the result, once nobody can still play:", "watch", view.watch),
        ]

    def _begin(self) -> None:
        if has_deal(self.view):
            self.shell.send(m.Begin(self.view.window))
        else:
            self.shell.tell("A winnable deal is still being found: try again in a moment.")

    def _show_my_game(self) -> bool:
        race = self.shell.state.race
        mine = race and race.window == self.view.window and race.you is not None
        if not (race and mine) or race.phase in ("over", "cancelled"):
            return False
        self.shell.surface(self)
        self._attempt = _Attempt(self.shell, race.race)
        self.shell.push(self._attempt)
        return True

    def _return_to_my_game(self) -> None:
        if not self._show_my_game():
            self._attempt = None
            self._begin()

    def _watch(self, index: int) -> None:
        row = self._table.rows[index]
        if not self.view.scores:
            self.shell.tell("Others' boards are hidden until your own game has ended, or nobody can play.")
        elif not row.race:
            self.shell.tell(f"{row.about} has not played.")
        elif not self._is_current():
            self.shell.tell("This deal is over: v shows its games.")
        else:
            self.shell.ask(Watch(race=row.race), Reply, self._show_watched)

    def _show_watched(self, _: Reply) -> None:
        race = self.shell.state.race
        if race and race.window == self.view.window:
            self.shell.surface(self)
            self.shell.push(RaceScreen(self.shell))

    def _practise(self) -> None:
        def deal(replay: Replay) -> None:
            self.shell.push(after(self.shell, retry(replay.records[0], self.shell.random_key())))

        self.shell.ask(GetReplay(self.view.window), Replay, deal)

    def _way_back(self) -> Request:
        if event := self._event:
            return FollowEvent(event.event, event.watch, seat=event.playing)
        return m.FollowWindow(self.view.window, seat=not self.view.event)

    def _open_calendar(self) -> None:
        self.shell.push(CalendarScreen(self.shell, self.view.game, self.view.day, self._open_day))

    def _open_day(self, day: str = "") -> None:
        self.shell.send(m.Daily(self.view.game.name, day, my_utc_offset()))

    def _ask_decline(self) -> None:
        answers = [
            Choice(keys, label, partial(self.shell.send, m.Decline(self.view.window, block)))
            for keys, label, block in (("y Y", "decline", False), ("b", "decline, and block them", True))
        ]
        self.shell.push(Confirm(self, "Decline this challenge?", answers))

    def _ask_close(self) -> None:
        close = Choice("y Y", "close it", partial(self.shell.send, m.CloseChallenge(self.view.window)))
        self.shell.push(Confirm(self, "Close the challenge, so that nobody else can accept it?", [close]))

    def _note_how_to_return(self) -> None:
        view, shell = self.view, self.shell
        if view.event:
            return
        options = return_options(shell.server if view.day else None, shell.settings.name)
        lines = []
        if view.join and view.phase != "over":
            lines = [f"To return: thieves join {shell.invite(view.join)}{options}"]
            lines += [words.STAY_REACHABLE] * (view.opener and shell.server is None)
        elif view.rated and view.turn in ("waiting", "playing"):
            again = return_options(shell.server, shell.settings.name)
            lines = [
                f"This game is rated, and goes on without you. To return: thieves quick --own-clock{again}"
            ]
        elif view.day and view.turn == "playing":
            command = f"thieves daily --game {view.game.name} --day {view.day}{options}"
            lines = [f"Your clock is running. To return: {command}"]
        shell.exit_lines[:] = view.share.splitlines()[:4] + lines


class _Attempt(RaceScreen):
    """My own game. It makes way for the window's table as soon as it has ended."""

    def __init__(self, shell: Shell, race: str) -> None:
        super().__init__(shell)
        self.race = race

    def tick(self) -> None:
        race, window = self.shell.state.race, self.shell.state.window
        if race is None or race.phase == "over" or (window and window.turn == "played"):
            self.close()
        else:
            super().tick()
