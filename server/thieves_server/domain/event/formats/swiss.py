"""Swiss: each round pairs players with similar points who have not met. Buchholz breaks ties."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from thieves_protocol.errors import Refusal, RefusalCode

from .. import facts as f
from ..standings import BuchholzTerm, halves_of
from ..state import Event
from .base import Search, Tables
from .duels import Duels, opponents

_FEWEST_ROUNDS = 3
_NEAREST = 8
_WIDEN_BY = 4
_BYE = -1


class Contender(NamedTuple):
    number: int
    halves: int
    byes: int
    met: frozenset[int]


class Swiss(Duels):
    def planned_rounds(self, event: Event) -> int:
        size = self.size(event)
        return event.plan.rounds or max((size - 1).bit_length(), min(_FEWEST_ROUNDS, size - 1))

    def tables(self, event: Event, players: list[int]) -> Tables | Search:
        if not event.rounds:
            return _top_half_against_bottom(players)
        met = opponents(event)
        byes = Counter(table.players for round in event.rounds for table in round.tables)
        field = [
            Contender(number, row.halves, byes[(number,)], frozenset(met[number]))
            for row in self.standings(event)
            if event.is_in(number := row.entrant.number)
        ]
        return partial(_search, field, len(event.rounds) + 1)

    def preparation(self) -> Callable[[], None]:
        return _load_library

    def buchholz_terms(self, event: Event) -> list[dict[int, BuchholzTerm]]:
        """An opponent counts for their points, and a bye for one's own.

        Each round for which the opponent was not paired adds a half, so that nobody suffers for having
        met someone who went home.
        """
        rounds = event.closed_rounds
        halves = halves_of(rounds)
        missed = {
            entrant: sum(entrant not in (round.results or ()) for round in rounds) for entrant in halves
        }
        return [
            {
                me: BuchholzTerm(halves[me], None)
                if me == other
                else BuchholzTerm(halves[other] + missed[other], other, missed[other])
                for table in round.tables
                for me, other in zip(table.players, reversed(table.players), strict=True)
            }
            for round in rounds
        ]


def _top_half_against_bottom(players: list[int]) -> Tables:
    half = len(players) // 2
    pairs = [f.Table((players[rank], players[rank + half])) for rank in range(half)]
    return (*pairs, *(f.Table((player,)) for player in players[2 * half :]))


def _load_library() -> None:
    _match([], 0, [])


def _search(field: list[Contender], round: int) -> Tables:
    """The tables for a field given best first, as a weighted matching. Raises Refusal.

    The bye goes to the lowest ranked of those with fewest byes, unless only another choice lets the
    rest be paired. Then differences in points are kept small, and after that differences in rank.
    """
    in_line = sorted(range(len(field)), key=lambda rank: (field[rank].byes, -rank)) if len(field) % 2 else []
    reach = _NEAREST
    while True:
        everyone = reach >= len(field)
        pairs = _match(field, reach, in_line if everyone else in_line[:1])
        if 2 * len(pairs) >= len(field):
            tables = [tuple(sorted(rank for rank in pair if rank != _BYE)) for pair in pairs]
            tables.sort(key=lambda table: (-len(table), table))
            return tuple(f.Table(tuple(field[rank].number for rank in table)) for table in tables)
        if everyone:
            reason = f"no pairing exists for round {round} in which no pair meets again"
            raise Refusal(RefusalCode.NO_PAIRING, reason)
        reach *= _WIDEN_BY


def _match(field: list[Contender], reach: int, in_line: list[int]) -> set[tuple[int, int]]:
    # It is imported here because it takes longer to load than all the rest of the server.
    import networkx

    size = len(field)
    costs = {
        (rank, other): (one.halves - field[other].halves) ** 2 * size**2 + other - rank
        for rank, one in enumerate(field)
        for other in range(rank + 1, min(rank + reach + 1, size))
        if field[other].number not in one.met
    }
    beyond_all = max(costs.values(), default=0) * size + 1
    costs |= {(rank, _BYE): turn * beyond_all for turn, rank in enumerate(in_line)}
    ceiling = max(costs.values(), default=0) + 1
    graph: networkx.Graph[int] = networkx.Graph()
    graph.add_weighted_edges_from((one, other, ceiling - cost) for (one, other), cost in costs.items())
    return set(networkx.max_weight_matching(graph, maxcardinality=True))
