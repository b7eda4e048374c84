"""Bringing sessions to races, and on to the next game or the rematch."""

import asyncio

from thieves_protocol.errors import Refusal
from thieves_protocol.messages.session import Notice

from ...domain.race import commands, rematch, waiting
from ...domain.race.policy import is_public
from ...domain.race.state import Race
from ...eventlog.log import RaceLog
from ...runtime.context import Runtime
from .. import permissions
from ..limits import Limits, cost_of
from ..races.races import Races
from ..session import Session
from .presence import Presence
from .room import Room
from .viewer import Viewer

# Another node's players are heard of within this time.
_PRESENCE_SECONDS = 0.4


class Rooms:
    def __init__(self, runtime: Runtime, limits: Limits, races: Races, presence: Presence) -> None:
        self._races = races
        self._presence = presence
        self._runtime = runtime
        self._limits = limits
        self._rooms: dict[str, Room] = {}
        presence.listeners.append(self._crowd_changed)

    def __len__(self) -> int:
        return len(self._rooms)

    async def seat(self, session: Session, log: RaceLog) -> None:
        """Give the session its player's seat, which any other connection loses. Raises Refusal."""
        player = session.player.id
        fact = commands.arrive(log.state, player, session.token)
        if fact and log.state.seats[fact.seat].connection:
            self._limits.count_return(session, log.name)
        await log.submit(lambda race, _: commands.arrive(race, player, session.token))
        index = commands.held_seat(log.state, player, session.token)
        if not session.closed:
            self._room(log).seat(session, index)

    async def seat_in_rematch(self, session: Session, old: RaceLog) -> None:
        """Take the session to a race's rematch, ready. Raises Refusal."""
        player = session.player
        self._limits.spend_on_game(player, cost_of(old.state.options))
        log = await self._races.join_rematch(old, player.id, player.name)
        session.subscribe(None)
        await self.seat(session, log)
        if not isinstance(session.visit, Viewer):
            return
        room = session.visit.room
        if waiting.withdraw_readiness(log.state, room.absences):
            await asyncio.sleep(_PRESENCE_SECONDS)
            while await log.submit(lambda race, _: waiting.withdraw_readiness(race, room.absences)):
                pass
        await log.submit(lambda race, _: commands.ready(race, player.id, True))

    def show(self, session: Session, log: RaceLog, invited: bool = True) -> None:
        """Make the session a spectator. Raises Refusal."""
        permissions.check_may_spectate(session.player, log.state)
        if not session.closed:
            self._room(log).show(session, invited)

    async def latest(self, log: RaceLog, player: str | None) -> RaceLog:
        """Where an invite leads by now, through next games and rematches. None is for a spectator."""
        while sequel := _next_game(log.state) or (
            log.state.rematch if player else _agreed_rematch(log.state)
        ):
            later = await self._races.find(sequel)
            if not later.exists or (player and later.state.seat_of(player) is None):
                break
            log = later
        return log

    def look_at_clock(self, now: int) -> None:
        for room in [it for it in self._rooms.values() if it.needs_clock]:
            room.look_at_clock(now)

    def _room(self, log: RaceLog) -> Room:
        if log.id not in self._rooms:
            self._rooms[log.id] = Room(log, self._runtime, self._presence, self._lead_on, self._close)
        return self._rooms[log.id]

    def _close(self, room: Room) -> None:
        del self._rooms[room.log.id]

    def _crowd_changed(self, race: str) -> None:
        if room := self._rooms.get(race):
            room.crowd_changed()

    def _lead_on(self, viewer: Viewer) -> None:
        race, session = viewer.room.log.state, viewer.session
        if session.subscription:
            session.subscription.race_changed(race)
        if sequel := _sequel(race, spectating=viewer.seat is None):
            session.later(lambda: self._move_on(viewer, sequel))
        elif _offer_is_accepted(viewer):
            session.later(lambda: self._keep_offer(viewer))

    async def _keep_offer(self, viewer: Viewer) -> None:
        session, old = viewer.session, viewer.room.log
        if session.visit is viewer and _offer_is_accepted(viewer):
            try:
                await self.seat_in_rematch(session, old)
            except Refusal as refusal:
                await old.submit(lambda race, _: rematch.withdraw(race, session.player.id))
                session.send(Notice(refusal.reason, refusal.code))

    async def _move_on(self, viewer: Viewer, sequel: str) -> None:
        log, session = await self._races.find(sequel), viewer.session
        if session.visit is not viewer or not log.exists:
            return
        viewer.room.flush(viewer)
        if viewer.seat is not None:
            await self.seat(session, log)
        elif log.state.seat_of(session.player.id) is None and (viewer.invited or is_public(log.state.setup)):
            self.show(session, log, viewer.invited)


def _offer_is_accepted(viewer: Viewer) -> bool:
    race = viewer.room.log.state
    offered = viewer.seat is not None and race.seats[viewer.seat].wish == "offered"
    return offered and bool(race.rematch) and not race.archived


def _sequel(race: Race, spectating: bool) -> str:
    return _next_game(race) or (_agreed_rematch(race) if spectating and not race.archived else "")


def _next_game(race: Race) -> str:
    return race.settled.next_game if race.settled else ""


def _agreed_rematch(race: Race) -> str:
    return race.rematch if all(seat.rematch or seat.who.bot for seat in race.seats) else ""
