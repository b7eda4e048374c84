"""Ghosts: earlier games' cards home, replayed against the clock of a race with one seat."""

from bisect import bisect_right
from typing import TypeVar

from msgspec.structs import replace

from thieves_protocol.messages.race import Place, Racer

from .ranking import merit
from .state import Race

Row = TypeVar("Row", Racer, Place)


def homes_at(race: Race, now: int) -> tuple[int, ...]:
    """Each ghost's cards home at this time on the store's clock."""
    return tuple(
        bisect_right(it.reached, now - race.starts_at) if race.began else 0 for it in race.setup.ghosts
    )


def ranked_with_ghosts(race: Race, mine: Row, homes: tuple[int, ...]) -> list[Row]:
    """The player's row and the ghosts', best first. Once the race is over, ghosts have their final scores."""
    rows = [(merit(race.seats[0].status, race.seats[0].reached), mine)]
    for seat, ghost in enumerate(race.setup.ghosts, 1):
        reached = ghost.reached if race.closed else ghost.reached[: homes[seat - 1] if homes else 0]
        status = ghost.status if race.began and reached == ghost.reached else "racing"
        row = type(mine)(
            name=f"{ghost.name} (ghost)", status=status, home=len(reached), seat=seat, place=0, ghost=True
        )
        rows.append((merit(status, reached), replace(row, time=max(reached, default=0))))
    rows.sort(key=lambda item: item[0])
    merits = [its for its, _ in rows]
    return [replace(row, place=merits.index(its) + 1) for its, row in rows]
