"""Handing out the records of finished races and windows."""

from dataclasses import dataclass

from msgspec.structs import replace

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages.lobby import GetReplay, Replay
from thieves_protocol.records import Record

from ..domain.deal import Revealed
from ..domain.race.replays import deal_record, records, winning_line
from ..domain.race.state import Race
from ..eventlog.kinds import RACE
from ..eventlog.log import RaceLog, WindowLog
from ..runtime.process_pool import ProcessPool
from ..service import permissions
from ..service.accounts import names
from ..service.events.events import Events
from ..service.races.races import Races
from ..service.session import Player, Session
from ..service.windows.windows import Windows
from ..store import key_of
from ..store.base import Store
from .registry import handles

# This many entries take about a millisecond, which is no more than handing them to another process.
_SHORT_LOG = 1000


@dataclass
class ReplayHandlers:
    store: Store
    races: Races
    windows: Windows
    events: Events
    adviser: ProcessPool

    @handles(GetReplay, "guest", cost=20, slow=True)
    async def get_replay(self, session: Session, request: GetReplay) -> Replay:
        """By the ID of a race or a window. An attempt's gives its whole window."""
        race = await self.races.find_typed(request.race)
        window = race.state.setup.window if race.exists else race.id
        if window and (log := await self.windows.find(window)).exists:
            found = await self._of_window(session.player, log)
        else:
            found = await self._of_race(session.player, race)
        renamed = await names.renamed(self.store, [it.player for it in found if not it.solution])
        return Replay(found, {now: then for then, now in renamed.items() if now != then})

    async def _of_race(self, asker: Player, log: RaceLog) -> list[Record]:
        race = log.state if log.exists else None
        # A node may still hold a race whose replay has just expired, so only the store can tell.
        entries = await self.store.read(log.name) if race and race.closed else []
        gone = race is None or (race.closed and not entries)
        if gone and (await self.store.get([key_of.settlement(log.id)]))[0]:
            raise Refusal(RefusalCode.EXPIRED, "this server no longer keeps that race's replay")
        race = race or log.state
        event = await self.events.state_of(race.setup.event)
        permissions.check_may_replay(asker, race.id, race.seat_of(asker.id) is not None, event)
        return await self._records_of(asker, race, entries, race.revealed)

    async def _of_window(self, asker: Player, log: WindowLog) -> list[Record]:
        plan, mine = log.state.plan, await self.windows.attempt(log.id, asker.id)
        permissions.check_may_replay(asker, log.id, bool(mine), await self.events.state_of(plan.event))
        if (revealed := log.state.revealed) is None:
            raise Refusal(RefusalCode.NO_REPLAY, "the deal is secret until nobody can still play it")
        rows = (await self.windows.sheet(log, await self.windows.tally(log))).rows
        if mine and mine.played and all(attempt.player != asker.id for attempt, _ in rows):
            rows.append((mine, await self.windows.place(log, mine)))
        found = []
        for attempt, place in rows:
            race = await self.races.state_of(attempt.race) if attempt.played else None
            # A replay may have expired, or its race been called off.
            if race and race.phase == "over" and (entries := await self.store.read(RACE.log_name(race.id))):
                record = (await self._records_of(asker, race, entries, revealed))[0]
                found.append(replace(record, race=log.id, place=place))
        deal = deal_record(plan.options, revealed, log.id, plan.date)
        return (found + winning_line(deal, revealed)) or [replace(deal, moves=[])]

    async def _records_of(
        self, asker: Player, race: Race, entries: list[bytes], revealed: Revealed | None
    ) -> list[Record]:
        if len(entries) <= _SHORT_LOG:
            return _records(race, entries, revealed)
        return await asker.run_in(self.adviser, _records, race, entries, revealed)


def _records(race: Race, entries: list[bytes], revealed: Revealed | None) -> list[Record]:
    return records(race, (RACE.decode(entry)[1:] for entry in entries), revealed)
