"""Knockout: a seeded bracket, in which those who go out in the same round share a place.

A match for third place is the last table of the last round. It is worth a half, which keeps its winner
below the beaten finalist.
"""

from collections.abc import Callable

from msgspec.structs import replace

from thieves_protocol.errors import BadInput, Refusal, RefusalCode

from .. import facts as f
from ..scoring import DRAW
from ..standings import seeding
from ..state import Event
from .base import Tables
from .duels import Duels, fixed_table


class Knockout(Duels):
    scoring = (
        "A point for each round survived; a dead heat goes to the higher seed. Those who go out"
        " together share a place, unless they play for third, which is worth a half."
    )
    eliminates = True
    cards_break_ties = False

    def planned_rounds(self, event: Event) -> int:
        if event.rounds and len(self._survivors(event)) < 2 and not self._due_to_play_for_third(event):
            return len(event.rounds)
        return (self.size(event) - 1).bit_length()

    def is_out(self, event: Event) -> Callable[[int], bool]:
        if not event.rounds:
            return lambda entrant: False
        alive = self._survivors(event).union(self._due_to_play_for_third(event))
        if event.phase == "playing":
            alive.update(self._playing_for_third(event))
        return lambda entrant: entrant not in alive

    def plays_for_third(self, event: Event, round: int) -> bool:
        # A bracket halves in each round, so only this match can leave two tables after two.
        return round > 0 and len(event.rounds[round - 1].tables) == len(event.rounds[round].tables) == 2

    def can_keep_apart(self, event: Event) -> bool:
        return not event.rounds

    def tables(self, event: Event, players: list[int]) -> Tables:
        if not event.rounds:
            return _kept_apart(_bracket(players), event.apart)
        alive, tables = self._survivors(event), event.rounds[-1].tables
        bracket = tuple(
            fixed_table(event, (player for player in upper.players + lower.players if player in alive))
            for upper, lower in zip(tables[::2], tables[1::2], strict=True)
        )
        return (*bracket, f.Table(beaten)) if (beaten := self._due_to_play_for_third(event)) else bracket

    def complete(self, event: Event, by_hand: Tables, rest: list[int]) -> Tables:
        if event.rounds:
            raise Refusal(
                RefusalCode.STARTED, "the bracket is drawn, so only its first round is paired by hand"
            )
        left = len(_bracket(self.field(event))) - len(by_hand)
        if not left <= len(rest) <= 2 * left:
            raise BadInput(
                f"the bracket has {left + len(by_hand)} tables, which those do not fit: change the byes"
            )
        opponents = rest[left:][::-1]
        byes = left - len(opponents)
        seats = [(it,) for it in rest[:byes]] + list(zip(rest[byes:left], opponents, strict=True))
        return _kept_apart(tuple(map(f.Table, seats)), event.apart)

    def level_match_winner(self, event: Event, players: tuple[int, ...]) -> int:
        return min(players, key=lambda player: seeding(event.entrants[player]))

    def results(self, event: Event) -> tuple[f.RoundResult, ...]:
        return tuple(self._at_its_worth(event, it) for it in super().results(event))

    def correct(self, event: Event, table: list[f.RoundResult], typed: str) -> list[f.RoundResult]:
        if len(table) != 2 or typed not in ("win", "loss"):
            raise BadInput("in a knockout, only a match can be corrected, to a win or a loss")
        return [self._at_its_worth(event, it) for it in super().correct(event, table, typed)]

    def _at_its_worth(self, event: Event, result: f.RoundResult) -> f.RoundResult:
        for_third = result.entrant in self._playing_for_third(event)
        return replace(result, halves=min(result.halves, DRAW)) if for_third else result

    def _survivors(self, event: Event) -> set[int]:
        """Those in the bracket's latest round who have not lost it."""
        round, third = event.rounds[-1], self._playing_for_third(event)
        players = (player for table in round.tables for player in table.players if player not in third)
        return {player for player in players if round.results is None or round.results[player].halves}

    def _playing_for_third(self, event: Event) -> tuple[int, ...]:
        latest = len(event.rounds) - 1
        return event.rounds[latest].tables[-1].players if self.plays_for_third(event, latest) else ()

    def _due_to_play_for_third(self, event: Event) -> tuple[int, ...]:
        """The beaten semi-finalists, if both of them and both finalists are there for the last round."""
        tables = event.rounds[-1].tables
        if not event.plan.third_place or len(tables) != 2 or self._playing_for_third(event):
            return ()
        alive = self._survivors(event)
        beaten = tuple(it for table in tables for it in table.players if it not in alive and event.is_in(it))
        return beaten if len(beaten) == len(alive) == 2 else ()


def _bracket(players: list[int]) -> Tables:
    """The best seeds meet last, and get the byes."""
    ranks = [0]
    while len(ranks) < len(players):
        ranks = [rank for upper in ranks for rank in (upper, 2 * len(ranks) - 1 - upper)]
    pairs = zip(ranks[::2], ranks[1::2], strict=True)
    return tuple(f.Table(tuple(players[rank] for rank in pair if rank < len(players))) for pair in pairs)


def _kept_apart(tables: Tables, apart: frozenset[frozenset[int]]) -> Tables:
    """Where two should not meet, the lower seed changes places with the last player of another table."""
    seats = [list(table.players) for table in tables]
    for one in seats:
        for other in sorted(seats, key=len, reverse=True) if frozenset(one) in apart else ():
            swapped = [*one[:-1], other[-1]], [*other[:-1], one[-1]]
            if other is not one and not any(frozenset(table) in apart for table in swapped):
                one[:], other[:] = swapped
                break
    return tuple(f.Table(tuple(table)) for table in seats)
