"""Storing what follows from a closed race: its outcome, careers, history and the leaderboard."""

import time

from msgspec.structs import replace

from thieves_protocol.messages.lobby import PastRace
from thieves_protocol.messages.race import Place

from ...domain.careers import Career, add_race
from ...domain.race import ranking
from ...domain.race.options import MOST_SEATS
from ...domain.race.state import Race
from ...store import stored
from ...store.base import Store
from ...store.stored import Outcome
from .races import is_public, live_keys

_LEADERS_KEPT = 3

Changes = dict[str, bytes | None]


async def settle(store: Store, race: Race) -> Outcome:
    """One commit does it all, and only if the race has no outcome yet; so it happens once."""
    people = {index: seat.who.player for index, seat in enumerate(race.seats) if seat.who.player}
    keys = [stored.outcome(race.id), *map(stored.career, people.values())]
    while True:
        found = await store.get(keys)
        if found[0] is not None:
            return stored.decode(found[0], Outcome)
        changes: Changes = dict.fromkeys(live_keys(race.setup, list(people.values())))
        outcome = Outcome()
        if not race.cancelled:
            careers = [stored.decode(value, Career) if value else Career() for value in found[1:]]
            outcome = _count(race, dict(zip(people, careers, strict=True)), changes)
        changes[stored.outcome(race.id)] = stored.encode(outcome)
        changes[stored.archive(int(time.time()), race.id)] = stored.encode(_expiring_keys(race))
        if await store.commit(dict(zip(keys, found, strict=True)), changes):
            return outcome


def _count(race: Race, before: dict[int, Career], changes: Changes) -> Outcome:
    game, ratings = race.game.name, {}
    for index, career in add_race(before, race).items():
        who = race.seats[index].who
        changes[stored.career(who.player)] = stored.encode(career)
        if race.setup.rated:
            old, new = before[index].skill(game), career.skill(game)
            ratings[index] = new.rating, new.rating - old.rating
            changes[stored.rank(game, old.rating, who.player)] = None
            changes[stored.rank(game, new.rating, who.player)] = stored.encode(new.shown(who.name, game))
    places = [
        replace(place, rating=ratings[place.seat][0], rating_change=ratings[place.seat][1])
        if ratings
        else place
        for place in ranking.places(race)
    ]
    _add_to_history(race, places, changes)
    return Outcome(places, ratings)


def _add_to_history(race: Race, places: list[Place], changes: Changes) -> None:
    tables: dict[int, list[Place]] = {}
    for place in places:
        tables.setdefault(place.table, []).append(place)
    for table in tables.values():
        for position, place in enumerate(table):
            player = race.seats[place.seat].who.player
            if not player:
                continue
            brief = table[:_LEADERS_KEPT] + ([place] if position >= _LEADERS_KEPT else [])
            past = PastRace(
                race=race.id,
                game=race.game.name,
                date=race.setup.date,
                places=table if len(table) <= MOST_SEATS else brief,
                title=race.setup.title,
                number=race.options.deal,
                practice=race.practice,
                rated=race.setup.rated,
            )
            for public_only in {False, is_public(race.setup)}:
                changes[stored.past_race(player, public_only, race.stopped_at, race.id)] = stored.encode(past)


def _expiring_keys(race: Race) -> list[str]:
    return [stored.code(code) for code in (race.setup.join, race.setup.watch) if code]
