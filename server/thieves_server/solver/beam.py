"""The beam: between one draw and the next, only the cheapest few positions are played on."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from heapq import heapify, heappop, heappush

from thieves_protocol.notation import HOME, WASTE

from .piles import NO_COLUMN, Pile, Piles
from .position import Position, drawn, redealt

# A move that is priced but not yet made: cost, tie-break, from where, source, target, length, and what
# becomes of the two piles. Most are never made, which is why they are kept this light. A length of 0
# offers the position itself.
Offer = tuple[int, int, Position, int, int, int, Pile, Pile]

_POLL_EVERY = 128
_NO_BAR = 1 << 29
# Flips a foundation's need from a card to the next of its suit.
_AFTER = [(1 if card % 13 == 12 else 3) << card for card in range(52)]


class OutOfTime(Exception):
    pass


class Beam:
    """Counts its effort in positions expanded. Its searches raise OutOfTime once `stop` says so."""

    def __init__(self, stop: Callable[[], bool] = lambda: False) -> None:
        self.effort = 0
        self._stop = stop

    def sweep(self, passes: list[Piles], start: Position, width: int) -> list[Position]:
        """Play through the stock once for each of `passes`. Returns a win alone, or the last positions."""
        arrivals = [start]
        for piles in passes:
            if piles is not passes[0]:
                arrivals = [self._redealt(piles, position) for position in arrivals]
            by_stock: defaultdict[int, list[Position]] = defaultdict(list)
            for position in arrivals:
                by_stock[position.stock.size].append(position)
            arrivals = []
            for left in range(max(by_stock), -1, -1):
                ending = not left and piles is passes[-1]
                starts = [drawn(piles, position) for position in arrivals] + by_stock[left]
                if ending:
                    # The beam widens here, so the moves that it had no room for get another chance.
                    for start in starts:
                        start.tops = 0
                arrivals = self.explore(piles, starts, 5 * width + 150 if ending else width)
                if not arrivals[0].shorter:
                    return arrivals
        return arrivals

    def explore(self, piles: Piles, starts: list[Position], width: int) -> list[Position]:
        """Up to `width` positions that need no draw, taken cheapest first; or a win alone.

        None of them has a safe card left to send home.
        """
        piles.forget_if_full()
        queue: list[Offer] = [
            (start.cost, order, start, 0, 0, 0, NO_COLUMN, NO_COLUMN) for order, start in enumerate(starts)
        ]
        heapify(queue)
        # The starts alone would fill the beam before anything that costs more than this.
        bar = sorted(start.cost for start in starts)[width - 1] if len(starts) >= width else _NO_BAR
        seen: set[int] = set()
        reached: list[Position] = []
        while queue and len(reached) < width:
            offer = heappop(queue)
            position = _made(offer, seen) if offer[5] else offer[2]
            if position is None or position.key in seen:
                continue
            seen.add(position.key)
            if not position.shorter:
                return [position]
            self.effort += 1
            if not self.effort % _POLL_EVERY:
                self.poll()
            waste, tops = position.waste, position.tops
            # Most draws turn a card that has nowhere to go.
            needed = position.taller | position.shorter
            idle = tops and not (position.spaces or waste.wants & tops or waste.bit & needed)
            if idle or _offer_moves(piles, position, queue, -self.effort << 8, bar):
                reached.append(position)
        return reached

    def poll(self) -> None:
        if self._stop():
            raise OutOfTime

    def _redealt(self, piles: Piles, position: Position) -> Position:
        self.poll()
        return redealt(piles, position)


def _made(offer: Offer, seen: set[int]) -> Position | None:
    cost, _, before, source, target, length, rest, grown = offer
    key, columns, waste = before.key, before.columns, before.waste
    key += rest.key - (waste if source == WASTE else columns[source]).key
    if target != HOME:
        key += grown.key - columns[target].key
    if key in seen:
        return None
    columns, taller, shorter = columns.copy(), before.taller, before.shorter
    if source == WASTE:
        lifted, waste = waste, rest
    else:
        lifted, columns[source] = columns[source], rest
    if target != HOME:
        columns[target] = grown
    elif lifted.bit & taller:
        taller ^= _AFTER[lifted.top]
    else:
        shorter ^= _AFTER[lifted.top]
    trail = (before.trail, source, target, length)
    return Position(columns, waste, before.stock, taller, shorter, cost, key, trail)


def _offer_moves(piles: Piles, position: Position, queue: list[Offer], order: int, bar: int) -> bool:
    """Queue the moves that cost at most `bar`. False if there is a safe card, which is then the only one."""
    columns, waste, cost, tops = position.columns, position.waste, position.cost + piles.toll, position.tops
    sources: Iterable[tuple[int, Pile]]
    if tops:
        # The columns' moves were weighed before the draw, and the good ones are in the beam already.
        sources, spaces = ((WASTE, waste),), position.spaces
    else:
        for pile in columns:
            tops |= pile.bit
        sources, spaces = enumerate((waste, *columns), WASTE), columns.count(NO_COLUMN)
        position.tops, position.spaces = tops, spaces
    safe = position.shorter & (tops | waste.bit)
    if safe:
        for source, pile in sources:
            if pile.bit & safe:
                rest = pile.below
                price = cost - pile.weight - (piles.space_gains[spaces] if rest is NO_COLUMN else 0)
                heappush(queue, (price, order, position, source, HOME, 1, rest, rest))
                return False
    taller, emptied = position.taller, piles.space_gains[spaces]
    reach = 26 if piles.runs else 1 << spaces
    for source, pile in sources:
        if pile.bit & taller:
            rest = pile.below
            price = cost - pile.weight - (emptied if rest is NO_COLUMN else 0)
            order += 1
            heappush(queue, (price, order, position, source, HOME, 1, rest, rest))
        if pile.wants & tops:
            rest, length = pile, 0
            while length < pile.run and length < reach:
                parents, rest, length = piles.parents[rest.top] & tops, rest.below, length + 1
                if not parents:
                    continue
                lifted = cost + rest.cost - pile.cost - (emptied if rest is NO_COLUMN else 0)
                for onto in columns:
                    if onto.bit & parents:
                        grown = piles.with_run(onto, pile, length)
                        price = lifted + grown.cost - onto.cost
                        if price <= bar:
                            order += 1
                            target = columns.index(onto)
                            heappush(queue, (price, order, position, source, target, length, rest, grown))
        if spaces and 0 < 2 * pile.run <= reach and (rest := pile.under_run) is not NO_COLUMN:
            price = cost + rest.cost - pile.cost + piles.space_gains[spaces - 1]
            if price <= bar:
                grown = piles.with_run(NO_COLUMN, pile, pile.run)
                order += 1
                target = columns.index(NO_COLUMN)
                heappush(queue, (price + grown.cost, order, position, source, target, pile.run, rest, grown))
    return True
