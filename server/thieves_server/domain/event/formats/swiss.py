"""Swiss: each round pairs players with similar points who have not met. Buchholz breaks ties."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from thieves_protocol.text import spell_points

from .. import facts as f
from ..standings import BuchholzTerm, halves_of
from ..state import Event
from .base import Search, Tables
from .duels import Duels, opponents
from .swiss_pairing import Contender, load_library, search

_FEWEST_ROUNDS = 3


class Swiss(Duels):
    scoring = (
        "Points, then Buchholz, then cards home. Buchholz adds up the opponents' points, with a half"
        " for each round that they missed; a bye adds one's own."
    )
    buchholz = True

    def planned_rounds(self, event: Event) -> int:
        size = self.size(event)
        return event.plan.rounds or max((size - 1).bit_length(), min(_FEWEST_ROUNDS, size - 1))

    def tables(self, event: Event, players: list[int]) -> Tables | Search:
        if not event.rounds and not event.apart:
            return _top_half_against_bottom(players)
        halves = {row.entrant: round(2 * row.points) for row in self.standings(event)}
        ranked = [number for number in halves if event.is_in(number)] if event.rounds else players
        met = opponents(event.rounds)
        byes = Counter(it.players[0] for round in event.rounds for it in round.tables if len(it.players) == 1)
        field = [Contender(number, halves[number], byes[number], met[number]) for number in ranked]
        later_rounds = self.planned_rounds(event) - len(event.rounds) - 1
        return partial(search, field, event.apart, later_rounds, opening=not event.rounds)

    def can_keep_apart(self, event: Event) -> bool:
        return True

    def preparation(self) -> Callable[[], None]:
        return load_library

    def buchholz_terms(self, event: Event) -> list[dict[int, BuchholzTerm]]:
        """An opponent counts for their points, and a bye for one's own.

        Each round for which the opponent was not paired adds a half, so that nobody suffers for having
        met someone who went home.
        """
        rounds = event.closed_rounds
        halves = halves_of(rounds)
        missed = Counter(it for round in rounds for it in halves if it not in (round.results or ()))

        def term(me: int, other: int) -> BuchholzTerm:
            if me == other:
                return BuchholzTerm(halves[me] / 2, "own points")
            points, gaps = halves[other] / 2, missed[other]
            why = f"their {spell_points(points)} + {gaps} missed × 0.5" if gaps else "their points"
            return BuchholzTerm(points + gaps / 2, why)

        return [
            {
                me: term(me, other)
                for table in round.tables
                for me, other in zip(table.players, reversed(table.players), strict=True)
            }
            for round in rounds
        ]


def _top_half_against_bottom(players: list[int]) -> Tables:
    half = len(players) // 2
    pairs = [f.Table((players[rank], players[rank + half])) for rank in range(half)]
    return (*pairs, *(f.Table((player,)) for player in players[2 * half :]))
