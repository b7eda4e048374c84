"""What a round is called: `round 2`, or towards the end of a knockout `the final`. Rounds count from 1."""

from ..race.stakes import LAST_STAGES
from .formats import format_of
from .state import Event


def stage(event: Event, number: int) -> str:
    """Empty for a round that has only its number, as all have until the bracket is drawn."""
    if not (format_of(event).eliminates and event.rounds):
        return ""
    return LAST_STAGES.get(len(event.rounds[0].tables).bit_length() - number, "")


def round_name(event: Event, number: int) -> str:
    """For the middle of a sentence."""
    return f"the {name}" if (name := stage(event, number)) else f"round {number}"


def round_title(event: Event, number: int) -> str:
    return (stage(event, number) or f"round {number}").capitalize()


def is_final(event: Event, number: int) -> bool:
    """If it is, a second table can only be for third place."""
    return stage(event, number) == LAST_STAGES[0]


def table_label(event: Event, number: int, index: int) -> str:
    """For a column of the tables of this round."""
    return ("Final", "Third")[index] if is_final(event, number) else str(index + 1)


def round_does(event: Event, number: int, singular: str, plural: str) -> str:
    """The start of a sentence, with whichever verb agrees."""
    name = round_name(event, number)
    return f"{name.capitalize()} {plural if name.endswith('s') else singular}"
