"""Challenges, daily races, and beginning an attempt at any window."""

from dataclasses import dataclass

from thieves_protocol.messages import windows as m
from thieves_protocol.messages.base import Ok, Reply

from ..service.events.entrant_actions import EntrantActions
from ..service.session import Session
from ..service.windows.challenges import Challenges
from ..service.windows.dailies import Dailies
from ..service.windows.following import WindowFollowers
from ..service.windows.window_actions import WindowActions
from .registry import handles


@dataclass
class WindowHandlers:
    window_actions: WindowActions
    followers: WindowFollowers
    challenges: Challenges
    dailies: Dailies
    entrant_actions: EntrantActions

    @handles(m.OpenChallenge, cost=10)
    async def open_challenge(self, session: Session, request: m.OpenChallenge) -> Reply:
        await self.challenges.open(session, request)
        return Ok()

    @handles(m.ChallengeBack, cost=20)
    async def challenge_back(self, session: Session, request: m.ChallengeBack) -> Reply:
        await self.challenges.open_return(session, await self.window_actions.find(session, request.window))
        return Ok()

    @handles(m.CloseChallenge, cost=5)
    async def close_challenge(self, session: Session, request: m.CloseChallenge) -> Reply:
        await self.challenges.close(session.player, await self.window_actions.find(session, request.window))
        return Ok()

    @handles(m.Daily, cost=10)
    async def daily(self, session: Session, request: m.Daily) -> Reply:
        await self.dailies.follow(session, request.game, request.day)
        return Ok()

    @handles(m.GetCalendar, cost=20)
    async def get_calendar(self, session: Session, request: m.GetCalendar) -> Reply:
        return await self.dailies.calendar(session.player, request.game, request.month)

    @handles(m.FollowWindow, cost=10)
    async def follow_window(self, session: Session, request: m.FollowWindow) -> Reply:
        log = await self.window_actions.find(session, request.window)
        if log.state.plan.event and request.seat:
            await self.entrant_actions.follow(session, log.state.plan.event, seat=True)
        else:
            await self.followers.follow(session, log, request.seat)
        return Ok()

    @handles(m.Begin, cost=5)
    async def begin(self, session: Session, request: m.Begin) -> Reply:
        await self.window_actions.begin(session, await self.window_actions.find(session, request.window))
        return Ok()

    @handles(m.GetTurns, cost=20)
    async def get_turns(self, session: Session, request: m.GetTurns) -> Reply:
        return await self.window_actions.turns(session.player)
