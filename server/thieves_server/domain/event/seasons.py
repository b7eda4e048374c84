"""A season's table: the sum of each player's points in its events, or in their best few."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from thieves_protocol.messages import evenings
from thieves_protocol.messages.tables import Cell, Column, Table
from thieves_protocol.text import spell_points

from ..tables import Field, figures, places, tabulate
from .standings import halves_of
from .state import Entrant, Event


def date_of(event: Event) -> int:
    dealt = (deal.dealt.date for round in event.rounds for deal in round.deals)
    return next(dealt, event.starts_at or event.plan.date)


def season_table(
    name: str,
    events: Sequence[Event],
    best: int,
    identify: Callable[[Entrant], str],
    names: Mapping[str, str],
) -> evenings.Season:
    """`identify` gives an entrant's ID, and `names` what each ID is called now."""
    events = sorted((event for event in events if event.closed_rounds), key=date_of)
    each: defaultdict[str, list[float | None]] = defaultdict(lambda: [None] * len(events))
    shown = {}
    for index, event in enumerate(events):
        for number, halves in halves_of(event.rounds).items():
            if not (entrant := event.entrants[number]).bot:
                player = identify(entrant)
                each[player][index] = (each[player][index] or 0) + halves / 2
                shown[player] = names.get(player, entrant.name)
    totals = {
        player: sum(sorted(filter(None, points), reverse=True)[: best or None])
        for player, points in each.items()
    }
    ordered = sorted(totals.values(), reverse=True)
    rows = [
        evenings.SeasonRow(
            name=shown[player], place=ordered.index(total) + 1, points=total, each=each[player]
        )
        for player, total in totals.items()
    ]
    listed = [
        evenings.SeasonEvent(event=it.id, name=it.plan.name, date=date_of(it), final=it.finished)
        for it in events
    ]
    season = evenings.Season(name, listed, sorted(rows, key=lambda row: (row.place, row.name)), best)
    season.table = _for_people(season)
    return season


def _for_people(season: evenings.Season) -> Table:
    def event(index: int, date: int) -> Field[evenings.SeasonRow]:
        return Column("", True, 2, date), lambda it: Cell(
            "·" if (points := it.each[index]) is None else spell_points(points), "faint"
        )

    fields: list[Field[evenings.SeasonRow]] = [
        places(lambda it: it.place),
        (Column("Player"), lambda it: Cell(it.name, "player")),
        figures("Points", lambda it: it.points, "strong"),
        figures("Events", lambda it: len(it.each) - it.each.count(None), "faint", 1),
        *(event(index, it.date) for index, it in enumerate(season.events)),
    ]
    empty = "None of its events has finished a round yet."
    return tabulate("Season", season.rows, fields, empty, about=lambda it: it.name)
