"""The log that players can see: what each organiser did, in words, with the scores at that moment."""

from thieves_protocol.messages.events import LogLine
from thieves_protocol.text import spell_points

from . import facts as f
from .standings import halves_of
from .state import Event, Minute

_MOST_NAMES = 3


def log_lines(event: Event, first: int, count: int, scores: bool) -> list[LogLine]:
    """Lines are numbered from 1."""
    names, lines = [entrant.name for entrant in event.entrants] if event.log else [], []
    for number, minute in enumerate(event.log[first - 1 : first - 1 + count], first):
        halves, home = (halves_of(minute.rounds), minute.by.home) if scores else ({}, {})
        lines.append(
            LogLine(
                number=number,
                date=minute.by.date,
                by=minute.by.name,
                text=_words(minute, names),
                points={names[entrant]: total / 2 for entrant, total in halves.items()},
                home={names[entrant]: cards for entrant, cards in home.items()},
            )
        )
    return lines


def _words(minute: Minute, names: list[str]) -> str:
    deed, round = minute.deed, len(minute.rounds)
    match deed:
        case f.OrganiserAdded():
            return "became an organiser"
        case f.Entered(entries=[entry]) if entry.player:
            return "entered late"
        case f.Entered():
            kind = "bots" if deed.entries[0].bot else "players"
            few = len(deed.entries) <= _MOST_NAMES
            who = ", ".join(entry.name for entry in deed.entries) if few else f"{len(deed.entries)} {kind}"
            return f"{'entered' if deed.checked_in else 'listed'} {who}{' late' if round else ''}"
        case f.Claimed():
            return f"took over {names[deed.entrant]}'s seat on another terminal"
        case f.CheckedIn():
            name = names[deed.entrant]
            return "checked in" if name == minute.by.name else f"checked {name} in"
        case f.Withdrew(why="no-show"):
            return f"marked {names[deed.entrant]} as a no-show"
        case f.Withdrew():
            return "withdrew" if deed.why == "own wish" else f"withdrew {names[deed.entrant]}"
        case f.SeatOffered():
            return f"made an invite to move {names[deed.entrant]}'s seat"
        case f.Paired():
            return f"started round {round + 1}"
        case f.Paused():
            return "paused the event" if deed.paused else "resumed the event"
        case f.Voided():
            return f"voided the deal in round {round}: {deed.reason}"
        case f.Corrected():
            before = minute.rounds[deed.round - 1]
            changes = ", ".join(
                f"{names[mark.entrant]} from {spell_points(before.mark(mark.entrant).halves / 2)}"
                f" to {spell_points(mark.halves / 2)}"
                for mark in deed.marks
            )
            return f"corrected round {deed.round}, {changes}: {deed.reason}"
        case f.Announced():
            return f"announced: {deed.text}"
        case _:
            return "finished the event"
