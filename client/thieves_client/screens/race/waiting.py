"""Before the cards: the queue, the waiting room, the countdown, and a race that is paused or called off."""

from functools import partial

from thieves_protocol.messages.race import Cancel, Ready, Result, Start
from thieves_protocol.times import DAY, SECOND, clock_face

from ..base import Choice
from ..canvas import ACCENT, BOLD, FAINT, GOOD, PLAIN, WARNING, Area, Canvas, Span, wrap
from ..prompts import Confirm
from ..widgets import draw_big, draw_frame, draw_heading, draw_invite, left_edge, offer_to_clipboard
from ..words import counted, match_score, ordinal, race_terms, status_word, titled
from .stage import Stage


class Queueing(Stage):
    def choices(self) -> list[Choice]:
        return [Choice("q Q esc", "leave the queue", self.host.leave)]

    def draw(self, canvas: Canvas) -> None:
        queued, y = self.shell.state.queued, canvas.height // 2 - 6
        if queued:
            canvas.centre(y, "Looking for a rival", ACCENT)
            draw_big(canvas, y + 2, clock_face(min(self.shell.now() - queued.since, DAY - 1)), FAINT)
            canvas.centre(y + 8, f"You have waited {clock_face(self.shell.now() - queued.since)}")
            canvas.centre(y + 9, f"{counted(queued.waiting, 'player')} in the queue, you included", FAINT)
            canvas.centre(y + 10, "The longer you wait, the wider the range of ratings.", FAINT)
            canvas.centre(y + 11, "You stay in the queue until a rival comes, or you leave it.", FAINT)
            if self.shell.server is None:
                canvas.centre(y + 13, "This is your own server. To meet others, use --server.", WARNING)
        draw_frame(canvas, self, "Quick match", titled(queued.game) if queued else "")


class WaitingRoom(Stage):
    def open(self) -> None:
        """Nobody needs to tell a bot that they are ready. Between games there is a result to read first."""
        if self.race.you is not None and self._only_bots() and self.race.game_number == 1:
            self.shell.send(Ready())
        self.tick()

    def tick(self) -> None:
        # While a seat is empty, the mouse is for selecting the invite.
        self.captures_mouse = len(self.racers) >= self._seats()

    def choices(self) -> list[Choice]:
        race, me, send = self.race, self.shell.state.me, self.shell.send
        choices = []
        if me and not race.event:
            ready = me.status == "ready"
            choices.append(Choice("enter r space", "" if ready else "ready", partial(self._set_ready, True)))
            choices.append(Choice("n", "not ready" if ready else "", partial(self._set_ready, False)))
        if race.opener and 1 < len(self.racers) < self._seats():
            choices.append(Choice("s", "start without the rest", partial(send, Start())))
        if self._invites():
            choices.append(Choice("c", "copy invite", self._copy))
        return [*choices, *self.talk_choices(), self.help_choice(), Choice("q Q", "leave", self._ask_leave)]

    def draw(self, canvas: Canvas) -> None:
        x, y = left_edge(canvas, 78), max((canvas.height - 24) // 3, 0) + 2
        for caption, command in self._invites():
            y += draw_invite(canvas, y, x, caption, command)
        y += bool(self._invites())
        if self.host.last_game:
            _draw_last_game(canvas, y, self.host.last_game)
            y += 3
        bottom = canvas.height - 3
        draw_heading(canvas, y, x, 36, f"Players {len(self.racers)} of {self._seats()}")
        self._draw_seats(canvas, Area(y + 1, x, bottom - y, 36))
        draw_heading(canvas, y, x + 39, 39, "This race")
        for term in race_terms(self.race):
            for line in wrap(term, 39):
                y += 1
                canvas.put(y, x + 39, line)
        self.host.chat.draw(canvas, Area(y + 2, x + 39, min(bottom - y - 1, 12), 39))
        self.frame(canvas, self._status())

    def _only_bots(self) -> bool:
        return len(self.race.options.bots) == self.race.options.players - 1 > 0

    def _seats(self) -> int:
        progress = self.shell.state.progress
        return progress.seats if progress else self.race.options.players

    def _invites(self) -> list[tuple[str, str]]:
        race, invite = self.race, self.shell.invite
        if race.rated or race.event or not race.join or race.game_number > 1 or self._only_bots():
            return []
        where = " (in another terminal on this machine, with their own --name)"
        local = invite(race.join).startswith(("127.", "localhost/"))
        return [
            (f"To race{where if local else ''}:", f"thieves join {invite(race.join)}"),
            ("To watch:", f"thieves watch {invite(race.watch)}"),
        ]

    def _draw_seats(self, canvas: Canvas, area: Area) -> None:
        racers = sorted(self.racers, key=lambda racer: racer.seat)
        rows = min(max(self._seats(), len(racers)), area.height)
        if len(racers) > rows:
            racers.sort(key=lambda racer: (racer.seat != self.race.you, racer.status == "ready"))
            rows -= 1
            canvas.put(area.y + rows, area.x + 2, f"and {len(racers) - rows} more", FAINT)
        for y, racer in enumerate(racers[:rows], area.y):
            mine = racer.seat == self.race.you
            rating = "" if racer.rating is None else f" {racer.rating}"
            canvas.put(y, area.x, "▸" if mine else "", ACCENT)
            end = canvas.put(
                y, area.x + 2, racer.name, ACCENT if mine else PLAIN, area.width - 12 - len(rating)
            )
            canvas.put(y, end, rating, FAINT)
            standing = status_word(racer)
            canvas.right(y, area.x + area.width, standing, GOOD if standing == "ready" else FAINT)
        for y in range(area.y + len(racers), area.y + rows):
            canvas.put(y, area.x + 2, "empty seat", FAINT)

    def _status(self) -> Span:
        me, missing = self.shell.state.me, self._seats() - len(self.racers)
        if self.race.note:
            return f"Waiting: {self.race.note}…", WARNING
        if self.race.game_number > 1 and not self.race.event:
            return "The next game starts in a few seconds, or when both are ready.", ACCENT
        if me and me.status == "waiting" and not self.race.event:
            return "Press Enter when you are ready.", ACCENT
        if missing > 0:
            return f"Waiting for {counted(missing, 'more player')}.", PLAIN
        return "Waiting for everyone to be ready.", PLAIN

    def _set_ready(self, ready: bool) -> None:
        me = self.shell.state.me
        if me and (me.status == "ready") == ready:
            self.shell.tell("You are ready already." if ready else "You had not said that you were ready.")
        # It is sent all the same, since an earlier change of mind may still be on its way.
        self.shell.send(Ready(ready))

    def _copy(self) -> None:
        offer_to_clipboard(self.shell, self._invites()[0][1])

    def _ask_leave(self) -> None:
        if self.race.you is None or self.race.event:
            self.host.leave()
            return
        answers = [Choice("y Y", "leave", self.host.leave)]
        if self.race.opener:
            answers.append(Choice("C", "cancel the race for all", partial(self.shell.send, Cancel())))
        self.shell.push(Confirm(self, "Give up your seat?", answers))


class Standby(Stage):
    """No board may be shown: a countdown, a pause, or a race that is cancelled."""

    tick_seconds = 0.1

    def choices(self) -> list[Choice]:
        if self.race.phase == "cancelled" or self.race.you is None:
            return [Choice("q Q esc enter", "leave", self.host.leave)]
        return [*self.talk_choices(), self.help_choice(), Choice("q Q", "leave", self._ask_leave)]

    def draw(self, canvas: Canvas) -> None:
        race, y = self.race, canvas.height // 2 - 6
        if race.phase == "cancelled":
            canvas.centre(y + 4, "The race was cancelled", WARNING)
            canvas.centre(y + 6, race.note)
        elif race.phase == "paused":
            canvas.centre(y + 4, "Paused", WARNING)
            canvas.centre(y + 6, "The clock has stopped. The boards are hidden until the organiser resumes.")
        else:
            seconds = -((self.shell.now() - race.starts_at) // SECOND)
            canvas.centre(y, f"The race starts in {seconds}" if seconds > 0 else "Dealing…", BOLD)
            draw_big(canvas, y + 2, str(max(seconds, 0)), ACCENT)
            names = [racer.name for racer in self.racers]
            canvas.centre(y + 8, "  against  ".join(names) if len(names) == 2 else ", ".join(names))
            canvas.centre(y + 9, " · ".join(race_terms(race)[:2]), FAINT)
            if self.host.last_game:
                _draw_last_game(canvas, y - 4, self.host.last_game)
        self.frame(canvas, self.host.chat.fresh_line() or ("", PLAIN))

    def _ask_leave(self) -> None:
        leave = Choice("l", "leave, clock running", self.host.leave)
        self.shell.push(Confirm(self, "Leave for now? Your seat is kept.", [leave]))


def _draw_last_game(canvas: Canvas, y: int, result: Result) -> None:
    cards = ", ".join(
        f"{ordinal(place.place)} {place.name} with {place.home} home" for place in result.places
    )
    canvas.centre(y, f"Last game: {cards}", ACCENT)
    canvas.centre(y + 1, f"Games so far: {match_score(result)}")
