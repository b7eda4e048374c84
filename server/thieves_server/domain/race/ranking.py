"""Who is ahead in a race, and in a best of N."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from thieves_protocol.messages.race import Status

from ..shapes import Stored
from .facts import Moved, Occupant
from .state import Race

# A table's seats and their places, best first.
Standing = Sequence[tuple[int, int]]


class Placing(Stored, frozen=True, kw_only=True):
    """How one seat did. The wire's `Place` describes each field."""

    name: str
    place: int
    home: int
    status: Status
    seat: int = 0
    table: int = 0
    time: int = 0
    bot: str = ""
    wins: int = 0
    rating: int | None = None
    rating_change: int = 0


def standing(race: Race, only: int | None = None) -> dict[int, list[tuple[int, int]]]:
    """For each table or `only` one, (seat, place), best first: most cards home, then who had them first."""
    tables: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    merits = {
        index: merit(seat.status, seat.reached)
        for index, seat in enumerate(race.seats)
        if only is None or seat.who.table == only
    }
    for index in sorted(merits, key=merits.__getitem__):
        table = tables[race.seats[index].who.table]
        level = table and merits[table[-1][0]] == merits[index]
        table.append((index, table[-1][1] if level else len(table) + 1))
    return dict(sorted(tables.items()))


def may_change_score(race: Race, move: Moved) -> bool:
    """False if this move, the race's latest, only put cards onto columns or took them back from there."""
    step = move.step
    if step.undo:
        if step.move:
            return True
        step = race.seats[move.seat].patience.undone[-1]
    return "f" in step.singles or ">" not in step.singles


def places(race: Race, only: int | None = None) -> list[Placing]:
    """Every seat's place at its table, or at `only` one, by table and then best first."""
    ratings = race.settled.ratings if race.settled else {}
    found = []
    for table in standing(race, only).values():
        for index, place in table:
            seat = race.seats[index]
            rating, change = ratings.get(index, (None, 0))
            outright = place == 1 and len(table) > 1 and table[1][1] > 1
            found.append(
                Placing(
                    name=seat.who.name,
                    place=place,
                    home=seat.home,
                    status=seat.status,
                    seat=index,
                    table=seat.who.table,
                    time=seat.reached[-1] if seat.reached else 0,
                    bot=seat.who.bot,
                    wins=seat.who.wins + outright if race.options.best_of > 1 else 0,
                    rating=rating,
                    rating_change=change,
                )
            )
    return found


def by_table(placings: list[Placing]) -> list[list[Placing]]:
    return [list(table) for _, table in groupby(placings, lambda placing: placing.table)]


def match_scores(race: Race, table: Standing = ()) -> list[Occupant]:
    """The occupants of a table of two, by seat, with this game added to their match."""
    table, scores = table or standing(race)[0], []
    for index, place in sorted(table):
        seat, won = race.seats[index], place < table[1][1]
        added = replace(seat.who, wins=seat.who.wins + won, earlier_home=seat.who.earlier_home + seat.home)
        # In an event, whoever gives up scores nothing.
        scores.append(seat.who if seat.gave_up and race.setup.stakes else added)
    return scores


def match_goes_on(one: Occupant, other: Occupant, played: int, best_of: int) -> bool:
    """While the one behind could still draw level."""
    return played < best_of and abs(one.wins - other.wins) <= best_of - played


def match_leader(one: Occupant, other: Occupant) -> Occupant | None:
    """By games won, then by cards home in all. None if they are level on both."""
    if (one.wins, one.earlier_home) == (other.wins, other.earlier_home):
        return None
    return max(one, other, key=lambda occupant: (occupant.wins, occupant.earlier_home))


def another_game_follows(race: Race) -> bool:
    """For a best of N among friends. An event arranges its own games."""
    if race.phase != "over" or race.options.best_of == 1 or not race.policy.independent:
        return False
    one, other = match_scores(race)
    return match_goes_on(one, other, race.setup.game_number, race.options.best_of)


def merit(status: Status, reached: tuple[int, ...]) -> tuple[int, int, int]:
    """A sort key, best first."""
    if status in ("forfeit", "absent"):
        return 1 + (status == "absent"), 0, 0
    return 0, -len(reached), reached[-1] if reached else 0
