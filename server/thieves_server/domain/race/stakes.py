"""What a game means for its match and its event, before its result and after."""

from thieves_protocol.text import counted

from .facts import Occupant, Stakes
from .ranking import Standing, match_goes_on, match_leader, match_scores
from .state import Race

LAST_STAGES = {0: "final", 1: "semi-finals", 2: "quarter-finals"}  # by the rounds that follow


def table_title(race: Race, table: int) -> str:
    """For the start of a sentence."""
    if race.setup.stakes is None or race.setup.stakes.third_place is None:
        return f"Table {table + 1}"
    return "The match for third place" if table == race.setup.stakes.third_place else "The final"


def of_round(race: Race) -> str:
    """For all of a round's tables at once."""
    stakes = race.setup.stakes
    if stakes is None:
        return ""
    if stakes.rounds_to_come is None:
        return f"Each {'match' if race.options.best_of > 1 else 'table'} is worth a point."
    if not stakes.rounds_to_come:
        return "This round is the final, and the match for third place."
    return f"The winners go to {_next_stage(stakes)}."


def of_table(race: Race, table: Standing) -> str:
    stakes, seats = race.setup.stakes, [race.seats[index] for index, _ in table]
    over = race.began and all(seat.ended for seat in seats)
    if stakes and not stakes.duels:
        if not over or seats[0].gave_up or len(table) < 2 or table[1][1] == 1:
            return "Each player beaten is worth a point."
        return f"{seats[0].who.name} gets {counted(len(table) - 1, 'point')}."
    if len(seats) != 2 or not (stakes or race.options.best_of > 1):
        return ""
    one, other = match_scores(race, table) if over else (seat.who for seat in seats)
    # In an event, absence from any game loses the whole match.
    walkover = stakes is not None and seats[1].status == "absent"
    if not over or (match_goes_on(one, other, race.setup.game_number, race.options.best_of) and not walkover):
        prize = f"The winner {_prize(race, stakes, table)}." if stakes else ""
        return f"{_match_score(one, other) if race.options.best_of > 1 else ''} {prize}".strip()
    if stakes and seats[0].gave_up and (race.options.best_of == 1 or seats[0].status == "absent"):
        return "Both lose the match."
    winner = seats[0].who if walkover else match_leader(one, other)
    if winner is None:
        if stakes and stakes.rounds_to_come is not None:
            return f"It is level, so the higher seed {_prize(race, stakes, table)}."
        return "A draw: half a point each." if stakes else "The match ends level."
    if stakes is None:
        return f"{winner.name} takes the match, {winner.wins}–{one.wins + other.wins - winner.wins}."
    return f"{winner.name} {_prize(race, stakes, table)}."


def _match_score(one: Occupant, other: Occupant) -> str:
    if one.wins == other.wins:
        return f"The match stands at {one.wins}–{other.wins}."
    ahead, behind = (one, other) if one.wins > other.wins else (other, one)
    return f"{ahead.name} leads the match {ahead.wins}–{behind.wins}."


def _prize(race: Race, stakes: Stakes, table: Standing) -> str:
    """No total is given, since an organiser can correct the earlier rounds at any time."""
    if stakes.rounds_to_come is None:
        return "gets a point"
    if race.seats[table[0][0]].who.table == stakes.third_place:
        return "takes third place"
    return f"goes to {_next_stage(stakes)}" if stakes.rounds_to_come else "takes the title"


def _next_stage(stakes: Stakes) -> str:
    return f"the {LAST_STAGES.get((stakes.rounds_to_come or 0) - 1, 'next round')}"
