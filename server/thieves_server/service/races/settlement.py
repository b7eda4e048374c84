"""Storing what follows from a closed race: its places, careers, history and the leaderboard."""

from msgspec.structs import replace

from thieves_protocol.messages.windows import LONGEST_WINDOW
from thieves_protocol.times import SECOND

from ...domain.careers import Career, add_race
from ...domain.race import ranking
from ...domain.race.options import MOST_SEATS
from ...domain.race.policy import is_public
from ...domain.race.state import Race
from ...store import stored
from ...store.base import Store
from ...store.stored import HistoryEntry, Settlement
from .races import live_keys

_LEADERS_KEPT = 3

Changes = dict[str, bytes | None]


async def settle(store: Store, race: Race, date: int) -> Settlement:
    """One commit does it all, and only if the race is not settled yet, so it happens once."""
    people = {index: seat.who.owner for index, seat in enumerate(race.seats) if seat.who.has_account}
    keys = [stored.settlement(race.id), *map(stored.career, people.values())]
    while True:
        found = await store.get(keys)
        if found[0] is not None:
            return stored.decode(found[0], Settlement)
        changes: Changes = dict.fromkeys(live_keys(race.setup, [seat.who.player for seat in race.seats]))
        settlement = Settlement()
        if race.policy.tallied and not race.cancelled:
            careers = [stored.decode(value, Career) if value else Career() for value in found[1:]]
            settlement = _count(race, dict(zip(people, careers, strict=True)), changes)
        changes[stored.settlement(race.id)] = stored.encode(settlement)
        kept_from = date + LONGEST_WINDOW // SECOND * race.policy.shares_deal
        changes[stored.archive(kept_from, race.id)] = stored.encode(_expiring_keys(race))
        if await store.commit(dict(zip(keys, found, strict=True)), changes):
            return settlement


def _count(race: Race, before: dict[int, Career], changes: Changes) -> Settlement:
    game, ratings = race.game.name, {}
    for index, career in add_race(before, race).items():
        who = race.seats[index].who
        changes[stored.career(who.owner)] = stored.encode(career)
        if race.counts_for_rating(who.table):
            old, new = before[index].skill(game), career.skill(game)
            ratings[index] = new.rating, new.rating - old.rating
            row = new.shown(who.name, game)
            changes[stored.rank(old.shown(who.name, game), who.owner)] = None
            changes[stored.rank(row, who.owner)] = stored.encode(row)
    places = [
        replace(place, rating=ratings[place.seat][0], rating_change=ratings[place.seat][1])
        if place.seat in ratings
        else place
        for place in ranking.places(race)
    ]
    _add_to_history(race, places, changes)
    return Settlement(places, ratings)


def _add_to_history(race: Race, places: list[ranking.Placing], changes: Changes) -> None:
    for table in ranking.by_table(places):
        for position, place in enumerate(table):
            player = race.seats[place.seat].who.owner
            if not race.seats[place.seat].who.has_account:
                continue
            brief = table[:_LEADERS_KEPT] + ([place] if position >= _LEADERS_KEPT else [])
            past = HistoryEntry(
                race=race.id,
                game=race.game.name,
                date=race.setup.date,
                places=table if len(table) <= MOST_SEATS else brief,
                title=race.setup.title,
                number=race.options.deal,
                practice=race.policy.practice,
                rated=place.rating is not None,
            )
            for public_only in {False, is_public(race.setup)}:
                changes[stored.past_race(player, public_only, race.stopped_at, race.id)] = stored.encode(past)


def _expiring_keys(race: Race) -> list[str]:
    return [stored.code(code) for code in (race.setup.join, race.setup.watch) if code]
