"""Swiss pairing, as a weighted matching. It can take seconds, so it gets plain data and runs elsewhere."""

from typing import NamedTuple

_NEAREST = 8
_WIDEN_BY = 4
_BYE = -1


class Contender(NamedTuple):
    number: int
    halves: int
    byes: int
    met: frozenset[int]


def pair_swiss(field: list[Contender]) -> list[tuple[int, ...]] | None:
    """The tables for a field given best first, or None if some pair would have to meet again.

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
            return [tuple(field[rank].number for rank in table) for table in tables]
        if everyone:
            return None
        reach *= _WIDEN_BY


def _match(field: list[Contender], reach: int, in_line: list[int]) -> set[tuple[int, int]]:
    # Imported here: it takes longer to load than all the rest of the server.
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
