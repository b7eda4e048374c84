"""What an event needs of its organisers now: who is missing, who still plays, and the next step."""

from collections.abc import Iterator, Sequence

from thieves_protocol.messages.race import Racer
from thieves_protocol.messages.windows import WindowRow

from . import schedule
from .formats import format_of
from .round_names import is_final, round_does, round_name
from .state import Event

_MOST_NAMED = 8


def needs(event: Event, live: Sequence[Racer], turns: Sequence[WindowRow]) -> Iterator[str]:
    """`live` has the racers of the deal in play, and in a league `turns` has the open deal's players."""
    if event.finished:
        over = "It is over. Save the results, or correct one if need be."
        yield over if event.rounds else "It was not held."
        return
    if event.phase != "playing":
        yield from _listing("Not checked in", [it.name for it in event.listed if it.attendance == "expected"])
    else:
        racing = [it for it in live if it.status == "racing"]
        yield from _listing("Not at their table", [it.name for it in racing if it.away])
        yield from _listing("Still playing", _still_playing(event, [it for it in racing if not it.away]))
        yield from _listing("Yet to play", [it.name for it in turns if it.turn in ("waiting", "playing")])
    yield _next_step(event)


def why_no_round(event: Event) -> str:
    """Empty if one can start."""
    here = len(format_of(event).field(event))
    return "" if here >= 2 else f"A round needs two players, and {('none', 'one')[here]} is in."


def _next_step(event: Event) -> str:
    coming = len(event.rounds) + 1
    if event.paused:
        return "Next: resume, when everyone is back."
    if event.phase == "playing":
        return f"Next: nothing. {round_does(event, coming - 1, 'ends by itself', 'end by themselves')}."
    if reason := why_no_round(event):
        return f"Next: {'enter someone, or finish' if event.rounds else 'let people in'}. {reason}"
    if schedule.next_at(event) is not None or (event.starts_at and not event.rounds):
        starts = round_does(event, coming, "starts by itself", "start by themselves")
        return f"Next: nothing. {starts}, or sooner if you say."
    return f"Next: start {round_name(event, coming)}."


def _still_playing(event: Event, playing: list[Racer]) -> list[str]:
    if not format_of(event).duels:
        return [it.name for it in playing]
    final, found = is_final(event, len(event.rounds)), []
    for index in sorted({it.table for it in playing}):
        table = ("the final", "third place")[index] if final else f"table {index + 1}"
        found.append(f"{table} ({' and '.join(it.name for it in playing if it.table == index)})")
    return found


def _listing(heading: str, names: list[str]) -> Iterator[str]:
    if names:
        more = f" and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
        yield f"{heading}: {', '.join(names[:_MOST_NAMED])}{more}."
