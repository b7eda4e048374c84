"""What a due race needs: a deal, its deadlines, its bots, settling and, in the end, packing."""

import time
from collections.abc import Awaitable, Callable

from msgspec.structs import replace

from thieves_protocol.invites import make_id
from thieves_protocol.times import SECOND

from ...domain.race import deadlines, ranking
from ...domain.race import facts as f
from ...domain.race.state import Race
from ...runtime import logging
from ...store import stored
from ...store.base import Store
from . import bots
from .deal_pool import Pool
from .races import RACE, RaceLog, Races, again
from .settlement import settle

_LOOK_FOR_A_DEAL_EVERY = 300
_EXPIRED_AT_A_TIME = 200


class Upkeep:
    """Each step may be repeated, or cut short by a crash: the race stays due until all are done."""

    def __init__(self, store: Store, races: Races, pool: Pool, players: bots.Bots) -> None:
        # Called with a closed race before it counts as settled, at least once.
        self.on_closed: list[Callable[[Race], Awaitable[None]]] = []
        self._store = store
        self._races = races
        self._pool = pool
        self._bots = players

    async def tend(self, id: str) -> int | None:
        """Returns when the race is next due."""
        log = await self._races.find(id)
        if not log.exists:
            return None
        if _lacks_deal(log.state) and (deal := await self._pool.take(log.state.game.name, needed=True)):
            await log.submit(lambda race, _: f.Dealt(deal) if _lacks_deal(race) else None)
        while await log.submit(deadlines.overdue):
            pass
        if log.state.closed and not log.state.settled:
            await self._settle(log)
        if log.state.archived:
            await self._store.pack(log.name, await self._store.read(log.name))
            return None
        times = [deadline[0]] if (deadline := deadlines.next_deadline(log.state)) else []
        if _lacks_deal(log.state):
            times.append(self._store.now() + _LOOK_FOR_A_DEAL_EVERY)
        if self._bots.look_after(log):
            times.append(self._store.now() + bots.LOOK_EVERY)
        return min(times, default=None)

    async def expire_replays(self, keep: int) -> None:
        """Forget the moves and invites of races that ended more than `keep` milliseconds ago."""
        last = stored.archive(int(time.time()) - keep // SECOND, "")
        while found := await self._store.scan(stored.ARCHIVE, _EXPIRED_AT_A_TIME):
            for key, value in found:
                if key >= last:
                    return
                log = await self._races.find(key.rpartition("/")[2])
                if log.exists and not log.state.archived:
                    return
                await self._store.pack(log.name, await self._store.read(log.name))
                await self._store.drop(RACE.log_name(log.id))
                await self._store.commit({}, dict.fromkeys([key, *stored.decode(value, list[str])]))

    async def _settle(self, log: RaceLog) -> None:
        race, next_game = log.state, ""
        outcome = await settle(self._store, race)
        if ranking.another_game_follows(race):
            next_game = make_id(f"{race.id} next game".encode())
            setup = again(race, next_game, tuple(ranking.match_scores(race)))
            number = race.setup.game_number + 1
            await self._races.open(replace(setup, game_number=number, starts_within=deadlines.BETWEEN_GAMES))
        for hook in self.on_closed:
            await hook(race)
        if await log.submit(lambda race, _: None if race.settled else f.Settled(outcome.ratings, next_game)):
            logging.info("race settled", race=race.id, phase=race.phase)


def _lacks_deal(race: Race) -> bool:
    return race.deal is None and not race.closed
