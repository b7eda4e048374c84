"""From a round's deals to its marks, and which tables have more to play.

Whoever is absent or forfeits scores nothing, and no cards. Absence from any game of a best of N loses
the match, so that it holds nobody up twice; a forfeit loses only that game.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from thieves_protocol.messages.events import Outcome

from ..race import facts as race_facts
from ..race.ranking import match_goes_on, match_leader
from . import facts as f
from .standings import seeding
from .state import Event

WIN, DRAW = 2, 1

Scores = dict[int, f.Score]


def seats_to_fill(event: Event) -> list[tuple[int, int]]:
    """The table and entrant of each seat in the open round's next deal. Empty if it needs none."""
    tables, games = event.rounds[-1].tables, counted_games(event)
    if event.plan.format == "all-play":
        return [] if games else [(0, player) for player in tables[0].players if event.is_in(player)]
    return [
        (number, player)
        for number, table in enumerate(tables)
        if len(table.players) == 2 and _undecided(event, table, games) and not _gone(event, table, games)
        for player in table.players
    ]


def marks(event: Event) -> tuple[f.Mark, ...]:
    """For the open round, once it has no seats to fill."""
    tables, games = event.rounds[-1].tables, counted_games(event)
    if event.plan.format == "all-play":
        return tuple(_all_play_marks(tables[0], games[0] if games else {}))
    return tuple(mark for table in tables for mark in _table_marks(event, table, games))


def counted_games(event: Event) -> list[Scores]:
    """The scores of the latest round's deals that are over and not void."""
    return [
        {score.entrant: score for score in game.scored.scores}
        for game in event.rounds[-1].games
        if game.scored and game.scored.scores and not game.voided
    ]


def tally(player: int, table: f.Table, games: list[Scores]) -> race_facts.Entrant:
    """The games that a player has won at a table of two, and their cards home in all."""
    wins = home = 0
    for scores in games:
        if player in scores and _took_part(mine := scores[player]):
            wins += any(mine.place < scores[other].place for other in table.players)
            home += mine.home
    return race_facts.Entrant(str(player), "", wins=wins, earlier_home=home)


def _all_play_marks(table: f.Table, scores: Scores) -> Iterator[f.Mark]:
    places = sorted(score.place for score in scores.values())
    for player in table.players:
        score = scores.get(player)
        if score is None or not _took_part(score):
            yield f.Mark(player, "absent" if score and score.status == "absent" else "forfeit")
            continue
        ahead, ahead_or_level = bisect_left(places, score.place), bisect_right(places, score.place)
        halves = WIN * (len(places) - ahead_or_level) + DRAW * (ahead_or_level - ahead - 1)
        yield f.Mark(player, "played", halves, score.home, place=score.place)


def _table_marks(event: Event, table: f.Table, games: list[Scores]) -> Iterator[f.Mark]:
    if len(table.players) < 2:
        # In a round-robin everyone sits out as often, so a bye is worth nothing.
        halves = 0 if event.plan.format == "round-robin" else WIN
        for player in table.players:
            yield f.Mark(player, "absent") if table.missing else f.Mark(player, "bye", halves)
        return
    gone = _gone(event, table, games)
    tallies = {player: tally(player, table, games) for player in table.players}
    winner = None if gone else _winner(event, tallies)
    for player, mine in tallies.items():
        outcome: Outcome
        if gone:
            outcome = gone.get(player, "win")
        elif winner is None or winner == player:
            outcome = "draw" if winner is None else "win"
        else:
            last = [scores[player] for scores in games if player in scores][-1]
            outcome = "loss" if _took_part(last) else "forfeit"
        yield f.Mark(
            player, outcome, {"win": WIN, "draw": DRAW}.get(outcome, 0), mine.earlier_home, mine.wins
        )


def _winner(event: Event, tallies: dict[int, race_facts.Entrant]) -> int | None:
    if leader := match_leader(*tallies.values()):
        return int(leader.player)
    if event.plan.format == "knockout":
        return min(tallies, key=lambda player: seeding(event.entrants[player]))
    return None


def _undecided(event: Event, table: f.Table, games: list[Scores]) -> bool:
    one, other = (tally(player, table, games) for player in table.players)
    played = sum(table.players[0] in scores for scores in games)
    return match_goes_on(one, other, played, event.plan.options.best_of)


def _gone(event: Event, table: f.Table, games: list[Scores]) -> dict[int, Outcome]:
    """Those who lose the match whatever its score."""
    gone: dict[int, Outcome] = {}
    undecided = _undecided(event, table, games)
    for player in table.players:
        statuses = {scores[player].status for scores in games if player in scores}
        if player in table.missing or "absent" in statuses:
            gone[player] = "absent"
        elif undecided and not event.is_in(player):
            gone[player] = "forfeit" if event.entrants[player].attendance == "withdrawn" else "absent"
        elif not undecided and statuses == {"forfeit"}:
            gone[player] = "forfeit"
    return gone


def _took_part(score: f.Score) -> bool:
    return score.status not in ("forfeit", "absent")
