"""What the formats with tables of two share: a match is worth a point, and may be a best of N.

Absence from any game loses the whole match, so that it holds nobody up twice. A forfeit loses only that game.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import permutations

from msgspec.structs import replace

from thieves_protocol.messages.events import Outcome

from ...race.facts import Occupant
from ...race.ranking import match_goes_on, match_leader
from .. import facts as f
from ..scoring import DRAW, WIN, Scores, counted_deals, tally, took_part
from ..state import Event, Round
from .base import FormatRules, Search, Tables, parse_halves

_HALVES: dict[Outcome, int] = {"win": WIN, "draw": DRAW}
_BOTH_SIDES: dict[str, tuple[Outcome, Outcome]] = {
    "win": ("win", "loss"),
    "draw": ("draw", "draw"),
    "loss": ("loss", "win"),
}


class Duels(FormatRules):
    duels = True
    bye_halves = WIN

    def level_match_winner(self, event: Event, players: tuple[int, ...]) -> int | None:
        """Who wins a match that is level on games and cards. None makes it a draw."""
        return None

    def size(self, event: Event) -> int:
        """How many were in the first round, or would be."""
        return max(len(founders(event) or self.field(event)), 2)

    def complete(self, event: Event, by_hand: Tables, rest: list[int]) -> Tables | Search:
        if len(rest) < 2:
            return tuple(f.Table((player,)) for player in rest)
        away = (it if it.number in rest else replace(it, attendance="expected") for it in event.entrants)
        return self.tables(replace(event, entrants=tuple(away)), rest)

    def seats_to_fill(self, event: Event) -> list[tuple[int, int]]:
        deals = counted_deals(event)
        return [
            (number, player)
            for number, table in enumerate(event.rounds[-1].tables)
            if len(table.players) == 2 and _undecided(event, table, deals) and not _gone(event, table, deals)
            for player in table.players
        ]

    def results(self, event: Event) -> tuple[f.RoundResult, ...]:
        deals = counted_deals(event)
        return tuple(it for table in event.rounds[-1].tables for it in self._results_at(event, table, deals))

    def correct(self, event: Event, table: list[f.RoundResult], typed: str) -> list[f.RoundResult]:
        if len(table) == 2 and typed in _BOTH_SIDES:
            sides = zip(table, _BOTH_SIDES[typed], strict=True)
            return [replace(it, outcome=outcome, halves=_HALVES.get(outcome, 0)) for it, outcome in sides]
        other_choices = "win, draw, loss, or " if len(table) == 2 else ""
        return [replace(table[0], halves=parse_halves(typed, 1, other_choices))]

    def _results_at(self, event: Event, table: f.Table, deals: list[Scores]) -> Iterator[f.RoundResult]:
        if len(table.players) < 2:
            for it in table.players:
                bye = f.RoundResult(it, "bye", self.bye_halves)
                yield f.RoundResult(it, "absent") if table.missing else bye
            return
        gone = _gone(event, table, deals)
        tallies = {player: tally(player, table, deals) for player in table.players}
        winner = None if gone else self._winner(event, tallies)
        for player, mine in tallies.items():
            outcome: Outcome
            if gone:
                outcome = gone.get(player, "win")
            elif winner is None or winner == player:
                outcome = "draw" if winner is None else "win"
            else:
                last = [scores[player] for scores in deals if player in scores][-1]
                outcome = "loss" if took_part(last) else "forfeit"
            yield f.RoundResult(player, outcome, _HALVES.get(outcome, 0), mine.earlier_home, mine.wins)

    def _winner(self, event: Event, tallies: dict[int, Occupant]) -> int | None:
        leader = match_leader(*tallies.values())
        return int(leader.player) if leader else self.level_match_winner(event, tuple(tallies))


def founders(event: Event) -> list[int]:
    """Those who were in the first round."""
    return sorted(player for round in event.rounds[:1] for table in round.tables for player in table.players)


def opponents(rounds: Iterable[Round]) -> defaultdict[int, Counter[int]]:
    """Whom each entrant has met, and how often."""
    met: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for round in rounds:
        for table in round.tables:
            for me, other in permutations(table.players, 2):
                met[me][other] += 1
    return met


def repeats(earlier: Iterable[Round], tables: Tables) -> Tables:
    """The tables whose two players have met in an earlier round."""
    met = {frozenset(table.players) for round in earlier for table in round.tables}
    return tuple(table for table in tables if len(table.players) == 2 and frozenset(table.players) in met)


def fixed_table(event: Event, due: Iterable[int]) -> f.Table:
    """A table that was decided in advance, at which anyone who has since withdrawn is missing."""
    players = tuple(due)
    return f.Table(players, tuple(player for player in players if not event.is_in(player)))


def _undecided(event: Event, table: f.Table, deals: list[Scores]) -> bool:
    one, other = (tally(player, table, deals) for player in table.players)
    played = sum(table.players[0] in scores for scores in deals)
    return match_goes_on(one, other, played, event.plan.options.best_of)


def _gone(event: Event, table: f.Table, deals: list[Scores]) -> dict[int, Outcome]:
    """Those who lose the match whatever its score."""
    gone: dict[int, Outcome] = {}
    undecided = _undecided(event, table, deals)
    for player in table.players:
        statuses = {scores[player].status for scores in deals if player in scores}
        if player in table.missing or "absent" in statuses:
            gone[player] = "absent"
        elif undecided and not event.is_in(player):
            gone[player] = "forfeit" if event.entrants[player].attendance == "withdrawn" else "absent"
        elif not undecided and statuses == {"forfeit"}:
            gone[player] = "forfeit"
    return gone
