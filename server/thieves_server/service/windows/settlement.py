"""Storing what follows from a window that nobody can still play: careers, ratings and history."""

from functools import partial
from itertools import groupby

from msgspec.structs import replace

from ...domain.careers import Career, Duellist, Totals, add_game, after_duel
from ...domain.window import attempts
from ...domain.window.attempts import Attempt
from ...domain.window.state import Window
from ...store import key_of
from ...store.base import Store
from ...store.transaction import Transaction, update
from ..races.settlement import history_entry, store_career

_AT_A_TIME = 100

_Table = list[tuple[Attempt, int]]


async def count_games(store: Store, window: Window, everyone: list[Attempt], date: int) -> None:
    """An attempt is marked in the commit that counts it, so this may be repeated, on any node."""
    for _, rows in groupby(attempts.ranked(everyone), lambda row: row[0].table):
        table = [row for row in rows if row[0].played]
        people = [it for it, _ in table if it.has_account and not it.counted]
        for first in range(0, len(people), _AT_A_TIME):
            await update(store, partial(_count, window, table, people[first : first + _AT_A_TIME], date))


async def _count(
    window: Window, table: _Table, people: list[Attempt], date: int, records: Transaction
) -> None:
    plan, game = window.plan, window.plan.options.game
    keys = {
        it.player: (key_of.attempt(plan.id, it.player), key_of.career(it.person or it.player))
        for it in people
    }
    await records.read(*(key for pair in keys.values() for key in pair))
    if (now := await records.get(keys[people[0].player][0], Attempt)) is None or now.counted:
        return
    before = {player: await records.get(key, Career) or Career() for player, (_, key) in keys.items()}
    blank = Totals(game=game, kind=plan.kind)
    placings = {it.player: attempts.placing(it, place) for it, place in table}
    # Two who happen to be alone in a daily race have not met.
    seen = list(placings.values()) if plan.seats else []
    after = {
        it.player: add_game(before[it.player], blank, placings[it.player], seen, it.par) for it in people
    }
    if plan.rated and len(people) == 2:
        one, other = (Duellist(it.player, after[it.player], place, it.moved) for it, place in table)
        after[one.player], after[other.player] = after_duel(one, other, game, date)
    for it in people:
        owner = it.person or it.player
        rating = store_career(owner, it.name, game, before[it.player], after[it.player], records.changes)
        records.put(keys[it.player][0], replace(it, counted=True, rating=rating))


def history(window: Window, everyone: list[Attempt]) -> dict[str, bytes]:
    """An entry in the private history of each person who played. A daily's history is its calendar."""
    plan, ranked, entries = window.plan, attempts.ranked(everyone), {}
    if plan.kind == "challenge" and sum(it.played for it in everyone) == 1:
        ranked = [(it, 0) for it, _ in ranked]
    for _, rows in groupby(ranked, lambda row: row[0].table):
        seats = [(it, attempts.placing(it, place)) for it, place in rows]
        table = [placing for _, placing in seats]
        for attempt, mine in seats:
            if attempt.played and not attempt.bot:
                key = key_of.past_race(attempt.person or attempt.player, False, window.finished_at, plan.id)
                entries[key] = history_entry(plan, table, mine)
    return entries
