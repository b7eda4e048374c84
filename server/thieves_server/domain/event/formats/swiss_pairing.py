"""One Swiss round, as the cheapest matching. Players are known here by rank, and the bye comes last.

What a pairing should avoid, worst first: seating those who are kept apart, a repeated pair, a second bye, a
repeat in a later round, a bye for any but the lowest ranked, differences in points, and differences in rank.
"""

from collections.abc import Iterable, Mapping
from itertools import combinations, takewhile
from typing import NamedTuple

from .. import facts as f
from .base import Tables
from .lookahead import Costs, Pair, cheapest_first, furthest_reaching

_SMALL_FIELD = 20
_NEAREST = 8
_WIDEN_BY = 4


class Contender(NamedTuple):
    number: int
    halves: int
    byes: int
    met: Mapping[int, int]  # how often, by the opponent's number


class _Round:
    def __init__(self, field: list[Contender], apart: frozenset[frozenset[int]], opening: bool) -> None:
        self.field, self.apart, self.size = field, apart, len(field)
        # The first round sets the top half against the bottom half, and later ones pair neighbours.
        self.ideal_gap = self.size // 2 if opening else 0
        in_line = sorted(range(self.size), key=lambda rank: (field[rank].byes, -rank))
        self.byes = [(rank, self.size) for rank in in_line] if self.size % 2 else []

    def is_apart(self, pair: Pair) -> bool:
        return pair[1] < self.size and frozenset(self.field[rank].number for rank in pair) in self.apart

    def meetings(self, pair: Pair) -> int:
        one = self.field[pair[0]]
        return one.met.get(self.field[pair[1]].number, 0) if pair[1] < self.size else one.byes

    def faults(self, pair: Pair) -> tuple[int, ...]:
        """What matters more than the later rounds, worst first."""
        count = self.meetings(pair)
        return (self.is_apart(pair), count > 0, count**2, 0) if pair[1] < self.size else (0, 0, 0, count)

    def flaws(self, pair: Pair) -> tuple[int, ...]:
        """What matters less than the later rounds, worst first."""
        one, other = pair
        if other == self.size:
            return self.byes.index(pair), 0, 0
        if half := self.ideal_gap:
            return 0, (one < half) == (other < half), (other - one - half) ** 2
        return 0, (self.field[one].halves - self.field[other].halves) ** 2, other - one

    def costs(self, pairs: list[Pair]) -> Costs:
        """Each fault or flaw outweighs all the lesser ones of a whole round together."""
        parts = {pair: self.faults(pair) + self.flaws(pair) for pair in pairs}
        costs = dict.fromkeys(pairs, 0)
        for index, column in enumerate(zip(*parts.values(), strict=True)):
            weight = max(column) * self.size + 1
            costs = {pair: cost * weight + parts[pair][index] for pair, cost in costs.items()}
        return costs

    def total_faults(self, pairs: Iterable[Pair]) -> list[int]:
        return [sum(column) for column in zip(*map(self.faults, pairs), strict=True)]

    def least_used(self, pairs: list[Pair]) -> list[Pair]:
        """Those that have not met. Once all have, those that have not met twice, and so on."""
        allowed = [pair for pair in pairs if not self.is_apart(pair)]
        fewest = min(map(self.meetings, allowed), default=0)
        return [pair for pair in allowed if self.meetings(pair) == fewest]


def search(
    field: list[Contender], apart: frozenset[frozenset[int]], later_rounds: int, opening: bool
) -> Tables:
    """The tables for a field of at least two, given best first."""
    round = _Round(field, apart, opening)
    pairs = _pair_small(round, later_rounds) if round.size <= _SMALL_FIELD else _pair_large(round)
    tables = [tuple(rank for rank in sorted(pair) if rank < round.size) for pair in pairs]
    tables.sort(key=lambda table: (-len(table), table))
    return tuple(f.Table(tuple(field[rank].number for rank in table)) for table in tables)


def load_library() -> None:
    _match({})


def _pair_small(round: _Round, later_rounds: int) -> Iterable[Pair]:
    duels = list(combinations(range(round.size), 2))
    seats = round.size + round.size % 2
    pairings = cheapest_first(seats, round.costs(duels + round.byes))
    best = next(pairings)
    fewest = round.total_faults(best)
    others = takewhile(lambda pairs: round.total_faults(pairs) == fewest, pairings)
    unused = round.least_used(duels) + round.least_used(round.byes)
    return furthest_reaching(best, others, seats, unused, later_rounds)


def _pair_large(round: _Round) -> Iterable[Pair]:
    """Only faultless pairs of near ranks are tried at first, since time grows fast with their number."""
    reach = _NEAREST
    while reach < round.size:
        gaps = range(max(round.ideal_gap - reach, 1), round.ideal_gap + reach + 1)
        near = ((one, one + gap) for one in range(round.size) for gap in gaps if one + gap < round.size)
        pairs = _match(round.costs([pair for pair in near if not any(round.faults(pair))] + round.byes[:1]))
        if 2 * len(pairs) >= round.size:
            return pairs
        reach *= _WIDEN_BY
    return _match(round.costs([*combinations(range(round.size), 2), *round.byes]))


def _match(costs: Costs) -> set[Pair]:
    # It is imported here because it takes longer to load than all the rest of the server.
    import networkx

    ceiling = max(costs.values(), default=0) + 1
    graph: networkx.Graph[int] = networkx.Graph()
    graph.add_weighted_edges_from((one, other, ceiling - cost) for (one, other), cost in costs.items())
    return set(networkx.max_weight_matching(graph, maxcardinality=True))
