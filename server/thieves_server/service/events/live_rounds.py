"""Playing each of an event's deals as one race, with all its tables on one clock."""

from dataclasses import dataclass

from ...domain.event import deals
from ...domain.event.state import Entrant, Event, RoundDeal
from ...domain.race.facts import Reseated
from ...eventlog.log import EventLog, RaceLog
from ...store import key_of, stored
from ..live.rooms import Rooms
from ..live.viewer import Viewer
from ..races.races import Races
from .venue import EventFollower, Venue


@dataclass
class LiveRounds(Venue[RaceLog]):
    races: Races
    rooms: Rooms

    async def find(self, deal: RoundDeal) -> RaceLog:
        return await self.races.find(deal.dealt.race)

    async def steer(self, log: EventLog, deal: RoundDeal) -> bool:
        event, race = log.state, await self.find(deal)
        if not race.exists:
            race = await self.races.open(deals.setup(event, deal))
        if race.state.closed:
            if race.state.awaits_par:
                # Its result waits for par too, and the next deal would take the players away before it came.
                return False
            return bool(await log.submit(lambda event, _: deals.score(event, race.state)))
        before = race.state
        fact = await race.submit(lambda state, _: deals.bring_into_line(log.state, state))
        if isinstance(fact, Reseated):
            old, new = (key_of.seat(it, race.id) for it in (before.seats[fact.seat].who.player, fact.player))
            await self.races.store.commit(
                {key_of.settlement(race.id): None}, {old: None, new: stored.encode("event")}
            )
        return fact is not None

    async def lead(self, follower: EventFollower, event: Event, log: RaceLog) -> None:
        race, session = log.state, follower.session
        me, seats = event.entrant_of(session.player.id), event.deal.dealt.seats if event.deal else ()
        if isinstance(session.visit, Viewer):
            session.visit.room.flush(session.visit)
        if follower.seat and race.seat_of(session.player.id) is not None:
            follower.led_to = race.id
            await self.rooms.seat(session, log)
        elif follower.seat and me and not race.closed and any(it == me.number for _, it in seats):
            # The event has given this player a seat that the race has yet to hear of.
            return
        elif not follower.boards:
            follower.led_to = race.id
            session.go_to(None)
        elif not race.still_has(session.player.id):
            follower.led_to = race.id
            self.rooms.show(session, log)

    async def check_not_begun(self, deal: RoundDeal, entrant: Entrant) -> None:
        if (race := await self.find(deal)).exists:
            deals.check_no_show(deal, race.state, entrant)

    async def has_yet_to_pause(self, deal: RoundDeal) -> bool:
        """A race that waits for its winnable deal cannot be paused yet."""
        race = await self.find(deal)
        return not race.exists or race.state.phase != "paused"
