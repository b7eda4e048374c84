"""Handing out finished races' records, and forgetting them when they expire."""

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.records import Record
from thieves_protocol.times import SECOND

from ...domain.deal import Revealed
from ...domain.event.state import Event
from ...domain.race.replays import records
from ...domain.race.state import Race
from ...eventlog.kinds import EVENT, RACE
from ...eventlog.log import RaceLog
from ...eventlog.runner import Runner
from ...runtime.clock import Clock
from ...runtime.process_pool import ProcessPool
from ...store import key_of, stored
from .. import permissions
from ..session import Player
from .races import Races

_EXPIRED_AT_A_TIME = 200
# This many entries take about a millisecond, which is no more than handing them to another process.
_SHORT_LOG = 1000


class Replays:
    """They are kept for `keep` milliseconds, or with 0 for ever."""

    def __init__(self, runner: Runner, clock: Clock, races: Races, adviser: ProcessPool, keep: int) -> None:
        self._runner, self._store = runner, runner.store
        self._clock = clock
        self._races = races
        self._adviser = adviser
        self._keep = keep

    async def records(self, asker: Player, log: RaceLog) -> list[Record]:
        """Raises Refusal."""
        race = log.state if log.exists else None
        # A node may still hold a race whose replay has just expired, so only the store can tell.
        entries = await self._store.read(log.name) if race and race.closed else []
        gone = race is None or (race.closed and not entries)
        if gone and (await self._store.get([key_of.settlement(log.id)]))[0]:
            raise Refusal(RefusalCode.EXPIRED, "this server no longer keeps that race's replay")
        race = race or log.state
        permissions.check_may_replay(asker, race, await self._event_of(race.setup.event))
        return await self.records_of(asker, race, entries, race.revealed)

    async def records_of(
        self, asker: Player, race: Race, entries: list[bytes], revealed: Revealed | None
    ) -> list[Record]:
        if len(entries) <= _SHORT_LOG:
            return _records(race, entries, revealed)
        return await self._adviser.run_for(asker.address, asker.id, _records, race, entries, revealed)

    async def _event_of(self, id: str) -> Event | None:
        log = await self._runner.open(EVENT, id) if id else None
        return log.state if log and log.exists else None

    async def expire(self) -> None:
        """Forget the moves and invites of the races that ended too long ago."""
        last = key_of.archive(self._clock.date() - self._keep // SECOND, "")
        while self._keep and (found := await self._store.scan(key_of.ARCHIVE, _EXPIRED_AT_A_TIME)):
            for key, value in found:
                if key >= last:
                    return
                log = await self._races.find(key.rpartition("/")[2])
                if log.exists and not log.state.archived:
                    return
                await self._store.pack(log.name, await self._store.read(log.name))
                await self._store.drop(log.name)
                await self._store.commit({}, dict.fromkeys([key, *stored.decode(value, list[str])]))


def _records(race: Race, entries: list[bytes], revealed: Revealed | None) -> list[Record]:
    return records(race, (RACE.decode(entry)[1:] for entry in entries), revealed)
