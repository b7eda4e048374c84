"""All-play: everyone races at one table, for a point for each player beaten and a half for each tie."""

from bisect import bisect_left, bisect_right

from msgspec.structs import replace

from thieves_protocol.errors import BadInput

from ...race.facts import Terms
from .. import facts as f
from ..scoring import DRAW, WIN, counted_deals, took_part
from ..state import Event
from .base import FormatRules, Tables, parse_halves

USUAL_ROUNDS = 5


class AllPlay(FormatRules):
    scoring = "A point for each player beaten, a half for each tie. Then most cards home."

    def check_terms(self, terms: Terms) -> None:
        if terms.best_of != 1:
            raise BadInput("best of N is for tables of two: choose swiss, round-robin or knockout")

    def planned_rounds(self, event: Event) -> int:
        return event.plan.rounds or USUAL_ROUNDS

    def tables(self, event: Event, players: list[int]) -> Tables:
        return (f.Table(tuple(players)),)

    def seats_to_fill(self, event: Event) -> list[tuple[int, int]]:
        players = () if counted_deals(event) else event.rounds[-1].tables[0].players
        return [(0, player) for player in players if event.is_in(player)]

    def results(self, event: Event) -> tuple[f.RoundResult, ...]:
        scores = next(iter(counted_deals(event)), {})
        places = sorted(score.place for score in scores.values())
        return tuple(_result(it, scores.get(it), places) for it in event.rounds[-1].tables[0].players)

    def correct(self, event: Event, table: list[f.RoundResult], typed: str) -> list[f.RoundResult]:
        return [replace(table[0], halves=parse_halves(typed, len(table) - 1))]


def _result(player: int, score: f.Score | None, places: list[int]) -> f.RoundResult:
    if score is None or not took_part(score):
        return f.RoundResult(player, "absent" if score and score.status == "absent" else "forfeit")
    ahead, ahead_or_level = bisect_left(places, score.place), bisect_right(places, score.place)
    halves = WIN * (len(places) - ahead_or_level) + DRAW * (ahead_or_level - ahead - 1)
    return f.RoundResult(player, "played", halves, score.home, place=score.place)
