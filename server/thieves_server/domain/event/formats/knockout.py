"""Knockout: a seeded bracket, in which those who go out in the same round share a place."""

from collections.abc import Callable

from thieves_protocol.errors import BadInput

from .. import facts as f
from ..standings import seeding
from ..state import Event
from .base import Correction, Tables
from .duels import Duels, fixed_table


class Knockout(Duels):
    eliminates = True
    cards_break_ties = False

    def planned_rounds(self, event: Event) -> int:
        if event.rounds and len(_survivors(event)) < 2:
            return len(event.rounds)
        return (self.size(event) - 1).bit_length()

    def is_out(self, event: Event) -> Callable[[int], bool]:
        alive = _survivors(event) if event.rounds else range(len(event.entrants))
        return lambda entrant: entrant not in alive

    def tables(self, event: Event, players: list[int]) -> Tables:
        if not event.rounds:
            return _bracket(players)
        alive, tables = _survivors(event), event.rounds[-1].tables
        return tuple(
            fixed_table(event, (player for player in upper.players + lower.players if player in alive))
            for upper, lower in zip(tables[::2], tables[1::2], strict=True)
        )

    def level_match_winner(self, event: Event, players: tuple[int, ...]) -> int:
        return min(players, key=lambda player: seeding(event.entrants[player]))

    def correct(self, entrant: int, table: tuple[int, ...], typed: str) -> list[Correction]:
        if len(table) != 2 or typed not in ("win", "loss"):
            raise BadInput("in a knockout, only a match can be corrected, to a win or a loss")
        return super().correct(entrant, table, typed)


def _survivors(event: Event) -> set[int]:
    """Those of the latest round who have not lost it."""
    round = event.rounds[-1]
    players = (player for table in round.tables for player in table.players)
    return {player for player in players if round.results is None or round.results[player].halves}


def _bracket(players: list[int]) -> Tables:
    """The best seeds meet last, and get the byes."""
    ranks = [0]
    while len(ranks) < len(players):
        ranks = [rank for upper in ranks for rank in (upper, 2 * len(ranks) - 1 - upper)]
    pairs = zip(ranks[::2], ranks[1::2], strict=True)
    return tuple(f.Table(tuple(players[rank] for rank in pair if rank < len(players))) for pair in pairs)
