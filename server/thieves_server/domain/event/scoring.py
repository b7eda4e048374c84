"""What every format's scoring starts from. Whoever is absent or forfeits scores no points and no cards."""

from ..race.facts import Occupant
from . import facts as f
from .state import Event

# Points are counted in halves.
WIN, DRAW = 2, 1

Scores = dict[int, f.Score]


def counted_deals(event: Event) -> list[Scores]:
    """The scores of the latest round's deals that are over and not void, by entrant."""
    return [
        {score.entrant: score for score in deal.scored.scores}
        for deal in event.rounds[-1].deals
        if deal.scored and deal.scored.scores and not deal.voided
    ]


def tally(player: int, table: f.Table, deals: list[Scores]) -> Occupant:
    """The games that a player has won at a table of two, and their cards home in all."""
    wins = home = 0
    for scores in deals:
        if player in scores and took_part(mine := scores[player]):
            wins += any(mine.place < scores[other].place for other in table.players)
            home += mine.home
    return Occupant(str(player), "", wins=wins, earlier_home=home)


def took_part(score: f.Score) -> bool:
    return score.status not in ("forfeit", "absent")
