"""Handing out the records of finished races and windows."""

from dataclasses import dataclass

from msgspec.structs import replace

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.records import Record

from ..domain.deal import Revealed
from ..domain.race.replays import deal_record, records, winning_line
from ..domain.race.state import Race
from ..eventlog.kinds import RACE
from ..eventlog.log import RaceLog, WindowLog
from ..runtime.process_pool import ProcessPool
from ..store import key_of
from ..store.base import Store
from . import permissions
from .events.events import Events
from .races.races import Races
from .session import Player
from .windows.windows import Windows

# This many entries take about a millisecond, which is no more than handing them to another process.
_SHORT_LOG = 1000


@dataclass
class Replays:
    store: Store
    races: Races
    windows: Windows
    events: Events
    adviser: ProcessPool

    async def records(self, asker: Player, typed: str) -> list[Record]:
        """By the ID of a race or a window. An attempt's gives its whole window. Raises Refusal."""
        race = await self.races.find_typed(typed)
        window = race.state.setup.window if race.exists else race.id
        if window and (log := await self.windows.find(window)).exists:
            return await self._of_window(asker, log)
        return await self._of_race(asker, race)

    async def _of_race(self, asker: Player, log: RaceLog) -> list[Record]:
        race = log.state if log.exists else None
        # A node may still hold a race whose replay has just expired, so only the store can tell.
        entries = await self.store.read(log.name) if race and race.closed else []
        gone = race is None or (race.closed and not entries)
        if gone and (await self.store.get([key_of.settlement(log.id)]))[0]:
            raise Refusal(RefusalCode.EXPIRED, "this server no longer keeps that race's replay")
        race = race or log.state
        event = await self.events.find(race.setup.event) if race.setup.event else None
        permissions.check_may_replay(asker, race, event.state if event and event.exists else None)
        return await self._records_of(asker, race, entries, race.revealed)

    async def _of_window(self, asker: Player, log: WindowLog) -> list[Record]:
        plan, mine = log.state.plan, await self.windows.attempt(log.id, asker.id)
        await self.windows.check_may_look_back(asker, log, mine)
        if (revealed := log.state.revealed) is None:
            raise Refusal(RefusalCode.NO_REPLAY, "the deal is secret until nobody can still play it")
        rows = (await self.windows.sheet(log, await self.windows.tally(log))).rows
        if mine and mine.played and all(attempt.player != asker.id for attempt, _ in rows):
            rows.append((mine, await self.windows.place(log, mine)))
        found = []
        for attempt, place in rows:
            race = await self.races.find(attempt.race) if attempt.played else None
            # A replay may have expired, or its race been called off.
            if (
                race
                and race.exists
                and race.state.phase == "over"
                and (entries := await self.store.read(race.name))
            ):
                record = (await self._records_of(asker, race.state, entries, revealed))[0]
                found.append(replace(record, race=log.id, place=place))
        deal = deal_record(plan.options, revealed, log.id, plan.date)
        return (found + winning_line(deal, revealed)) or [replace(deal, moves=[])]

    async def _records_of(
        self, asker: Player, race: Race, entries: list[bytes], revealed: Revealed | None
    ) -> list[Record]:
        if len(entries) <= _SHORT_LOG:
            return _records(race, entries, revealed)
        return await self.adviser.run_for(asker.address, asker.id, _records, race, entries, revealed)


def _records(race: Race, entries: list[bytes], revealed: Revealed | None) -> list[Record]:
    return records(race, (RACE.decode(entry)[1:] for entry in entries), revealed)
