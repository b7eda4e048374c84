"""Who meets whom in each format, and how many rounds that takes."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations

from thieves_protocol.errors import Refusal, RefusalCode

from . import facts as f
from .standings import seeding, standings
from .state import Event
from .swiss import Contender

USUAL_ALL_PLAY_ROUNDS = 5
_FEWEST_SWISS_ROUNDS = 3

Tables = tuple[f.Table, ...]


def field(event: Event) -> list[int]:
    """Those who can play the next round, by seeding."""
    alive = set(survivors(event)) if event.plan.format == "knockout" and event.rounds else None
    ready = [entrant for entrant in event.entrants if entrant.attendance == "in"]
    return [it.number for it in sorted(ready, key=seeding) if alive is None or it.number in alive]


def survivors(event: Event) -> list[int]:
    """In a knockout, those of the latest round who have not lost it."""
    round = event.rounds[-1]
    players = (player for table in round.tables for player in table.players)
    return [player for player in players if round.marks is None or round.marks[player].halves]


def draw(event: Event) -> Tables | list[Contender]:
    """The next round's tables, or the field to give to `pair_swiss`. Raises Refusal."""
    players = field(event)
    if len(players) < 2:
        who = f"only {event.entrants[players[0]].name} is" if players else "nobody is"
        where = "left to play" if event.rounds else "checked in"
        raise Refusal(RefusalCode.TOO_FEW, f"no round can start: {who} {where}, and a round needs two")
    match event.plan.format:
        case "all-play":
            return (f.Table(tuple(players)),)
        case "swiss":
            return _contenders(event) if event.rounds else _top_half_against_bottom(players)
        case "round-robin":
            return _round_robin(event, players)
        case "knockout":
            return _next_in_bracket(event) if event.rounds else _bracket(players)


def swiss_tables(event: Event, pairs: list[tuple[int, ...]] | None) -> Tables:
    """What `pair_swiss` gave. Raises Refusal."""
    if pairs is None:
        number = len(event.rounds) + 1
        raise Refusal(
            RefusalCode.NO_PAIRING, f"no pairing exists for round {number} in which no pair meets again"
        )
    return tuple(map(f.Table, pairs))


def planned_rounds(event: Event) -> int:
    """How many rounds the event will have had, as things stand."""
    plan, started = event.plan, len(event.rounds)
    size = max(len(_founders(event) or field(event)), 2)
    to_halve = (size - 1).bit_length()
    match plan.format:
        case "all-play":
            return plan.rounds or USUAL_ALL_PLAY_ROUNDS
        case "swiss":
            return plan.rounds or max(to_halve, min(_FEWEST_SWISS_ROUNDS, size - 1))
        case "knockout":
            return started if started and len(survivors(event)) < 2 else to_halve
        case "round-robin":
            met, players = _met(event), set(field(event))
            to_meet = max((len(players - met[player]) - 1 for player in players), default=0)
            needed = max(_circle_rounds(size), started + to_meet)
            return min(needed, plan.rounds or needed)


def _founders(event: Event) -> list[int]:
    """Those who were in the first round."""
    return sorted(player for round in event.rounds[:1] for table in round.tables for player in table.players)


def _met(event: Event) -> defaultdict[int, set[int]]:
    met: defaultdict[int, set[int]] = defaultdict(set)
    for round in event.rounds:
        for table in round.tables:
            if len(table.players) == 2:
                one, other = table.players
                met[one].add(other)
                met[other].add(one)
    return met


def _top_half_against_bottom(players: list[int]) -> Tables:
    half = len(players) // 2
    pairs = [f.Table((players[rank], players[rank + half])) for rank in range(half)]
    return (*pairs, *(f.Table((player,)) for player in players[2 * half :]))


def _contenders(event: Event) -> list[Contender]:
    met = _met(event)
    byes = Counter(table.players for round in event.rounds for table in round.tables)
    return [
        Contender(number, row.halves, byes[(number,)], frozenset(met[number]))
        for row in standings(event)
        if event.is_in(number := row.entrant.number)
    ]


def _circle_rounds(size: int) -> int:
    return size - 1 + size % 2


def _round_robin(event: Event, players: list[int]) -> Tables:
    """The first round's players keep to the circle method, so a withdrawal gives the rest walkovers.

    Late entrants meet whoever is free, and extra rounds are added for the pairs that are left.
    """
    founders, turn = _founders(event) or sorted(players), len(event.rounds)
    size = _circle_rounds(len(founders))
    tables = []
    if turn < size:
        pairs = [((turn + step) % size, (turn - step) % size) for step in range(1, size // 2 + 1)]
        for one, other in [(turn, size)] * (size < len(founders)) + pairs:
            table = _table(event, sorted((founders[one], founders[other])))
            if len(table.missing) < 2:
                tables.append(table)
    met = _met(event)
    free = set(players).difference(*(table.players for table in tables))
    # Those with most still to meet go first, which keeps the extra rounds few.
    for one, other in combinations(sorted(free, key=lambda player: (len(met[player]), player)), 2):
        if one in free and other in free and other not in met[one]:
            tables.append(f.Table((one, other)))
            free -= {one, other}
    return (*tables, *(f.Table((player,)) for player in sorted(free)))


def _bracket(players: list[int]) -> Tables:
    """The best seeds meet last, and get the byes."""
    ranks = [0]
    while len(ranks) < len(players):
        ranks = [rank for upper in ranks for rank in (upper, 2 * len(ranks) - 1 - upper)]
    pairs = zip(ranks[::2], ranks[1::2], strict=True)
    return tuple(f.Table(tuple(players[rank] for rank in pair if rank < len(players))) for pair in pairs)


def _next_in_bracket(event: Event) -> Tables:
    alive, tables = set(survivors(event)), event.rounds[-1].tables
    return tuple(
        _table(event, (player for player in upper.players + lower.players if player in alive))
        for upper, lower in zip(tables[::2], tables[1::2], strict=True)
    )


def _table(event: Event, due: Iterable[int]) -> f.Table:
    players = tuple(due)
    return f.Table(players, tuple(player for player in players if not event.is_in(player)))
