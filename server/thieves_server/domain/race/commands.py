"""What people may do in a race. Each gives the fact to store, or None if there is nothing to do.

All raise Refusal, or BadInput for a move that cannot be read.
"""

from typing import Literal

from thieves_protocol.errors import Refusal, RefusalCode

from ...rules.offers import offers
from ...rules.patience import advance, resolve
from ..causes import Cause
from ..connections import check_not_abandoned
from . import facts as f
from .state import Race

MOST_CHAT_LINES = 5000
MOST_MOVES = 20_000
# How often one player, and all together, may join a waiting room or get ready in it.
MOST_ARRIVALS = 50
_MOST_ARRIVALS_IN_ALL = 2000


def join(race: Race, occupant: f.Occupant) -> f.Joined | None:
    if race.cancelled:
        raise Refusal(RefusalCode.CANCELLED, f"this race was cancelled: {race.cancelled.reason}")
    if race.seat_of(occupant.player) is not None:
        return None
    if race.closed:
        raise Refusal(RefusalCode.OVER, "this race is over, so its invite has expired")
    if len(race.seats) >= race.size:
        started = "" if race.phase == "waiting" else " and has started"
        raise Refusal(RefusalCode.FULL, f"this race is full{started}: all {race.size} seats are taken")
    _check_arrivals(race, occupant.player)
    return f.Joined(occupant)


def arrive(race: Race, player: str, connection: bytes) -> f.Arrived | None:
    index = seat_or_refuse(race, player)
    check_not_abandoned(connection, race.seats[index].connection)
    return None if race.closed or race.seats[index].connection == connection else f.Arrived(index, connection)


def leave(race: Race, player: str) -> f.Left | f.Cancelled | None:
    index = race.seat_of(player)
    if index is None or race.phase != "waiting" or race.setup.starts_within is not None:
        return None
    name = race.seats[index].who.name
    if race.policy.needs_everyone or sum(not seat.who.bot for seat in race.seats) == 1:
        return f.Cancelled(Cause("left", {"name": name}), (player,))
    return f.Left(index)


def ready(race: Race, player: str, is_ready: bool) -> f.Readied | None:
    index = seat_or_refuse(race, player)
    check_not_cancelled(race)
    if race.phase != "waiting":
        if not is_ready:
            raise Refusal(RefusalCode.STARTED, "the race has started")
        return None
    seat = race.seats[index]
    if seat.ended or (seat.status == "ready") == is_ready:
        return None
    if not is_ready:
        _check_arrivals(race, player)
    return f.Readied(index, is_ready)


def play(
    race: Race, index: int, intent: str, step: int, auto: bool, now: int, ahead: int = 0
) -> f.Moved | f.Finished:
    seat = race.seats[index]
    _check_racing(race, index, now)
    if step != seat.step:
        raise Refusal(RefusalCode.STALE, "the board changed before this move was played")
    if step >= MOST_MOVES:
        raise Refusal(
            RefusalCode.TOO_MANY, f"a game has at most {MOST_MOVES:,} moves, undos included: say done"
        )
    played = resolve(race.game, seat.patience, intent, auto)
    # While the stock holds two cards, one move can neither win nor leave nothing to play.
    if len(seat.patience.board.stock) < 2:
        after = advance(seat.patience, played, race.policy.assisted)
        if after.board.won or not (after.turns or offers(race.game, after.board)[0]):
            return f.Finished(index, played, ahead)
    return f.MovedAhead(index, played, ahead) if ahead else f.Moved(index, played)


def end(race: Race, index: int, status: Literal["done", "forfeit"], now: int) -> f.Ended | None:
    # Whoever has been told that a forfeit has won them the duel cannot lose it by leaving too.
    if (rival := race.rival_of(index)) and rival.status == "forfeit" and not race.seats[index].ended:
        status = "done"
    if race.seats[index].status == status:
        return None
    _check_racing(race, index, now)
    return f.Ended(index, status)


def end_practice(race: Race, player: str, now: int) -> f.Ended | None:
    index = seat_or_refuse(race, player)
    if not race.policy.practice:
        raise Refusal(RefusalCode.NOT_ALLOWED, "only a practice game can be dealt again")
    return end(race, index, "done", now) if race.phase != "over" else None


def pause(race: Race, paused: bool) -> f.Paused | None:
    changes = race.phase in ("countdown", "racing") if paused else race.phase == "paused"
    return f.Paused(paused) if changes else None


def say(race: Race, player: str, name: str, text: str) -> f.Said:
    if race.archived or race.chat_count >= MOST_CHAT_LINES:
        raise Refusal(RefusalCode.CHAT_CLOSED, "this race's chat is closed")
    index = race.seat_of(player)
    if index is None:
        return f.Said(name, text, "watchers", spectator=True)
    # A racer who has ended knows the stock, and so may talk only to those who cannot use it.
    seat = race.seats[index]
    return f.Said(seat.who.name, text, "watchers" if seat.ended and not race.closed else "racers")


def held_seat(race: Race, player: str, connection: bytes, likely: int | None = None) -> int:
    """The seat, if this connection is the one that holds it. `likely` spares each move a search."""
    if likely is not None and likely < len(race.seats) and race.seats[likely].connection == connection:
        return likely
    index = seat_or_refuse(race, player)
    if race.seats[index].connection != connection and not race.closed:
        raise Refusal(RefusalCode.REPLACED, "your seat has moved to another device or window")
    return index


def seat_or_refuse(race: Race, player: str) -> int:
    index = race.seat_of(player)
    if index is None:
        raise Refusal(RefusalCode.NO_SEAT, "you have no seat in this race")
    return index


def check_not_cancelled(race: Race) -> None:
    if race.cancelled:
        raise Refusal(RefusalCode.CANCELLED, f"the race was cancelled: {race.cancelled.reason}")


def _check_arrivals(race: Race, player: str) -> None:
    if race.arrivals.get(player, 0) >= MOST_ARRIVALS or sum(race.arrivals.values()) >= _MOST_ARRIVALS_IN_ALL:
        raise Refusal(RefusalCode.TOO_MANY, "there have been too many changes of mind in this waiting room")


def _check_racing(race: Race, index: int, now: int) -> None:
    if race.phase != "racing":
        check_not_cancelled(race)
        if race.phase == "over":
            raise Refusal(RefusalCode.OVER, "the race is over")
        if race.phase == "paused":
            raise Refusal(RefusalCode.PAUSED, "the race is paused")
        raise Refusal(RefusalCode.NOT_STARTED, "the race has not started")
    if race.seats[index].status != "racing":
        raise Refusal(RefusalCode.ENDED, "your game has ended")
    if 0 < race.ends_at <= now:
        raise Refusal(RefusalCode.OVER, "time is up")
