"""Finding, in a small field, a pairing after which the later rounds can still be paired.

Seats are numbered from 0 and are even in number. A set of them is held as the bits of an integer.
"""

import heapq
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, islice, tee

Pair = tuple[int, int]  # the lower seat first
Pairing = tuple[Pair, ...]
Costs = dict[Pair, int]
_Graph = list[int]  # for each seat, those that it may still meet

# Ten seats can be paired in 945 ways, so up to there every one is tried.
_MOST_PAIRINGS = 1000
# Proving that rounds cannot be paired can take very long. Steps are counted so that the result is repeatable.
_STEPS_FOR_ONE_PAIRING = 10_000
_STEPS_FOR_ONE_DEPTH = 100_000


def cheapest_first(seats: int, costs: Costs) -> Iterator[Pairing]:
    """Every way to pair all the seats. Each pair must have a cost."""

    options = [
        [((one, other), 1 << one | 1 << other, costs[one, other]) for other in range(one + 1, seats)]
        for one in range(seats)
    ]

    def of_lowest(free: int) -> list[tuple[Pair, int, int]]:
        return options[(free & -free).bit_length() - 1]

    @cache
    def least(free: int) -> int:
        return min([cost + least(free ^ two) for _, two, cost in of_lowest(free) if free & two == two] or [0])

    everyone = (1 << seats) - 1
    queue: list[tuple[int, Pairing, int]] = [(least(everyone), (), everyone)]
    while queue:
        total, pairs, free = heapq.heappop(queue)
        if not free:
            yield pairs
            continue
        for pair, two, cost in of_lowest(free):
            if free & two == two:
                rest = free ^ two
                heapq.heappush(queue, (total - least(free) + cost + least(rest), (*pairs, pair), rest))


def furthest_reaching(
    best: Pairing, others: Iterator[Pairing], seats: int, unused: list[Pair], rounds: int
) -> Pairing:
    """The first pairing that leaves enough `unused` pairs for so many more rounds, or else for the most."""
    graph = _toggle([0] * seats, unused)
    depths = range(min(rounds, *(it.bit_count() for it in graph)), 0, -1)
    choices = tee(islice(chain([best], others), _MOST_PAIRINGS), len(depths))
    for depth, pairings in zip(depths, choices, strict=True):
        spent = 0
        for pairing in pairings:
            planner = _Planner()
            if planner.can_pair(_toggle(graph, set(pairing).intersection(unused)), depth):
                return pairing
            if (spent := spent + planner.steps) > _STEPS_FOR_ONE_DEPTH:
                break
    return best


class _Planner:
    def __init__(self) -> None:
        self.steps = 0

    def can_pair(self, graph: _Graph, rounds: int) -> bool:
        """Whether so many rounds can be paired with no pair used twice. False, too, once out of steps."""
        while rounds:
            one = min(range(len(graph)), key=lambda seat: graph[seat].bit_count())
            if graph[one].bit_count() < rounds or self.steps > _STEPS_FOR_ONE_PAIRING:
                return False
            # The order of the rounds does not matter, so a pair is either in the next one or in none.
            other = graph[one].bit_length() - 1
            graph = _toggle(graph, [(one, other)])
            rest = self._pairings(graph, (1 << len(graph)) - 1 ^ 1 << one ^ 1 << other)
            if any(self.can_pair(_toggle(graph, pairs), rounds - 1) for pairs in rest):
                return True
        return True

    def _pairings(self, graph: _Graph, free: int) -> Iterator[Pairing]:
        self.steps += 1
        if not free:
            yield ()
        elif self.steps <= _STEPS_FOR_ONE_PAIRING:
            one = min(_members(free), key=lambda seat: (graph[seat] & free).bit_count())
            for other in _members(graph[one] & free):
                for pairs in self._pairings(graph, free ^ 1 << one ^ 1 << other):
                    yield (*pairs, (one, other))


def _members(seats: int) -> list[int]:
    return [seat for seat in range(seats.bit_length()) if seats >> seat & 1]


def _toggle(graph: _Graph, pairs: Iterable[Pair]) -> _Graph:
    """A copy in which each of these pairs is added if it was missing, and removed if it was there."""
    changed = graph.copy()
    for one, other in pairs:
        changed[one] ^= 1 << other
        changed[other] ^= 1 << one
    return changed
