"""The records of a window's games, which wait until nobody can still play."""

from msgspec.structs import replace

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.records import Record

from ...domain.race.replays import deal_record, winning_line
from ...eventlog.log import WindowLog
from ...store.base import Store
from ..races.races import Races
from ..races.replays import Replays
from ..session import Player
from .windows import Windows


class WindowReplays:
    def __init__(self, store: Store, races: Races, replays: Replays, windows: Windows) -> None:
        self._store, self._races, self._replays, self._windows = store, races, replays, windows

    async def records(self, asker: Player, typed: str) -> list[Record]:
        """By the ID of a race or a window. An attempt's gives its whole window. Raises Refusal."""
        race = await self._races.find_typed(typed)
        window = race.state.setup.window if race.exists else race.id
        if window and (log := await self._windows.find(window)).exists:
            return await self._of_window(asker, log)
        return await self._replays.records(asker, race)

    async def _of_window(self, asker: Player, log: WindowLog) -> list[Record]:
        plan, mine = log.state.plan, await self._windows.attempt(log.id, asker.id)
        await self._windows.check_may_look_back(asker, log, mine)
        if (revealed := log.state.revealed) is None:
            raise Refusal(RefusalCode.NO_REPLAY, "the deal is secret until nobody can still play it")
        rows = (await self._windows.sheet(log, await self._windows.tally(log))).rows
        if mine and mine.played and all(attempt.player != asker.id for attempt, _ in rows):
            rows.append((mine, await self._windows.place(log, mine)))
        found = []
        for attempt, place in rows:
            race = await self._races.find(attempt.race) if attempt.played else None
            # A replay may have expired, or its race been called off.
            if (
                race
                and race.exists
                and race.state.phase == "over"
                and (entries := await self._store.read(race.name))
            ):
                record = (await self._replays.records_of(asker, race.state, entries, revealed))[0]
                found.append(replace(record, race=log.id, place=place))
        deal = deal_record(plan.options, revealed, log.id, plan.date)
        return (found + winning_line(deal, revealed)) or [replace(deal, moves=[])]
