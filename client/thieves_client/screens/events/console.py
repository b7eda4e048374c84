"""What an organiser can do from an event's screen."""

from collections.abc import Callable
from functools import partial

from thieves_protocol.formats import FORMATS
from thieves_protocol.messages import events as m
from thieves_protocol.messages.base import Reply, Request
from thieves_protocol.messages.evenings import ChangeEntrant, ChangeSeries
from thieves_protocol.messages.race import Join
from thieves_protocol.messages.session import Moderate, Moderation
from thieves_protocol.text import MAX_CHAT, clean_name
from thieves_protocol.times import DAY, parse_time

from ..base import Choice, Screen
from ..canvas import GOOD, WARNING
from ..invites import Invites, offer, qr_choice
from ..prompts import ActionList, Confirm, Question
from .editing import EventSettings, KeepApart, Pairing
from .pages import EventPages
from .words import event_offers


class Console:
    def __init__(self, pages: EventPages) -> None:
        self._pages = pages
        self._shell = pages.shell

    @property
    def is_local_only(self) -> bool:
        """Whether the invites work on this machine only."""
        return self._shell.server is None and self._shell.invite(self._pages.view.join).startswith("127.")

    def choices(self) -> list[Choice]:
        """The key bar shows only the likeliest action, and the key that lists them all."""
        actions = self._actions()
        first = [it for it in actions if it.keys in ("n", "X" if self._pages.view.window else "p")][:1]
        rest = [it._replace(label="") for it in actions]
        return [
            *first,
            Choice("? o", "all actions", partial(self._list, actions)),
            *rest,
        ]

    def correct(self, name: str, round: int) -> None:
        duels = FORMATS[self._pages.view.format].duels
        kinds = "win, draw or loss (the opponent's changes to match), or points" if duels else "the points"

        def answered(result: str) -> None:
            self._ask_reason("Correct", partial(self._send, "correct", name, round, result=result))

        self._ask("Correct", f"{name}'s result in round {round}: type {kinds}.", "result", answered)

    def _list(self, actions: list[Choice]) -> None:
        note = "These keys work in the console too, on whoever its cursor is on."
        self._shell.push(
            ActionList(self._shell, self._pages.view.name, "the organiser's actions", actions, note)
        )

    def _actions(self) -> list[Choice]:
        view, shell = self._pages.view, self._shell
        on, resting = view.phase != "over", view.phase in ("check-in", "break") and not view.paused
        duels = FORMATS[view.format].duels
        pausing: m.Action = "resume" if view.paused else "pause"
        possible = [
            (resting, Choice("n", f"start round {view.round + 1}", partial(self._start, view.round + 1))),
            (on, Choice("p", pausing, partial(self._send, pausing))),
            (self._pages.open_window is not None, Choice("X", "extend this round", self._extend)),
            (True, Choice("a", "announce something", self._announce)),
            (True, Choice("i", "show the invites", self._show_invites)),
            (on, qr_choice(shell, event_offers(view, shell)[0])._replace(label="show the players' QR code")),
            (True, Choice("R", "replace all the invites", self._rotate)),
            (on and self.is_local_only, Choice("L", "let in the other machines of my network", self._share)),
            (on and not view.playing, Choice("P", "play too, here", partial(shell.send, Join(view.join)))),
            (on, Choice("e", "enter someone, also late", self._enter)),
            (on, Choice("b", "enter a bot", self._add_bot)),
            *self._about_one_entrant(on),
            (resting and duels, Choice("h", "pair the next round by hand", partial(self._open, Pairing))),
            (True, Choice("s", "change the settings", partial(self._open, EventSettings))),
            (view.every > 0, Choice("S", "skip a date of the series", self._skip)),
            (view.every > 0, Choice("Z", "end the series", self._end_series)),
            (
                bool(view.race),
                Choice("v", "void the latest deal, and deal afresh", partial(self._void, view.race)),
            ),
            (on, Choice("F", "finish the event now", self._finish)),
        ]
        return [choice for allowed, choice in possible if allowed]

    def _about_one_entrant(self, on: bool) -> list[tuple[bool, Choice]]:
        row, over = self._pages.chosen, self._pages.standings.rounds
        if row is None:
            return []
        name, here, person = row.name, row.attendance == "in", not row.bot
        apart = partial(self._open, partial(KeepApart, one=row))
        return [
            (on and not here, Choice("+", f"check {name} in", partial(self._send, "check-in", name))),
            (on and here, Choice("x", f"mark {name} as a no-show", partial(self._remove, "no-show", name))),
            (on, Choice("-", f"withdraw {name}", partial(self._remove, "withdraw", name))),
            (
                on and person,
                Choice("m", f"move {name}'s seat to another laptop", partial(self._move, name)),
            ),
            (over > 0, Choice("c", f"correct {name}'s last result", partial(self.correct, name, over))),
            (person, Choice("N", f"rename {name} in this event", partial(self._rename, name))),
            (on, Choice("D", f"take {name} off the list", partial(self._take_off, name))),
            (
                on and FORMATS[self._pages.view.format].duels,
                Choice("A", f"keep {name} apart from someone", apart),
            ),
            (person, Choice("M", f"mute {name}, or unmute", partial(self._moderate, name, "mute", "unmute"))),
            (person, Choice("B", f"ban {name}, or unban", partial(self._moderate, name, "ban", "unban"))),
        ]

    def _send(
        self,
        action: m.Action,
        name: str = "",
        round: int = 0,
        text: str = "",
        race: str = "",
        result: str = "",
    ) -> None:
        self._shell.send(m.Organise(self._pages.view.event, action, name, round, race, result, text))

    def _ask(self, title: str, question: str, what: str, then: Callable[[str], object]) -> None:
        self._shell.push(
            Question(self._shell, title, question, lambda it: then(clean_name(it, what, MAX_CHAT)))
        )

    def _ask_reason(self, title: str, then: Callable[[str], object]) -> None:
        self._ask(title, "Why? Every player can read the reason in the log.", "reason", then)

    def _confirm(self, question: str, label: str, act: Callable[[], object]) -> None:
        self._shell.push(Confirm(self._pages, question, [Choice("y Y", label, act)]))

    def _start(self, round: int) -> None:
        start = partial(self._send, "start", round=round)
        missing = [row.name for row in self._pages.standings.rows if row.attendance == "expected"]
        if missing and round == 1:
            more = f" and {len(missing) - 3} more" if len(missing) > 3 else ""
            self._confirm(
                f"Not checked in: {' · '.join(missing[:3])}{more}. Start without them?", "start", start
            )
        else:
            start()

    def _extend(self) -> None:
        def answered(text: str) -> None:
            self._shell.send(m.ExtendWindow(self._pages.view.event, parse_time(text, DAY)))

        self._ask("Extend the round", "By how much? Write it like 2d, 12h or 30m.", "time", answered)

    def _open(self, screen: Callable[[EventPages], Screen]) -> None:
        self._shell.push(screen(self._pages))

    def _request(self, request: Request, done: str) -> None:
        """For what leaves no line in this event's log."""
        self._shell.ask(request, Reply, lambda _: self._shell.tell(done, GOOD))

    def _skip(self) -> None:
        def answered(day: str) -> None:
            request = ChangeSeries(self._pages.view.event, "skip", day)
            self._request(request, f"The series skips {day or 'its next date'}.")

        question = "Which date? Write it like 2031-04-25. Enter alone calls off the next."
        self._shell.push(Question(self._shell, "Skip a date", question, answered))

    def _end_series(self) -> None:
        end = partial(self._request, ChangeSeries(self._pages.view.event, "end"), "The series has ended.")
        self._confirm("End the series, and call off its next event?", "end it", end)

    def _rename(self, name: str) -> None:
        def answered(new: str) -> None:
            self._shell.send(ChangeEntrant(self._pages.view.event, "rename", name, new))

        self._ask("Rename", f"What is {name} to be called in this event?", "name", answered)

    def _take_off(self, name: str) -> None:
        remove = partial(self._shell.send, ChangeEntrant(self._pages.view.event, "remove", name))
        self._confirm(f"Take {name} off the list? Someone who has had a table is withdrawn.", "yes", remove)

    def _moderate(self, name: str, do: Moderation, undo: Moderation) -> None:
        answers = [
            Choice(
                keys,
                action,
                partial(
                    self._request, Moderate(action, name, self._pages.view.event), f"Done: {action} {name}."
                ),
            )
            for keys, action in (("y Y", do), ("u U", undo))
        ]
        self._shell.push(Confirm(self._pages, f"{do.capitalize()} {name} on the whole server?", answers))

    def _announce(self) -> None:
        self._ask(
            "Announce", "What shall everyone be told?", "message", partial(self._send, "announce", "", 0)
        )

    def _show_invites(self) -> None:
        self._shell.push(Invites(self._shell, event_offers(self._pages.view, self._shell)))

    def _rotate(self) -> None:
        def done(_: Reply) -> None:
            self._shell.tell("The old invites admit nobody new. Press i for the new ones.", GOOD)

        rotate = partial(self._shell.ask, m.RotateInvites(self._pages.view.event), Reply, done)
        self._confirm("Replace every invite? Entrants stay in; invited organisers do not.", "replace", rotate)

    def _share(self) -> None:
        def done() -> None:
            if self.is_local_only:
                self._shell.tell("This machine is on no network: connect it, and press L again.", WARNING)
            else:
                self._shell.tell("The invites now work on your network.", GOOD)

        self._shell.share(done, lambda error: self._shell.tell(str(error), WARNING))

    def _enter(self) -> None:
        def answered(name: str) -> None:
            request = m.AddEntrants(self._pages.view.event, [clean_name(name)], check_in=True)
            self._shell.ask(request, m.Passes, partial(self._show_pass, "uses this:"))

        self._ask("Enter someone", "Their name? They are paired from the next round on.", "name", answered)

    def _add_bot(self) -> None:
        def answered(level: str) -> None:
            self._shell.send(m.AddBots(self._pages.view.event, level))

        self._ask("Enter a bot", "Its level: easy, medium or hard?", "level", answered)

    def _move(self, name: str) -> None:
        show = partial(self._show_pass, "uses this on the other device:")
        move = partial(self._shell.ask, m.MoveSeat(self._pages.view.event, name), m.Passes, show)
        self._confirm(f"Make an invite that hands {name}'s seat to another laptop?", "make it", move)

    def _show_pass(self, caption: str, passes: m.Passes) -> None:
        offers = [offer(self._shell, f"{it.name} {caption}", "join", it.code) for it in passes.passes]
        self._shell.push(Invites(self._shell, offers))

    def _remove(self, action: m.Action, name: str) -> None:
        question = (
            f"Withdraw {name}? A game in play is forfeited." if action == "withdraw" else f"Is {name} absent?"
        )
        self._confirm(question, "yes", partial(self._send, action, name))

    def _void(self, race: str) -> None:
        self._ask_reason("Void the deal", partial(self._send, "void", "", 0, race=race))

    def _finish(self) -> None:
        self._confirm(
            "Finish the event, with the standings as they are?", "finish", partial(self._send, "finish")
        )
