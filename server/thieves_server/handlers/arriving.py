"""The requests that lead to a game of any kind: by an invite, by an ID, or by the queue. Also its chat."""

from dataclasses import dataclass

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages import race as m
from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.lobby import Queue, Wait, Waiting

from ..domain.race.facts import Occupant
from ..eventlog.log import RaceLog
from ..rules.games import find_game
from ..service import permissions
from ..service.accounts.invites import Invites
from ..service.events.followers import followed_event
from ..service.live.rooms import Rooms
from ..service.matchmaking.matchmaker import Matchmaker
from ..service.races.races import Races
from ..service.session import Player, Session
from ..store.stored import Grant
from .challenges import ChallengeHandlers
from .entrants import EntrantHandlers
from .racing import RaceHandlers
from .registry import handles
from .windows import WindowHandlers

_RIVAL_WAITS_SECONDS = 600


@dataclass
class ArrivalHandlers:
    invites: Invites
    races: Races
    rooms: Rooms
    matchmaker: Matchmaker
    challenges: ChallengeHandlers
    at_race: RaceHandlers
    at_event: EntrantHandlers
    at_window: WindowHandlers

    @handles(Queue, "player", cost=5)
    async def queue(self, session: Session, request: Queue) -> None:
        await self.matchmaker.queue(session, find_game(request.game).name, request.rival)

    @handles(Wait, "player", cost=5)
    async def wait(self, session: Session, request: Wait) -> Reply:
        game = request.game and find_game(request.game).name
        await self.matchmaker.wait(session, game)
        return Waiting(game)

    @handles(m.Join, "guest")
    async def join(self, session: Session, request: m.Join) -> None:
        grant = await self.invites.look_up(request.code, session.peer.address)
        if grant.opens.endswith("watch"):
            raise Refusal(RefusalCode.WATCH_ONLY, "that invite is for watching and takes no seat")
        if grant.opens.startswith("event"):
            await self.at_event.join(session, grant, request.code, request.me)
        elif grant.opens == "race":
            await self._check_race_invite(session.player, grant, seat=True)
            if grant.challenge:
                await self.challenges.accept(session, grant.target, play=True)
            else:
                player, log = session.player, await self.races.find(grant.target)
                await self.races.join(log, Occupant(player.id, player.name))
                await self.at_race.resume(session, await self.rooms.latest(log, player.id))
                if log.state.phase == "waiting":
                    await self.at_race.tell_others(log.state, player, "joined", _RIVAL_WAITS_SECONDS, log.id)
        else:
            raise Refusal(RefusalCode.BAD_INVITE, "that invite opens no race")

    @handles(m.Resume, "guest")
    async def resume(self, session: Session, request: m.Resume) -> None:
        log = await self.races.find_typed(request.race)
        setup, mine = log.state.setup, log.state.seat_of(session.player.id) is not None
        if mine and setup.event:
            await self.at_event.follow(session, setup.event, seat=True)
        elif mine and setup.window:
            await self.at_window.resume(session, log)
        else:
            await self.at_race.resume(session, log)
            self.matchmaker.came_to(session, log.id)

    @handles(m.Watch, "guest")
    async def watch(self, session: Session, request: m.Watch) -> None:
        if not request.code:
            await self._watch_uninvited(session, await self.races.find_typed(request.race))
            return
        grant = await self.invites.look_up(request.code, session.peer.address)
        if grant.opens.startswith("event"):
            await self.at_event.follow(session, grant.target, request.code, boards=True)
        elif grant.opens.startswith("race"):
            await self._check_race_invite(session.player, grant, seat=False)
            if grant.challenge:
                await self.challenges.accept(session, grant.target, play=False)
            else:
                self.rooms.show(session, await self.rooms.latest(await self.races.find(grant.target), None))
                session.subscribe(None)
        else:
            raise Refusal(RefusalCode.BAD_INVITE, "that invite opens no race")

    @handles(m.Say, "guest")
    async def say(self, session: Session, request: m.Say) -> None:
        if request.event or (session.visit is None and followed_event(session)):
            await self.at_event.say(session, request.text)
        else:
            await self.at_race.say(session, request.text)

    async def _watch_uninvited(self, session: Session, log: RaceLog) -> None:
        if log.exists and log.state.setup.window:
            await self.at_window.watch(session, log)
        else:
            permissions.check_may_browse(session.player)
            permissions.check_may_watch_uninvited(session.player, log.state)
            self.rooms.show(session, log, invited=False)
            session.subscribe(None)

    async def _check_race_invite(self, player: Player, grant: Grant, seat: bool) -> None:
        stranger = player.role == "guest" and grant.target not in player.guest_of
        admitted = await self.invites.admits_guests(grant) if stranger else self.invites.guests
        permissions.check_may_use_race_invite(player, seat, admitted)
