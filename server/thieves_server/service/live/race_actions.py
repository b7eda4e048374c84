"""What a connection can do at races: open, join, watch, play, talk, ask for a rematch and leave."""

import asyncio
from collections.abc import Callable
from typing import Literal

from msgspec.structs import replace

from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.invites import make_id
from thieves_protocol.messages.race import Options, Play
from thieves_protocol.messages.session import Notice
from thieves_protocol.records import Record
from thieves_protocol.shuffle import parse_seed
from thieves_protocol.text import clean_chat

from ...domain.deal import Deal
from ...domain.race import commands, waiting
from ...domain.race import facts as f
from ...domain.race.options import bot_occupants, check_options
from ...domain.race.replays import ghost_of
from ...domain.race.state import Race
from ...domain.race.waiting import Absences
from ...eventlog.log import RaceLog
from ...rules.records import set_up
from ...runtime.context import Runtime
from ...runtime.process_pool import ProcessPool
from .. import permissions
from ..accounts.sanctions import Sanctions
from ..accounts.server_key import ServerIdentity
from ..limits import Limits, cost_of
from ..races.races import Races, sequel_id
from ..session import Session
from .rooms import Rooms
from .viewer import Viewer

# Another node's players are heard of within this time.
_PRESENCE_SECONDS = 0.4


class RaceActions:
    """Every method may raise ThievesError."""

    def __init__(
        self,
        runtime: Runtime,
        server: ServerIdentity,
        limits: Limits,
        races: Races,
        rooms: Rooms,
        sanctions: Sanctions,
        adviser: ProcessPool,
    ) -> None:
        self._server, self._limits = server, limits
        self._runtime = runtime
        self._races = races
        self._rooms = rooms
        self._sanctions = sanctions
        self._adviser = adviser

    async def open(
        self,
        session: Session,
        options: Options,
        key: bytes,
        deal: Deal | None = None,
        ghosts: tuple[f.Ghost, ...] = (),
        retry: bool = False,
    ) -> None:
        """The same `key` leads to the same race, so a request that is sent twice opens one."""
        player, terms = session.player, check_options(options)
        source = player.id.encode() + (key or self._runtime.random.randbytes(16))
        # The server's secret is mixed in, so that even a key that can be guessed gives an ID that cannot.
        log = await self._races.find(make_id(self._server.key.pem + source))
        if not log.exists:
            occupants = (f.Occupant(player.id, player.name), *bot_occupants(terms.bots))
            setup = replace(self._races.friendly(log.id, terms, occupants), ghosts=ghosts, retry=retry)
            self._limits.spend_on_game(player, cost_of(terms))
            log = await self._races.open(setup, deal, opener=player.id)
        await self.resume(session, log)

    async def retry(self, session: Session, record: Record, key: bytes, ghost: bool) -> None:
        """Open a practice game on a record's deal."""
        game, _ = set_up(record)
        if record.number is None and record.seed is None:
            raise BadInput("only a deal with a number or a seed can be played again")
        number = "" if record.number is None else str(record.number)
        options = Options(game=game.name, players=1, take_back=record.take_back, deal=number)
        deal = None if number else Deal(seed=parse_seed(record.seed or ""))
        player = session.player
        ghosts = (await self._adviser.run_for(player.address, player.id, ghost_of, record),) if ghost else ()
        await self.open(session, options, key, deal, ghosts, retry=True)

    async def join(self, session: Session, race: str) -> None:
        player = session.player
        log = await self._races.find(race)
        await self._races.join(log, f.Occupant(player.id, player.name))
        await self.resume(session, await self._rooms.latest(log, player.id))

    async def resume(self, session: Session, log: RaceLog) -> None:
        # This is tried before the subscription ends, so that a refusal leaves the session where it was.
        commands.arrive(log.state, session.player.id, session.token)
        session.subscribe(None)
        await self._rooms.seat(session, log)

    async def watch(self, session: Session, race: str, invited: bool) -> None:
        if not invited:
            permissions.check_may_browse(session.player)
        log = await self._races.find_typed(race)
        if invited:
            log = await self._rooms.latest(log, None)
        else:
            permissions.check_may_watch_uninvited(session.player, log.state)
        self._rooms.show(session, log, invited)
        session.subscribe(None)

    async def leave(self, session: Session) -> None:
        viewer = session.visit
        session.subscribe(None)
        session.go_to(None)
        if isinstance(viewer, Viewer) and viewer.seat is not None:
            await self._races.leave(viewer.room.log, session.player.id)

    def play(self, session: Session, request: Play, then: Callable[[Exception | None], None]) -> None:
        """Store a move, answer it with the new board, and call `then`. An error goes to `then` too."""

        def decide(race: Race, now: int) -> f.RaceFact:
            index = commands.held_seat(race, session.player.id, session.token, viewer.seat)
            return commands.play(race, index, request.move, request.step, request.auto, now)

        def ended(error: Exception | None) -> None:
            try:
                viewer.room.answer_move(viewer, None if error else request.id)
            except Exception as failure:
                error = error or failure
            if not error:
                self._limits.load.note_move(began)
                self._runtime.counts["moves"] += 1
            then(error)

        try:
            viewer, began = racer_of(session), self._runtime.clock.monotonic()
            viewer.room.log.submit_then(decide, ended)
            viewer.moving = True
        except Exception as error:
            then(error)

    async def command(self, session: Session, decide: Callable[[Race, str], f.RaceFact | None]) -> None:
        """Store what `decide` makes of the session's race and its player."""
        await racer_of(session).room.log.submit(lambda race, _: decide(race, session.player.id))

    async def end_wait(
        self, session: Session, decide: Callable[[Race, str, Absences], f.RaceFact | None], once: bool = False
    ) -> None:
        """Store each fact that `decide` gives in turn, knowing who is away."""
        room = racer_of(session).room
        seated = {seat.who.player for seat in room.log.state.seats}
        while await room.log.submit(lambda race, _: decide(race, session.player.id, room.absences)):
            if once or room.log.state.phase not in ("waiting", "racing"):
                break
        for player in seated - {seat.who.player for seat in room.log.state.seats}:
            await self._races.forget_seat(room.log, player)

    async def start(self, session: Session) -> None:
        room = racer_of(session).room
        await self.end_wait(session, waiting.start)
        if words := waiting.waits_for(room.log.state, room.absences):
            session.send(Notice(words))

    async def end(self, session: Session, status: Literal["done", "forfeit"]) -> None:
        def decide(race: Race, now: int) -> f.RaceFact | None:
            return commands.end(race, commands.held_seat(race, session.player.id, session.token), status, now)

        await racer_of(session).room.log.submit(decide)

    async def rematch(self, session: Session) -> None:
        old, player = racer_of(session).room.log, session.player
        race, id = old.state, old.state.rematch or sequel_id(old.state, "rematch")
        # This raises any refusal before a race is opened.
        commands.ask_rematch(race, player.id, id)
        me = f.Occupant(player.id, player.name)
        setup = self._races.again(race, id, (me, *bot_occupants(race.options.bots)))
        self._limits.spend_on_game(player, cost_of(race.options))
        log = await self._races.open(setup, opener=player.id)
        await self._races.join(log, me)
        await old.submit(lambda race, _: commands.ask_rematch(race, player.id, id))
        await self.resume(session, log)
        room = racer_of(session).room
        if waiting.withdraw_readiness(log.state, room.absences):
            await asyncio.sleep(_PRESENCE_SECONDS)
            while await log.submit(lambda race, _: waiting.withdraw_readiness(race, room.absences)):
                pass
        await self.command(session, lambda race, player: commands.ready(race, player, True))

    async def say(self, session: Session, typed: str) -> None:
        viewer, player, text = viewer_of(session), session.player, clean_chat(typed)
        await self._sanctions.check_may_speak(player)
        race = viewer.room.log.state
        if (seat := race.seat_of(player.id)) is not None and (person := race.seats[seat].who.person):
            await self._sanctions.check_may_speak(player._replace(id=person))
        await viewer.room.log.submit(lambda race, _: commands.say(race, player.id, player.name, text))


def viewer_of(session: Session) -> Viewer:
    if not isinstance(session.visit, Viewer):
        raise Refusal(RefusalCode.NO_RACE, "you are not at a race")
    return session.visit


def racer_of(session: Session) -> Viewer:
    viewer = viewer_of(session)
    if viewer.seat is None:
        raise Refusal(RefusalCode.NO_SEAT, "you are watching this race, and have no seat in it")
    return viewer
