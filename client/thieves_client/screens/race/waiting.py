"""Before the cards: the waiting room, the countdown, and a race that is paused or called off."""

from functools import partial

from thieves_protocol.messages.lobby import Queue
from thieves_protocol.messages.race import Cancel, FreeSeat, Racer, Ready, Start
from thieves_protocol.times import SECOND

from ..base import Choice
from ..canvas import ACCENT, BOLD, FAINT, GOOD, PLAIN, WARNING, Area, Canvas, Span
from ..invites import (
    Invites,
    Offer,
    copy_choice,
    draw_offer,
    draw_qr_if_room,
    offer,
    qr_choice,
    share_choices,
)
from ..prompts import ActionList, Confirm
from ..widgets import draw_big, draw_heading, left_edge
from ..words import status_word
from .panel import draw_scores, strip_rows
from .stage import Stage

_ROWS_UNDER_A_QR_CODE = 16
_ROWS_FOR_TWO_LONG = 26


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
        if race.opener:
            missing = len(self.racers) < self._seats() or any(racer.away for racer in self.racers)
            label = "start without the rest" if missing and len(self.racers) > 1 else ""
            choices.append(Choice("s", label, partial(send, Start())))
            if self._others():
                choices.append(Choice("f", "free a seat", self._ask_whose_seat))
        if invites := self._invites():
            choices += [copy_choice(self.shell, invites[0]), qr_choice(self.shell, invites[0])]
            choices.append(Choice("i", "", partial(self.shell.push, Invites(self.shell, invites))))
            choices += [it._replace(label="") for it in share_choices(self.shell, race.join)]
        return [*choices, *self.talk_choices(), self.help_choice(), Choice("q Q", "leave", self._ask_leave)]

    def draw(self, canvas: Canvas) -> None:
        x, y, invites = left_edge(canvas, 78), 2, self._invites()
        link = invites[0].link if invites and len(self.racers) < self._seats() else ""
        y += (
            draw_qr_if_room(canvas, y, canvas.height - _ROWS_UNDER_A_QR_CODE, link)
            or (canvas.height - 24) // 3
        )
        # A tunnel's invites are so long that two would leave a low window no room for the seats.
        for invite in (
            invites[:1] if len(link) > canvas.width and canvas.height - y < _ROWS_FOR_TWO_LONG else invites
        ):
            y += draw_offer(canvas, y, x, invite)
        y += bool(invites)
        bottom = canvas.height - 4
        draw_heading(canvas, y, x, 36, f"Players {len(self.racers)} of {self._seats()}")
        self._draw_seats(canvas, Area(y + 1, x, bottom - y, 36))
        draw_heading(canvas, y, x + 39, 39, "This race")
        y += canvas.paragraphs(
            Area(y + 1, x + 39, canvas.height, 39), *[(it, PLAIN) for it in self.race.terms]
        )
        self.host.chat.draw(canvas, Area(y + 2, x + 39, min(bottom - y - 1, 12), 39))
        self.frame(canvas, self._status())

    def _only_bots(self) -> bool:
        return len(self.race.options.bots) == self.race.options.players - 1 > 0

    def _seats(self) -> int:
        progress = self.shell.state.progress
        return progress.seats if progress else self.race.options.players

    def _others(self) -> list[Racer]:
        return [racer for racer in self.racers if racer.seat != self.race.you]

    def _invites(self) -> list[Offer]:
        race, shell = self.race, self.shell
        if race.rated or race.event or not race.join or race.game_number > 1 or self._only_bots():
            return []
        where = (
            " on this machine only (L lets in your network, and I friends anywhere)"
            if shell.server is None
            else " on this machine only"
        )
        local = shell.invite(race.join).startswith(("127.", "localhost/"))
        return [
            offer(shell, f"To race{where if local else ''}:", "join", race.join),
            offer(shell, "To watch:", "watch", race.watch),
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
        if self.race.waiting.code == "ready":
            advice, style = "Press Enter when you are ready.", ACCENT
        else:
            advice, style = self._way_out(), PLAIN
        return f"{self.waiting_words()} {advice}", WARNING if self.race.waiting.tone == "warning" else style

    def _way_out(self) -> str:
        """How the wait ends if the others never get ready."""
        race, others = self.race, self._others()
        if race.event or race.ready_by or race.you is None:
            return ""
        if not race.opener and any(it.away for it in others):
            return "An opener who is away for two minutes is replaced."
        if not race.opener:
            return "The opener can start with fewer."
        if all(it.status == "ready" for it in others):
            return "Press s to start without them." if others and len(self.racers) < self._seats() else ""
        if len(others) > 1:
            return "Press s to start without those who are away, or f to free a seat."
        return "Press f to free their seat."

    def _ask_whose_seat(self) -> None:
        actions = [
            Choice(
                str(number) if number < 10 else "",
                f"free the seat of {racer.name} ({status_word(racer)})",
                partial(self.shell.send, FreeSeat(racer.seat, racer.name)),
            )
            for number, racer in enumerate(self._others(), 1)
        ]
        note = "They are told, and anyone with the invite can take the seat."
        self.shell.push(ActionList(self.shell, "Free a seat", "", actions, note))

    def _set_ready(self, ready: bool) -> None:
        me = self.shell.state.me
        if me and (me.status == "ready") == ready:
            self.shell.tell("You are ready already." if ready else "You had not said that you were ready.")
        # It is sent all the same, since an earlier change of mind may still be on its way.
        self.shell.send(Ready(ready))

    def _ask_leave(self) -> None:
        if self.race.you is None or self.race.event:
            self.host.leave()
            return
        answers = [Choice("y Y", "leave", self.host.leave)]
        if self.may_cancel():
            answers.append(Choice("C", "cancel the race for all", partial(self.shell.send, Cancel())))
        self.shell.push(Confirm(self, "Give up your seat?", answers))


class Standby(Stage):
    """No board may be shown: a countdown, a pause, or a race that is cancelled."""

    tick_seconds = 0.1

    def choices(self) -> list[Choice]:
        race = self.race
        if race.phase == "cancelled" and race.rated and race.you is not None and not race.event:
            again = Choice("enter", "find another rival", partial(self.shell.send, Queue(race.game.name)))
            return [again, Choice("q Q esc", "leave", self.host.leave)]
        if race.phase == "cancelled" or race.you is None:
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
            draw_scores(
                canvas,
                Area(y + 8, left_edge(canvas), strip_rows(76, self.racers), 76),
                self.racers,
                [race.you or 0],
            )
        else:
            seconds = -((self.shell.now() - race.starts_at) // SECOND)
            canvas.centre(y, f"The race starts in {seconds}" if seconds > 0 else "Dealing…", BOLD)
            draw_big(canvas, y + 2, str(max(seconds, 0)), ACCENT)
            names = [racer.name for racer in self.racers]
            canvas.centre(y + 8, "  against  ".join(names) if len(names) == 2 else ", ".join(names))
            canvas.centre(y + 9, " · ".join(race.terms[:2]), FAINT)
            if last := self.host.last_game:
                canvas.centre(y - 4, last.result.recap, ACCENT)
                canvas.centre(y - 3, last.result.remark)
        self.frame(canvas, self.host.chat.fresh_line() or (self.comment(), PLAIN))

    def _ask_leave(self) -> None:
        leave = Choice("l", "leave, clock running", self.host.leave)
        self.shell.push(Confirm(self, "Leave for now? Your seat is kept.", [leave]))
