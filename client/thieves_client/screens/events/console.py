"""An organiser's keys on an event's screen: the server's list of actions, and this terminal's own few."""

from functools import partial

from thieves_protocol.errors import BadInput, ThievesError
from thieves_protocol.messages.actions import Act, Action, Actions
from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.events import Passes
from thieves_protocol.messages.race import Join

from ...model.zone import my_zone
from ..base import Choice, Screen
from ..canvas import BAD, GOOD
from ..invites import Invites, offer, qr_choice, share_choices
from ..prompts import ActionList, Confirm, Question
from .fields import PickEntrants, Settings
from .pages import EventPages
from .words import event_offers


class Console:
    def __init__(self, pages: EventPages) -> None:
        self._pages = pages
        self._shell = pages.shell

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
        offers = event_offers(view, shell)
        choices = [Choice("i", "show the invites", partial(shell.push, Invites(shell, offers)))]
        if view.phase != "over":
            choices.append(qr_choice(shell, offers[0])._replace(label="show the players' QR code"))
            choices += share_choices(shell, view.join)
            if not view.playing:
                choices.append(Choice("P", "play too, here", partial(shell.send, Join(view.join))))
        return choices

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

        asking: Screen | None = None

        def answered(text: str) -> None:
            if not (text or field.optional):
                raise BadInput("type an answer, or press Esc")
            if len(action.fields) == 1 and not action.confirm:
                send({field.name: text}, asking)
            else:
                self._ask(action, name, values | {field.name: text})

        if field.keys:
            keyed = zip(field.keys, field.choices, strict=True)
            answers = [Choice(f"{key} {key.upper()}", it, partial(answered, it)) for key, it in keyed]
            shell.push(Confirm(self._pages, f"{title}, {field.label.lower()}?", answers))
        elif field.kind in ("entrant", "tables"):
            anyone, rows = field.kind == "entrant", self._pages.standings.rows
            names = [it.name for it in rows if it.name != name and (anyone or it.attendance == "in")]
            shell.push(asking := PickEntrants(shell, title, field, names, answered))
        else:
            known = "".join(f"{it.label} {values[it.name]}. " for it in action.fields if it.value)
            question = f"{known}{field.label}: {field.help or ', '.join(field.choices)}"
            shell.push(asking := Question(shell, title, question, answered))

    def _send(self, action: Action, name: str, values: dict[str, str], asked: Screen | None = None) -> None:
        """If it is refused, the screen that `asked` comes back, with what was typed."""
        shell = self._shell

        def failed(error: ThievesError) -> None:
            if asked:
                shell.push(asked)
            shell.tell(str(error), BAD)

        def done(reply: Reply) -> None:
            if isinstance(reply, Passes):
                offers = [offer(shell, f"{it.name} uses this:", "join", it.code) for it in reply.passes]
                shell.push(Invites(shell, offers))
            if action.done:
                shell.tell(_about(action.done, name), GOOD)

        request = Act(self._pages.view.event, action.name, name, action.sends | values, my_zone())
        shell.ask(request, Reply, done, failed)


def _about(text: str, name: str) -> str:
    return text.replace("{name}", name) if name else text
