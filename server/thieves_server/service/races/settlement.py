"""Storing what follows from a closed race: its places, careers, history and the leaderboard."""

from msgspec.structs import replace

from thieves_protocol.messages.windows import LONGEST_WINDOW
from thieves_protocol.times import SECOND

from ...domain.careers import Career, add_race
from ...domain.race import featuring, ranking
from ...domain.race.facts import Settled, Setup
from ...domain.race.options import MOST_SEATS
from ...domain.race.policy import is_public
from ...domain.race.ranking import Placing
from ...domain.race.state import Race
from ...domain.window.state import Plan
from ...store import key_of, stored
from ...store.base import Store
from ...store.stored import HistoryEntry, Settlement
from ...store.transaction import Records, Transaction, update
from .races import live_keys

_LEADERS_KEPT = 3


async def settle(store: Store, race: Race, date: int) -> Settlement:
    """One commit does it all, and only if the race is not settled yet, so it happens once."""
    people = {index: seat.who.owner for index, seat in enumerate(race.seats) if seat.who.has_account}
    key, career_keys = key_of.settlement(race.id), {index: key_of.career(it) for index, it in people.items()}

    async def settle_once(records: Transaction) -> Settlement:
        await records.read(key, *career_keys.values())
        if earlier := await records.get(key, Settlement):
            return earlier
        records.changes |= dict.fromkeys(live_keys(race.setup, [seat.who.player for seat in race.seats]))
        settlement = Settlement()
        if race.policy.tallied and not race.cancelled:
            careers = {index: await records.get(it, Career) or Career() for index, it in career_keys.items()}
            settlement = _count(race, careers, records.changes)
        records.put(key, settlement)
        kept_from = date + LONGEST_WINDOW // SECOND * race.policy.shares_deal
        expiring = [key_of.code(code) for code in (race.setup.join, race.setup.watch) if code]
        if featuring.may_rerun(race):
            expiring.append(key_of.past_public(race.stopped_at, race.id))
            records.put(expiring[-1], sum(seat.step for seat in race.seats))
        records.put(key_of.archive(kept_from, race.id), expiring)
        return settlement

    return await update(store, settle_once)


def store_career(
    player: str, name: str, game: str, before: Career, after: Career, changes: Records
) -> tuple[int, int] | None:
    """Returns the new rating and its change, if the game was rated."""
    changes[key_of.career(player)] = stored.encode(after)
    old, new = before.skill(game), after.skill(game)
    if new.races == old.races:
        return None
    changes[key_of.rank(old.shown(name, game), player)] = None
    changes[key_of.rank(new.shown(name, game), player)] = stored.encode(new.shown(name, game))
    return new.rating, new.rating - old.rating


def history_entry(of: Setup | Plan, table: list[Placing], mine: Placing, practice: bool = False) -> bytes:
    """For a race or a window. Of a crowded table, only the leaders and the player are kept."""
    brief = table[:_LEADERS_KEPT] + [it for it in table[_LEADERS_KEPT:] if it is mine]
    entry = HistoryEntry(
        race=of.id,
        game=of.options.game,
        date=of.date,
        places=table if len(table) <= MOST_SEATS else brief,
        title=of.title,
        number=of.options.deal,
        practice=practice,
        rated=mine.rating is not None,
    )
    return stored.encode(entry)


def _count(race: Race, before: dict[int, Career], changes: Records) -> Settlement:
    game, ratings = race.game.name, {}
    for index, career in add_race(before, race).items():
        who = race.seats[index].who
        if rating := store_career(who.owner, who.name, game, before[index], career, changes):
            ratings[index] = rating
    places = ranking.places(replace(race, settled=Settled(ratings)))
    _add_to_history(race, places, changes)
    return Settlement(places, ratings)


def _add_to_history(race: Race, places: list[Placing], changes: Records) -> None:
    for table in ranking.by_table(places):
        for place in table:
            if (who := race.seats[place.seat].who).has_account:
                past = history_entry(race.setup, table, place, race.policy.practice)
                for public_only in {False, is_public(race.setup)}:
                    changes[key_of.past_race(who.owner, public_only, race.stopped_at, race.id)] = past
