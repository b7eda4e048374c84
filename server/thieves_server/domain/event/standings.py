"""Standings, worked out afresh from the rounds that are over.

Points come first, then whichever tie-breaks the format has. Those who are level on everything share a place.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from thieves_protocol.messages.events import Standing

from .state import Entrant, Event, Round


class BuchholzTerm(NamedTuple):
    """What one round adds to an entrant's Buchholz."""

    points: float
    why: str  # for people


def seeding(entrant: Entrant) -> tuple[bool, bool, int, int]:
    """A sort key: listed names in the list's order, then the others by rating and entry, then bots."""
    return bool(entrant.bot), entrant.rating is not None, -(entrant.rating or 0), entrant.number


def halves_of(rounds: Iterable[Round]) -> Counter[int]:
    """The points of everyone who has had a table in a round that is over."""
    halves = Counter[int]()
    for round in rounds:
        for result in (round.results or {}).values():
            halves[result.entrant] += result.halves
    return halves


def rank(
    event: Event, terms: list[dict[int, BuchholzTerm]], count_cards: bool, is_out: Callable[[int], bool]
) -> list[Standing]:
    """Best first; those who share a place are in the order of their seeding. `terms` are by round."""
    halves = halves_of(event.rounds)
    buchholz, home = [0.0] * len(event.entrants), [0] * len(event.entrants)
    for round, added in zip(event.closed_rounds, terms, strict=True):
        for number, term in added.items():
            buchholz[number] += term.points
        for result in (round.results or {}).values():
            home[result.entrant] += result.home

    def merit(entrant: Entrant) -> tuple[int, float, int]:
        cards = home[entrant.number] if count_cards else 0
        return -halves[entrant.number], -buchholz[entrant.number], -cards

    def row(entrant: Entrant, place: int) -> Standing:
        number = entrant.number
        return Standing(
            entrant=number,
            name=entrant.name,
            place=place,
            # Only a whole 0 is left off the wire, which halves the rows while a large event checks in.
            points=halves[number] / 2 if event.rounds else 0,
            buchholz=buchholz[number] if event.rounds else 0,
            home=home[number],
            attendance="out" if event.is_in(number) and is_out(number) else entrant.attendance,
            bot=entrant.bot,
        )

    seated = {player for table in event.rounds[-1].tables for player in table.players} if event.rounds else ()
    ranked, unranked = list[Standing](), list[Standing]()
    places: dict[object, int] = {}  # by merit
    for entrant in sorted(event.listed, key=lambda entrant: (merit(entrant), seeding(entrant))):
        if entrant.number in halves or entrant.number in seated or entrant.attendance == "in":
            ranked.append(row(entrant, places.setdefault(merit(entrant), len(ranked) + 1)))
        else:
            unranked.append(row(entrant, 0))
    return ranked + unranked
