"""Duels, and what a player can do with any window."""

from dataclasses import dataclass

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.invites import RACE_ID
from thieves_protocol.messages import windows as m
from thieves_protocol.text import quoted

from ..eventlog.log import RaceLog, WindowLog
from ..rules.games import find_game
from ..service import permissions
from ..service.limits import RACE_COST, Limits
from ..service.live.rooms import Rooms
from ..service.session import Session
from ..service.windows.duels import Duels
from ..service.windows.following import WindowFollowers
from ..service.windows.windows import Windows
from .entrants import EntrantHandlers
from .registry import handles


@dataclass
class WindowHandlers:
    limits: Limits
    windows: Windows
    followers: WindowFollowers
    rooms: Rooms
    duels: Duels
    entrants: EntrantHandlers

    @handles(m.Duel, "player", cost=20)
    async def duel(self, session: Session, request: m.Duel) -> None:
        log = await self.duels.place_for(session.player, find_game(request.game).name)
        await self.followers.follow(session, log)

    @handles(m.FollowWindow, "guest", cost=10)
    async def follow_window(self, session: Session, request: m.FollowWindow) -> None:
        log = await self.find(session, request.window)
        if log.state.plan.event and request.seat:
            await self.entrants.follow(session, log.state.plan.event, seat=True)
        else:
            await self.followers.follow(session, log, request.seat)

    @handles(m.Begin, "guest", cost=5)
    async def begin(self, session: Session, request: m.Begin) -> None:
        player, log = session.player, await self.find(session, request.window)
        if log.state.plan.day and not await self.windows.attempt(log.id, player.id):
            self.limits.spend(player, RACE_COST)
        await self.rooms.seat(session, await self.windows.begin(log, player.id, player.name))

    async def find(self, session: Session, typed: str) -> WindowLog:
        """A window that the session's player is in, or a daily race."""
        id, player = typed.strip().lower(), session.player
        if RACE_ID.fullmatch(id) and (log := await self.windows.find(id)).exists:
            if log.state.plan.day:
                permissions.check_role(player, "player")
            if log.state.plan.day or await self.windows.attempt(id, player.id):
                return log
        raise Refusal(RefusalCode.UNKNOWN, f"you are in no challenge or round with the ID {quoted(typed)}")

    async def resume(self, session: Session, race: RaceLog) -> None:
        """Return to my own attempt, also if it has ended meanwhile."""
        await self.followers.follow(session, await self.windows.find(race.state.setup.window))
        if race.state.closed:
            await self.rooms.seat(session, race)

    async def watch(self, session: Session, race: RaceLog) -> None:
        """Watch someone's attempt."""
        log = await self.windows.find(race.state.setup.window)
        mine = await self.windows.attempt(log.id, session.player.id)
        permissions.check_may_see_attempts(log.state, mine)
        permissions.check_may_replay(session.player, log.id, bool(mine), await self.windows.event_of(log))
        self.rooms.show(session, race)
