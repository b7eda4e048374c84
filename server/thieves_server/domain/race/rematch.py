"""Agreeing on a rematch. An offer waits at the result, and the new race opens once two people want it.

The commands give the fact to store, or None if there is nothing to do. They raise Refusal.
"""

from collections.abc import Container, Iterable

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages.race import Sentence

from . import facts as f
from .commands import check_not_cancelled, seat_or_refuse
from .ranking import another_game_follows
from .state import Race, Seat

_NAMED = 3


def ask(race: Race, player: str, rematch: str) -> f.RematchAsked | None:
    index = _check_possible(race, player)
    return None if race.seats[index].rematch else f.RematchAsked(index, rematch)


def is_awaited(race: Race, player: str, away: Container[str]) -> bool:
    """Whether this player's yes is all that a rematch lacks."""
    others = _others(race, _check_possible(race, player))
    return bool(race.rematch) or not others or any(_wants(seat, away) for seat in others)


def offer(race: Race, player: str, away: Container[str]) -> f.RematchWished | None:
    index = _check_possible(race, player)
    if is_awaited(race, player, away) or race.seats[index].wish == "offered":
        return None
    return f.RematchWished(index, "offered")


def decline(race: Race, player: str, away: Container[str]) -> f.RematchWished | None:
    """With no offer to decline, it withdraws the player's own."""
    index = _check_possible(race, player)
    if race.seats[index].wish != "declined" and any(_wants(seat, away) for seat in _others(race, index)):
        return f.RematchWished(index, "declined")
    return withdraw(race, player)


def withdraw(race: Race, player: str) -> f.RematchWished | None:
    index = race.seat_of(player)
    if index is None or race.archived or race.seats[index].wish != "offered":
        return None
    return f.RematchWished(index, "")


def lapse(race: Race, rematch: str) -> f.RematchLapsed | None:
    return f.RematchLapsed() if race.rematch == rematch and not race.archived else None


def news(race: Race, you: int | None, away: Container[str]) -> Sentence:
    """How things stand, and the step that this seat can take. `RaceView.rematch` lists the codes."""
    if race.phase != "over" or not race.policy.independent or race.policy.practice:
        return Sentence()
    if race.archived or another_game_follows(race):
        return Sentence()
    others, mine = _others(race, you), "" if you is None else race.seats[you].wish
    if mine == "declined":
        return Sentence("You declined the rematch.", code="offer")
    if asking := [seat for seat in others if _wants(seat, away)]:
        return Sentence(f"{_names(asking)} asked for a rematch.", "good", "" if you is None else "accept")
    if you is None:
        return Sentence()
    if others and all(seat.wish == "declined" for seat in others):
        return Sentence(f"{_names(others)} declined the rematch.")
    if mine != "offered":
        return Sentence(code="offer")
    alone = all(seat.who.player in away for seat in others)
    wait = "Nobody else is here now." if alone else "Waiting for an answer."
    return Sentence(f"You have offered a rematch. {wait}", code="withdraw")


def _others(race: Race, you: int | None) -> list[Seat]:
    return [seat for index, seat in enumerate(race.seats) if index != you and not seat.who.bot]


def _wants(seat: Seat, away: Container[str]) -> bool:
    """An offer does not count while its maker is away, so that nobody is taken to an empty seat."""
    return seat.rematch or (seat.wish == "offered" and seat.who.player not in away)


def _names(seats: Iterable[Seat]) -> str:
    return ", ".join([seat.who.name for seat in seats][:_NAMED])


def _check_possible(race: Race, player: str) -> int:
    index = seat_or_refuse(race, player)
    if not race.policy.independent:
        raise Refusal(
            RefusalCode.NO_REMATCH,
            "this kind of race has no rematch" if race.setup.window else "an event's rounds have no rematch",
        )
    check_not_cancelled(race)
    if race.phase != "over":
        raise Refusal(RefusalCode.NOT_OVER, "a rematch has to wait until the race is over")
    if race.archived:
        raise Refusal(RefusalCode.TOO_LATE, "it is too late for a rematch: open a new race")
    return index
