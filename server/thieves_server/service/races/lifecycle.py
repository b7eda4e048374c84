"""What a due race needs: a deal, its deadlines, its bots and par, settling, packing and then forgetting."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from msgspec.structs import replace

from thieves_protocol.times import SECOND

from ...domain.race import deadlines, ranking
from ...domain.race import facts as f
from ...domain.race.state import Race
from ...eventlog.log import RaceLog
from ...runtime import logging
from ...runtime.clock import Clock
from ...store import key_of, stored
from ...store.base import Store
from . import bots
from .deal_pool import DealPool
from .par import Pars
from .races import Races, sequel_id
from .settlement import settle

_LOOK_FOR_A_DEAL_EVERY = 300
# Another look only replaces a search that has died, and nobody waits for par while the race is played.
_LOOK_FOR_PAR_EVERY = 30 * SECOND
_EXPIRED_AT_A_TIME = 200


@dataclass
class Lifecycle:
    """Each step may be repeated, or cut short by a crash: the race stays due until all are done."""

    store: Store
    clock: Clock
    races: Races
    pool: DealPool
    players: bots.Bots
    pars: Pars
    keep_replays: int  # for this many milliseconds, or with 0 for ever
    # Each gets each closed race at least once, before the race counts as settled.
    on_closed: list[Callable[[Race], Awaitable[None]]]

    async def tend(self, log: RaceLog) -> int | None:
        """Returns when the race is next due."""
        if _lacks_deal(log.state) and (deal := await self.pool.take(log.state.game.name, needed=True)):
            await log.submit(lambda race, _: f.Dealt(deal) if _lacks_deal(race) else None)
        while await log.submit(deadlines.overdue):
            pass
        if log.state.phase != "waiting" and not log.state.closed:
            await self.races.note_started(log.state)
        if log.state.closed and not (log.state.settled or log.state.awaits_par):
            await self._settle(log)
        if log.state.archived:
            await self.store.pack(log.name, await self.store.read(log.name))
            return None
        times = [deadline[0]] if (deadline := deadlines.next_deadline(log.state)) else []
        if _lacks_deal(log.state):
            times.append(self.store.now() + _LOOK_FOR_A_DEAL_EVERY)
        if self.players.look_after(log):
            times.append(self.store.now() + bots.LOOK_EVERY)
        if self.pars.look_after(log):
            times.append(self.store.now() + (bots.LOOK_EVERY if log.state.closed else _LOOK_FOR_PAR_EVERY))
        return min(times, default=None)

    async def expire_replays(self) -> None:
        """Forget the moves and invites of the races that ended too long ago."""
        last = key_of.archive(self.clock.date() - self.keep_replays // SECOND, "")
        while self.keep_replays and (found := await self.store.scan(key_of.ARCHIVE, _EXPIRED_AT_A_TIME)):
            for key, value in found:
                if key >= last:
                    return
                log = await self.races.find(key.rpartition("/")[2])
                if log.exists and not log.state.archived:
                    return
                await self.store.pack(log.name, await self.store.read(log.name))
                await self.store.drop(log.name)
                await self.store.commit({}, dict.fromkeys([key, *stored.decode(value, list[str])]))

    async def _settle(self, log: RaceLog) -> None:
        race, next_game = log.state, ""
        settlement = await settle(self.store, race, self.clock.date())
        if ranking.another_game_follows(race):
            next_game = sequel_id(race, "next game")
            setup = self.races.again(race, next_game, tuple(ranking.match_scores(race)))
            number = race.setup.game_number + 1
            await self.races.open(replace(setup, game_number=number, starts_within=deadlines.BETWEEN_GAMES))
        if race.setup.rematch_of:
            await self.races.note_called_off(log, race.setup.rematch_of)
        for hear in self.on_closed:
            await hear(race)
        settled = f.Settled(settlement.ratings, next_game)
        if await log.submit(lambda race, _: None if race.settled else settled):
            logging.info("race settled", race=race.id, phase=race.phase)


def _lacks_deal(race: Race) -> bool:
    return race.deal is None and not race.closed
