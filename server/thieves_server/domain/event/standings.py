"""Standings, worked out afresh from the rounds that are over.

Points come first, then whichever tie-breaks the format has. Those who are level on everything share a place.
"""

from collections.abc import Iterable
from typing import NamedTuple

from .state import Entrant, Event, Round


class Row(NamedTuple):
    entrant: Entrant
    place: int  # 0 for someone who has not been in any round and is not checked in
    halves: int
    buchholz: int  # in halves
    home: int


class BuchholzTerm(NamedTuple):
    """What one round adds to an entrant's Buchholz."""

    halves: int
    opponent: int | None  # None for a bye
    missed: int = 0  # rounds for which the opponent was not paired


def seeding(entrant: Entrant) -> tuple[bool, bool, int, int]:
    """A sort key: listed names in the list's order, then the others by rating and entry, then bots."""
    return bool(entrant.bot), entrant.rating is not None, -(entrant.rating or 0), entrant.number


def halves_of(rounds: Iterable[Round]) -> dict[int, int]:
    """The points of everyone who has had a table in a round that is over."""
    halves: dict[int, int] = {}
    for round in rounds:
        for result in (round.results or {}).values():
            halves[result.entrant] = halves.get(result.entrant, 0) + result.halves
    return halves


def rank(event: Event, terms_by_round: list[dict[int, BuchholzTerm]], count_cards: bool) -> list[Row]:
    """Best first; those who share a place are in the order of their seeding."""
    halves = halves_of(event.rounds)
    buchholz, home = [0] * len(event.entrants), [0] * len(event.entrants)
    for round, terms in zip(event.closed_rounds, terms_by_round, strict=True):
        for number, term in terms.items():
            buchholz[number] += term.halves
        for result in (round.results or {}).values():
            home[result.entrant] += result.home

    def merit(entrant: Entrant) -> tuple[int, int, int]:
        cards = home[entrant.number] if count_cards else 0
        return -halves.get(entrant.number, 0), -buchholz[entrant.number], -cards

    seated = {player for table in event.rounds[-1].tables for player in table.players} if event.rounds else ()
    ranked, unranked = list[Row](), list[Row]()
    for entrant in sorted(event.listed, key=lambda entrant: (merit(entrant), seeding(entrant))):
        number = entrant.number
        if number in halves or number in seated or entrant.attendance == "in":
            level = ranked and merit(ranked[-1].entrant) == merit(entrant)
            place = ranked[-1].place if level else len(ranked) + 1
            ranked.append(Row(entrant, place, halves.get(number, 0), buchholz[number], home[number]))
        else:
            unranked.append(Row(entrant, 0, 0, 0, 0))
    return ranked + unranked
