"""Ending a wait for people who may have gone. Each command gives the next fact to store, or None when done.

The commands raise Refusal.
"""

from typing import NamedTuple

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.times import MINUTE

from ..causes import Cause
from . import facts as f
from .commands import check_not_cancelled, seat_or_refuse
from .state import Race, Seat

GONE_AFTER = 2 * MINUTE


class Absences(NamedTuple):
    """The seated players who have no connection, and those of them who have had none for GONE_AFTER."""

    away: frozenset[str] = frozenset()
    gone: frozenset[str] = frozenset()


def is_opener(race: Race, index: int, absences: Absences) -> bool:
    """The opener is the first person seated. In a waiting room, the next takes over from one who has gone."""
    gone = absences.gone if race.phase == "waiting" else ()
    people = (index for index, seat in enumerate(race.seats) if not (seat.who.bot or seat.who.player in gone))
    return race.policy.has_opener and index == next(people, None)


def start(race: Race, player: str, absences: Absences) -> f.Left | f.SeatsClosed | None:
    _check_opener(race, player, absences)
    check_not_cancelled(race)
    if race.phase != "waiting":
        return None
    missing = [index for index, seat in enumerate(race.seats) if _holds_up(seat, absences)]
    if len(race.seats) - len(missing) < min(race.size, 2):
        reason = f"{waits_for(race, absences)}, and a race needs a rival"
        raise Refusal(
            RefusalCode.ALONE, reason if missing else "a race needs a rival: send someone the invite"
        )
    if missing and race.setup.starts_within is None:
        return f.Left(missing[-1])
    return None if len(race.seats) == race.size else f.SeatsClosed()


def free_seat(race: Race, player: str, absences: Absences, index: int, name: str) -> f.Left:
    mine = _check_opener(race, player, absences)
    check_not_cancelled(race)
    if race.phase != "waiting" or race.setup.starts_within is not None:
        raise Refusal(RefusalCode.STARTED, "a seat can be freed only before the start")
    if not 0 <= index < len(race.seats) or name not in ("", race.seats[index].who.name):
        raise Refusal(RefusalCode.STALE, "that player has left already")
    if index == mine or race.seats[index].who.bot:
        raise Refusal(RefusalCode.NOT_ALLOWED, "only another person's seat can be freed")
    return f.Left(index)


def cancel(race: Race, player: str, absences: Absences) -> f.Cancelled | None:
    index = _check_opener(race, player, absences)
    if race.phase == "over":
        raise Refusal(RefusalCode.OVER, "the race is over")
    if race.closed:
        return None
    # Otherwise whoever opened a race could never lose it.
    scored = race.last_home_at or race.setup.game_number > 1 or any(seat.ended for seat in race.seats)
    if scored and race.policy.timed:
        reason = "it is too late to call this race off, because it has a score: end your game instead"
        raise Refusal(RefusalCode.STARTED, reason)
    return f.Cancelled(Cause("opener", {"name": race.seats[index].who.name}))


def can_hurry(race: Race, absences: Absences) -> bool:
    """A race with an idle limit ends a missing player's game by itself, so there only bots are hurried."""
    if race.phase != "racing" or not race.policy.independent or race.hurried:
        return False
    gone = () if race.setup.idle_limit else absences.gone
    people = [seat for seat in race.seats if not seat.who.bot]
    return any(seat.ended for seat in people) and all(it.ended or it.who.player in gone for it in people)


def hurry(race: Race, player: str, absences: Absences) -> f.Ended | f.Hurried | None:
    seat_or_refuse(race, player)
    if race.closed or race.hurried:
        return None
    if not can_hurry(race, absences):
        reason = "that has to wait until everyone has ended or been away for two minutes"
        raise Refusal(
            RefusalCode.NOT_OVER, reason if race.policy.independent else "an event's round cannot be hurried"
        )
    missing = (index for index, seat in enumerate(race.seats) if not (seat.ended or seat.who.bot))
    return next((f.Ended(index, "done") for index in missing), f.Hurried())


def withdraw_readiness(race: Race, absences: Absences) -> f.Readied | None:
    """An offer of a rematch lapses while its maker is away, so that nobody races an empty seat."""
    if race.phase != "waiting":
        return None
    seats = enumerate(race.seats)
    gone = (index for index, seat in seats if seat.status == "ready" and seat.who.player in absences.away)
    return next((f.Readied(index, False) for index in gone), None)


def waits_for(race: Race, absences: Absences) -> str:
    """Whose readiness a waiting room waits for, in words. Empty if it is nobody's."""
    names = [
        seat.who.name + " (away)" * _holds_up(seat, absences)
        for seat in race.seats
        if seat.status == "waiting"
    ]
    return f"waiting for {', '.join(names)} to get ready" if names and race.phase == "waiting" else ""


def _holds_up(seat: Seat, absences: Absences) -> bool:
    return seat.status == "waiting" and seat.who.player in absences.away


def _check_opener(race: Race, player: str, absences: Absences) -> int:
    index = seat_or_refuse(race, player)
    if not is_opener(race, index, absences):
        raise Refusal(RefusalCode.NOT_OPENER, "only the player who opened a race can do that")
    return index
