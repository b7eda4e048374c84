"""An organiser's keys on an event's screen: the server's list of actions, and this terminal's own few."""

from functools import partial

from thieves_protocol.errors import BadInput
from thieves_protocol.messages.actions import Act, Action, Actions
from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.events import Passes
from thieves_protocol.messages.race import Join

from ...model.zone import my_zone
from ..base import Choice
from ..canvas import GOOD, WARNING
from ..invites import Invites, offer, qr_choice
from ..prompts import ActionList, Confirm, Question
from .fields import PickEntrants, Settings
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
        row, leading, every = self._pages.chosen, [], []
        for action in self._allowed().values():
            if action.entrants is None or (row and row.entrant in action.entrants):
                name = row.name if row and action.entrants else ""
                label = _about(action.label[:1].lower() + action.label[1:], name)
                every.append(Choice(action.key, label, partial(self._ask, action, name, {})))
                leading += every[-1:] * action.leads
        every += self._own_choices()
        note = "These keys work in the console too, on whoever its cursor is on."
        listed = ActionList(self._shell, self._pages.view.name, "the organiser's actions", every, note)
        show = Choice("? o", "all actions", partial(self._shell.push, listed))
        return [*leading[:1], show, *(it._replace(label="") for it in every if it.keys)]

    def correct(self, name: str, round: int) -> None:
        if action := self._allowed().get("correct"):
            self._ask(action, name, {"round": str(round)})

    def _allowed(self) -> dict[str, Action]:
        sent = self._shell.state.latest(Actions)
        return {it.name: it for it in sent.actions} if sent and sent.event == self._pages.view.event else {}

    def _own_choices(self) -> list[Choice]:
        view, shell = self._pages.view, self._shell
        on, offers = view.phase != "over", event_offers(view, shell)
        possible = [
            (True, Choice("i", "show the invites", partial(shell.push, Invites(shell, offers)))),
            (on, qr_choice(shell, offers[0])._replace(label="show the players' QR code")),
            (on and self.is_local_only, Choice("L", "let in the other machines of my network", self._share)),
            (on and not view.playing, Choice("P", "play too, here", partial(shell.send, Join(view.join)))),
        ]
        return [choice for allowed, choice in possible if allowed]

    def _ask(self, action: Action, name: str, given: dict[str, str]) -> None:
        """Ask for the next field that has no value. After the last, confirm if need be, and send."""
        shell, title = self._shell, _about(action.label, name)
        values = {it.name: it.value for it in action.fields if it.value} | given
        field = next((it for it in action.fields if it.name not in values), None)
        send = partial(self._send, action, name)
        if action.fields and all(it.value for it in action.fields):
            shell.push(Settings(shell, title, lambda: self._allowed().get(action.name, action).fields, send))
            return
        if field is None:
            if action.confirm:
                yes = Choice("y Y", "yes", partial(send, values))
                shell.push(Confirm(self._pages, _about(action.confirm, name), [yes]))
            else:
                send(values)
            return

        def answered(text: str) -> None:
            if not (text or field.optional):
                raise BadInput("type an answer, or press Esc")
            self._ask(action, name, values | {field.name: text})

        if field.keys:
            keyed = zip(field.keys, field.choices, strict=True)
            answers = [Choice(f"{key} {key.upper()}", it, partial(answered, it)) for key, it in keyed]
            shell.push(Confirm(self._pages, f"{title}, {field.label.lower()}?", answers))
        elif field.kind in ("entrant", "tables"):
            rows = [
                it for it in self._pages.standings.rows if field.kind == "entrant" or it.attendance == "in"
            ]
            shell.push(
                PickEntrants(shell, title, field, [it.name for it in rows if it.name != name], answered)
            )
        else:
            known = "".join(f"{it.label} {values[it.name]}. " for it in action.fields if it.value)
            question = f"{known}{field.label}: {field.help or ', '.join(field.choices)}"
            shell.push(Question(shell, title, question, answered))

    def _send(self, action: Action, name: str, values: dict[str, str]) -> None:
        shell = self._shell

        def done(reply: Reply) -> None:
            if isinstance(reply, Passes):
                offers = [offer(shell, f"{it.name} uses this:", "join", it.code) for it in reply.passes]
                shell.push(Invites(shell, offers))
            if action.done:
                shell.tell(_about(action.done, name), GOOD)

        shell.ask(
            Act(self._pages.view.event, action.name, name, action.sends | values, my_zone()), Reply, done
        )

    def _share(self) -> None:
        def done() -> None:
            if self.is_local_only:
                self._shell.tell("This machine is on no network: connect it, and press L again.", WARNING)
            else:
                self._shell.tell("The invites now work on your network.", GOOD)

        self._shell.share(done, lambda error: self._shell.tell(str(error), WARNING))


def _about(text: str, name: str) -> str:
    return text.replace("{name}", name) if name else text
