"""Getting back in under a lost name: the code that the one who asks is shown, and allowing it."""

from functools import partial

from thieves_protocol.messages.devices import Asked, Asker, LetIn
from thieves_protocol.times import spell_time

from .base import Choice, Screen
from .canvas import GOOD
from .prompts import Confirm, Question


def how_to_get_in(name: str, asked: Asked) -> list[str]:
    return [
        f"Your code is {asked.digits[:3]} {asked.digits[3:]}. It lasts {spell_time(asked.lasts)}.",
        f"Give it to an organiser, or type it on another device of {name}'s: both are being told.",
        "An organiser with no other device asks the server's host for `thieves-server reset`.",
    ]


def let_in_words(asker: Asker) -> str:
    return f"{asker.device or 'A device'} is let in as {asker.name}."


def ask_for_code(under: Screen, news: str) -> Screen:
    """It says whom the code would let in before it does so."""
    shell = under.shell

    def confirm(digits: str, asker: Asker) -> None:
        allow = partial(shell.ask, LetIn(digits), Asker, lambda it: shell.tell(let_in_words(it), GOOD))
        question = (
            f"Let {asker.device or 'a device'} in as {asker.name}? Only if {asker.name} told you the code."
        )
        shell.push(Confirm(under, question, [Choice("y Y", "let in", allow)]))

    def look(digits: str) -> None:
        shell.ask(LetIn(digits, look=True), Asker, partial(confirm, digits))

    return Question(shell, "Let someone in", f"{news} Which code have they told you?", look)
