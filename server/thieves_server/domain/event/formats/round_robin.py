"""Round-robin: everyone meets everyone once.

The first round's players keep to the circle method, so a withdrawal gives the rest walkovers. Late entrants
meet whoever is free, and extra rounds are added for the pairs that are left.
"""

from itertools import combinations

from .. import facts as f
from ..state import Event
from .base import Tables
from .duels import Duels, fixed_table, founders, opponents, repeats


class RoundRobin(Duels):
    scoring = "A point for a win, a half for a draw. Then most cards home."
    # Everyone sits out equally often, so a bye is worth nothing.
    bye_halves = 0

    def planned_rounds(self, event: Event) -> int:
        met, players = opponents(event.rounds), set(self.field(event))
        to_meet = max((len(players.difference(met[player])) - 1 for player in players), default=0)
        needed = max(_circle_rounds(self.size(event)), len(event.rounds) + to_meet)
        return min(needed, event.plan.rounds or needed)

    def tables(self, event: Event, players: list[int]) -> Tables:
        due = tuple(_circle(event, founders(event) or sorted(players)))
        # A round that was paired by hand may have brought one of the circle's matches forward.
        played = repeats(event.rounds, due)
        due = tuple(table for table in due if table not in played)
        return due + self.complete(event, due, sorted(set(players).difference(*(it.players for it in due))))

    def complete(self, event: Event, by_hand: Tables, rest: list[int]) -> Tables:
        met, free, tables = opponents(event.rounds), set(rest), []
        # Those with most still to meet go first, which keeps the extra rounds few.
        for one, other in combinations(sorted(free, key=lambda player: (len(met[player]), player)), 2):
            if one in free and other in free and other not in met[one]:
                tables.append(f.Table((one, other)))
                free -= {one, other}
        return (*tables, *(f.Table((player,)) for player in sorted(free)))


def _circle(event: Event, circle: list[int]) -> list[f.Table]:
    turn, size = len(event.rounds), _circle_rounds(len(circle))
    if turn >= size:
        return []
    pairs = [(turn, size)] if size < len(circle) else []
    pairs += [((turn + step) % size, (turn - step) % size) for step in range(1, size // 2 + 1)]
    tables = [fixed_table(event, sorted((circle[one], circle[other]))) for one, other in pairs]
    return [table for table in tables if len(table.missing) < 2]


def _circle_rounds(size: int) -> int:
    return size - 1 + size % 2
