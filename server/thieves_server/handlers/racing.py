"""Opening, joining, playing and watching races."""

import asyncio
from dataclasses import dataclass
from functools import partial

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages import race as m
from thieves_protocol.messages.base import Ok, Reply
from thieves_protocol.messages.lobby import Queue, Retry
from thieves_protocol.records import parse_record

from ..domain.race import commands, waiting
from ..rules.games import find_game
from ..service import permissions
from ..service.accounts.invites import Invites
from ..service.events.entrant_actions import EntrantActions
from ..service.events.followers import followed_event
from ..service.live.race_actions import RaceActions, viewer_of
from ..service.matchmaking.matchmaker import Matchmaker
from ..service.races.races import Races
from ..service.session import Player, Session
from ..service.windows.challenges import Challenges
from ..service.windows.window_actions import WindowActions
from ..store.stored import Grant
from .registry import handles


@dataclass
class RaceHandlers:
    invites: Invites
    races: Races
    race_actions: RaceActions
    matchmaker: Matchmaker
    # The invites and races of events and windows come by the same requests.
    entrant_actions: EntrantActions
    challenges: Challenges
    window_actions: WindowActions

    @handles(m.OpenRace, cost=5)
    async def open_race(self, session: Session, request: m.OpenRace) -> Reply:
        await self.race_actions.open(session, request.options, request.key)
        return Ok()

    @handles(Retry, cost=5)
    async def retry(self, session: Session, request: Retry) -> Reply:
        await self.race_actions.retry(session, parse_record(request.record), request.key, request.ghost)
        return Ok()

    @handles(Queue, cost=5)
    async def queue(self, session: Session, request: Queue) -> Reply:
        await self.matchmaker.queue(session, find_game(request.game).name)
        return Ok()

    @handles(m.Join)
    async def join(self, session: Session, request: m.Join) -> Reply:
        grant = await self.invites.look_up(request.code, session.peer.address)
        if grant.opens.endswith("watch"):
            raise Refusal(RefusalCode.WATCH_ONLY, "that invite is for watching and takes no seat")
        if grant.opens.startswith("event"):
            await self.entrant_actions.join(session, grant, request.code, request.me)
        elif grant.opens == "race":
            await self._check_race_invite(session.player, grant, seat=True)
            if grant.challenge:
                await self.challenges.accept(session, grant.target, play=True)
            else:
                await self.race_actions.join(session, grant.target)
        else:
            raise Refusal(RefusalCode.BAD_INVITE, "that invite opens no race")
        return Ok()

    @handles(m.Resume)
    async def resume(self, session: Session, request: m.Resume) -> Reply:
        log = await self.races.find_typed(request.race)
        setup, mine = log.state.setup, log.state.seat_of(session.player.id) is not None
        if mine and setup.event:
            await self.entrant_actions.follow(session, setup.event, seat=True)
        elif mine and setup.window:
            await self.window_actions.resume(session, log)
        else:
            await self.race_actions.resume(session, log)
        return Ok()

    @handles(m.Watch)
    async def watch(self, session: Session, request: m.Watch) -> Reply:
        grant = await self.invites.look_up(request.code, session.peer.address) if request.code else None
        if (
            grant is None
            and (log := await self.races.find_typed(request.race)).exists
            and log.state.setup.window
        ):
            await self.window_actions.watch(session, log)
        elif grant is None:
            await self.race_actions.watch(session, request.race, invited=False)
        elif grant.opens.startswith("event"):
            await self.entrant_actions.follow(session, grant.target, request.code, boards=True)
        elif grant.opens.startswith("race"):
            await self._check_race_invite(session.player, grant, seat=False)
            if grant.challenge:
                await self.challenges.accept(session, grant.target, play=False)
            else:
                await self.race_actions.watch(session, grant.target, invited=True)
        else:
            raise Refusal(RefusalCode.BAD_INVITE, "that invite opens no race")
        return Ok()

    @handles(m.Focus, cost=2)
    async def focus(self, session: Session, request: m.Focus) -> Reply:
        viewer = viewer_of(session)
        viewer.room.focus(viewer, request.seats)
        return Ok()

    @handles(m.Leave)
    async def leave(self, session: Session, request: m.Leave) -> Reply:
        await self.race_actions.leave(session)
        return Ok()

    @handles(m.Ready)
    async def ready(self, session: Session, request: m.Ready) -> Reply:
        await self.race_actions.command(
            session, lambda race, player: commands.ready(race, player, request.ready)
        )
        return Ok()

    @handles(m.Start)
    async def start(self, session: Session, request: m.Start) -> Reply:
        await self.race_actions.start(session)
        return Ok()

    @handles(m.Cancel)
    async def cancel(self, session: Session, request: m.Cancel) -> Reply:
        await self.race_actions.end_wait(session, waiting.cancel)
        return Ok()

    @handles(m.FreeSeat)
    async def free_seat(self, session: Session, request: m.FreeSeat) -> Reply:
        decide = partial(waiting.free_seat, index=request.seat, name=request.name)
        await self.race_actions.end_wait(session, decide, once=True)
        return Ok()

    @handles(m.Play)
    async def play(self, session: Session, request: m.Play) -> None:
        """For the moves that `Connection._take_move` leaves, such as one queued behind another request."""
        outcome: asyncio.Future[Exception | None] = asyncio.get_running_loop().create_future()
        self.race_actions.play(session, request, outcome.set_result)
        if error := await asyncio.shield(outcome):
            raise error

    @handles(m.Done)
    async def done(self, session: Session, request: m.Done) -> Reply:
        await self.race_actions.end(session, "done")
        return Ok()

    @handles(m.Forfeit)
    async def forfeit(self, session: Session, request: m.Forfeit) -> Reply:
        await self.race_actions.end(session, "forfeit")
        return Ok()

    @handles(m.Hurry)
    async def hurry(self, session: Session, request: m.Hurry) -> Reply:
        await self.race_actions.end_wait(session, waiting.hurry)
        return Ok()

    @handles(m.Rematch, cost=5)
    async def rematch(self, session: Session, request: m.Rematch) -> Reply:
        await self.race_actions.rematch(session)
        return Ok()

    @handles(m.Say)
    async def say(self, session: Session, request: m.Say) -> Reply:
        if request.event or (session.visit is None and followed_event(session)):
            await self.entrant_actions.say(session, request.text)
        else:
            await self.race_actions.say(session, request.text)
        return Ok()

    async def _check_race_invite(self, player: Player, grant: Grant, seat: bool) -> None:
        stranger = player.role == "guest" and grant.target not in player.guest_of
        admitted = await self.invites.admits_guests(grant) if stranger else self.invites.guests
        permissions.check_may_use_race_invite(player, seat, admitted)
