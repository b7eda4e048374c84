"""How an event stands, in words that are true in any client."""

from thieves_protocol.formats import FORMATS
from thieves_protocol.messages.events import EventView
from thieves_protocol.messages.race import Sentence

from .formats import format_of
from .round_names import round_does, stage
from .state import Event

_MOST_WINNERS_NAMED = 3


def detail(event: Event, view: EventView) -> str:
    rounds = f"round {view.round} of {view.rounds}" if view.round else "check-in"
    end = "finished" if view.round or not view.notice else "called off"
    kind = "Rehearsal" if view.rehearsal else FORMATS[view.format]
    if name := stage(event, view.round):
        rounds = f"after the {name}" if view.phase == "break" else name
    return f"{kind} · {end if view.phase == 'over' else rounds}"


def headline(event: Event, view: EventView) -> Sentence:
    if view.phase == "over":
        return _verdict(event, view)
    if view.paused:
        return Sentence("Paused: the clocks have stopped.", "warning")
    if view.note:
        return Sentence(f"{view.note[:1].upper()}{view.note[1:]}.", "warning")
    if view.phase == "playing":
        if view.next_at:
            return Sentence(f"{round_does(event, view.round, 'goes', 'go')} on with a fresh deal.")
        return Sentence(f"{round_does(event, view.round, 'is', 'are')} {event.venue.round_is}.")
    if view.next_at and view.round:
        return Sentence(
            f"Break. {round_does(event, view.round + 1, 'starts by itself', 'start by themselves')}."
        )
    if view.phase == "break":
        return Sentence(f"{round_does(event, view.round + 1, 'starts', 'start')} when the organiser says.")
    here = sum(entrant.attendance == "in" for entrant in event.listed)
    coming = sum(entrant.attendance != "withdrawn" for entrant in event.listed)
    of = f" of {coming}" if here < coming else ""
    starts = "It starts {date}" if view.starts_at else "The organiser starts round 1"
    return Sentence(f"{here}{of} checked in. {starts}.", date=view.starts_at)


def advice(event: Event, view: EventView) -> Sentence | None:
    """For the one whose view this is."""
    if view.may_enter and not view.organiser:
        return Sentence("You are not checked in.", "warning", "check-in")
    if view.phase == "over":
        return Sentence("The series goes on.", code="next-event") if view.next_event else None
    if not view.playing:
        return None
    if view.attendance in ("withdrawn", "expected"):
        return Sentence("You are not being paired.", "warning", "come-back")
    if view.attendance == "in" and view.phase != "playing":
        return Sentence(f"You are in. {event.venue.while_waiting}")
    if view.attendance == "in" and event.deal and all(it != view.you for _, it in event.deal.dealt.seats):
        return Sentence(_why_no_game(event, view.you))
    return None


def _verdict(event: Event, view: EventView) -> Sentence:
    first = [row.name for row in format_of(event).standings(event) if row.place == 1]
    if event.closed_rounds and 0 < len(first) <= _MOST_WINNERS_NAMED:
        verb = "wins" if len(first) == 1 else "share first place"
        return Sentence(f"{' and '.join(first)} {verb}!", "good")
    if view.round or not view.notice:
        return Sentence("The event is over.", "good")
    return Sentence("It was to start {date}, and is not held.", "good", date=view.starts_at)


def _why_no_game(event: Event, me: int | None) -> str:
    if (table := event.rounds[-1].table_of(me)) is None:
        return "You play from the next round."
    if len(table.players) == 1 and not table.missing:
        return "You have a bye in this round."
    return "You have no game in this deal: your opponent has withdrawn, or your match is decided."
