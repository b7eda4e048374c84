"""Keeps an event going: pairs its rounds, opens their races, and takes in their results."""

import contextlib
import time

from thieves_protocol.errors import Refusal

from ...domain.event import deals, organising, pairing, schedule
from ...domain.event import facts as f
from ...domain.event.state import Event, Game
from ...domain.event.swiss import Contender, pair_swiss
from ...domain.race import facts as race_facts
from ...domain.race.state import Race
from ...runtime import logging
from ...runtime.process_pool import Thinker
from ...store import stored
from ...store.base import Store
from ..races.races import RaceLog, Races
from .events import EventLog, Registry

_LOOK_AGAIN_AFTER = 300


class Director:
    """Each step may be repeated, run on two nodes at once or be cut short: the event stays due."""

    def __init__(self, store: Store, registry: Registry, races: Races) -> None:
        self._store = store
        self._registry = registry
        self._races = races
        # Its own process, so that a round does not wait behind the search for a deal.
        self._pairer = Thinker(niceness=1, most_waiting=100)

    async def tend(self, id: str) -> int | None:
        """Returns when the event is next due."""
        log = await self._registry.find(id)
        if not log.exists:
            return None
        await self.carry_on(log)
        if schedule.round_is_due(log.state, self._store.now()):
            await self._start_unbidden(log)
        event = log.state
        await self._registry.note_whether_live(event)
        if event.paused and (game := event.game_in_play):
            # A race that waits for its winnable deal cannot be paused yet.
            race = await self._races.find(game.dealt.race)
            if not race.exists or race.state.phase != "paused":
                return self._store.now() + _LOOK_AGAIN_AFTER
        return schedule.next_at(event)

    async def race_closed(self, race: Race) -> None:
        if race.setup.event and (log := await self._registry.find(race.setup.event)).exists:
            await log.submit(lambda event, _: deals.score(event, race))

    async def start_round(self, log: EventLog, number: int, by: f.Stamp | None) -> None:
        """Pair this round, or with 0 the next, unless it has started. Raises Refusal."""
        number = number or len(log.state.rounds) + (log.state.phase != "playing")
        while organising.may_start(before := log.state, number):
            drawn = pairing.draw(before)
            if isinstance(drawn, list):
                drawn = pairing.swiss_tables(before, await self._pairer.run(pair_swiss, drawn))
            if await self._submit_if_unchanged(log, before, f.Paired(by, drawn)):
                logging.info("round started", id=log.id, round=number, tables=len(drawn))

    async def warm_up(self) -> None:
        """Starting the pairing process takes longer than a pairing, so do that while a round is played."""
        with contextlib.suppress(Refusal):
            await self._pairer.run(pair_swiss, [Contender(0, 0, 0, frozenset())])

    async def carry_on(self, log: EventLog) -> None:
        """Do all that is due within the round, and make its race obey the event."""
        while True:
            game = log.state.game_in_play
            if game and await self._steer(log, game):
                # Another node may have stored the opposite meanwhile, and found nothing to undo.
                await log.refresh()
            elif not await log.submit(lambda event, now: schedule.next_step(event, now, int(time.time()))):
                return

    async def _steer(self, log: EventLog, game: Game) -> bool:
        """Returns whether anything was stored."""
        event, race = log.state, await self._races.find(game.dealt.race)
        if not race.exists:
            race = await self._races.open(deals.setup(event, game))
        if race.state.closed:
            return bool(await log.submit(lambda event, _: deals.score(event, race.state)))
        before = race.state
        fact = await race.submit(lambda state, _: deals.bring_into_line(log.state, state))
        if isinstance(fact, race_facts.Reseated):
            await self._move_record(race, before.seats[fact.seat].who.player, fact.player)
        return fact is not None

    async def _move_record(self, race: RaceLog, old: str, new: str) -> None:
        seats = {stored.seat(old, race.id): None, stored.seat(new, race.id): stored.encode("event")}
        await self._store.commit({stored.outcome(race.id): None}, seats)

    async def _start_unbidden(self, log: EventLog) -> None:
        before = log.state
        try:
            await self.start_round(log, len(before.rounds) + 1, None)
        except Refusal as refusal:
            if refusal.code in ("too-few", "no-pairing"):
                await self._submit_if_unchanged(log, before, f.Stuck(refusal.reason))
        await self.carry_on(log)

    @staticmethod
    async def _submit_if_unchanged(log: EventLog, before: Event, fact: f.EventFact) -> bool:
        return bool(await log.submit(lambda event, _: fact if event.revision == before.revision else None))
