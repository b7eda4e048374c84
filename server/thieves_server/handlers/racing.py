"""At a race: opening one, getting ready, playing, and asking for a rematch."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from msgspec.structs import replace

from thieves_protocol.errors import BadInput
from thieves_protocol.messages import race as m
from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.lobby import Retry
from thieves_protocol.messages.session import Notice
from thieves_protocol.records import parse_record
from thieves_protocol.shuffle import RANDOM_DEALS, parse_seed
from thieves_protocol.text import clean_chat

from ..domain.deal import Deal
from ..domain.news import Tiding
from ..domain.race import commands, rematch, waiting
from ..domain.race import facts as f
from ..domain.race.options import bot_occupants, check_options
from ..domain.race.replays import catch_up, ghost_of, legal_moves_of
from ..domain.race.state import Race
from ..domain.race.waiting import Absences
from ..domain.shapes import recast
from ..eventlog.log import RaceLog
from ..rules.records import set_up
from ..runtime.context import Runtime
from ..runtime.process_pool import ProcessPool
from ..service.accounts.sanctions import Sanctions
from ..service.accounts.server_key import ServerIdentity
from ..service.limits import MOVES_A_UNIT, Limits, cost_of
from ..service.live.rooms import Rooms
from ..service.live.viewer import Viewer, racer_of, viewer_of
from ..service.news.inboxes import Inboxes
from ..service.races.races import Races
from ..service.session import Player, Session
from .registry import ANSWERED, handles

_OFFER_NEWS_SECONDS = 60


@dataclass
class RaceHandlers:
    runtime: Runtime
    server: ServerIdentity
    limits: Limits
    races: Races
    rooms: Rooms
    sanctions: Sanctions
    adviser: ProcessPool
    inboxes: Inboxes

    @handles(m.OpenRace, "player", cost=5)
    async def open_race(self, session: Session, request: m.OpenRace) -> None:
        await self._open(session, request.options, request.key)

    @handles(m.DealAgain, "player", cost=5)
    async def deal_again(self, session: Session, request: m.DealAgain) -> None:
        log = await self.races.find_typed(request.race)
        await log.submit(lambda race, now: commands.end_practice(race, session.player.id, now))
        options = recast(log.state.options, m.Options)
        if request.same:
            ghosts, retry = log.state.setup.ghosts, log.state.setup.retry or not options.deal
            await self._open(session, options, request.key, log.state.deal, ghosts, retry)
        else:
            proven = options.winnable or options.prefer_winnable
            number = "" if proven else str(self.runtime.random.randint(1, RANDOM_DEALS))
            await self._open(session, replace(options, deal=number), request.key)

    @handles(Retry, "player", cost=5)
    async def retry(self, session: Session, request: Retry) -> None:
        record = parse_record(request.record)
        game, _ = set_up(record)
        if record.number is None and record.seed is None:
            raise BadInput("only a deal with a number or a seed can be played again")
        number = "" if record.number is None else str(record.number)
        # Preferring a winnable deal is for the new one that a client offers afterwards.
        options = m.Options(
            game=game.name, players=1, take_back=record.take_back, deal=number, prefer_winnable=True
        )
        deal = None if number else Deal(seed=parse_seed(record.seed or ""))
        ghosts = (await session.player.run_in(self.adviser, ghost_of, record),) if request.ghost else ()
        played = await session.player.run_in(self.adviser, legal_moves_of, record) if request.played else ()
        await self._open(session, options, request.key, deal, ghosts, retry=True, played=played)

    @handles(m.Focus, "guest", cost=2)
    async def focus(self, session: Session, request: m.Focus) -> None:
        viewer = viewer_of(session)
        viewer.room.focus(viewer, request.seats)

    @handles(m.Leave, "guest")
    async def leave(self, session: Session, request: m.Leave) -> None:
        viewer = session.visit
        session.subscribe(None)
        session.go_to(None)
        if isinstance(viewer, Viewer) and viewer.seat is not None:
            await self.races.leave(viewer.room.log, session.player.id)

    @handles(m.Ready, "guest")
    async def ready(self, session: Session, request: m.Ready) -> None:
        log = racer_of(session).room.log
        await log.submit(lambda race, _: commands.ready(race, session.player.id, request.ready))

    @handles(m.Start, "guest")
    async def start(self, session: Session, request: m.Start) -> None:
        room = racer_of(session).room
        await self._end_wait(session, waiting.start)
        if words := waiting.waits_for(room.log.state, room.absences):
            session.send(Notice(words, "waiting"))

    @handles(m.Cancel, "guest")
    async def cancel(self, session: Session, request: m.Cancel) -> None:
        await self._end_wait(session, waiting.cancel)

    @handles(m.FreeSeat, "guest")
    async def free_seat(self, session: Session, request: m.FreeSeat) -> None:
        await self._end_wait(
            session, partial(waiting.free_seat, index=request.seat, name=request.name), once=True
        )

    @handles(m.Hurry, "guest")
    async def hurry(self, session: Session, request: m.Hurry) -> None:
        await self._end_wait(session, waiting.hurry)

    def play(self, session: Session, request: m.Play, then: Callable[[Exception | None], None]) -> None:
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
                self.limits.load.note_move(began)
                self.runtime.counts["moves"] += 1
            then(error)

        try:
            viewer, began = racer_of(session), self.runtime.clock.monotonic()
            viewer.room.log.submit_then(decide, ended)
            viewer.moving = True
        except Exception as error:
            then(error)

    @handles(m.Play, "guest")
    async def play_in_turn(self, session: Session, request: m.Play) -> Reply:
        """For the moves that `Connection._take_move` leaves, such as one queued behind another request."""
        outcome: asyncio.Future[Exception | None] = asyncio.get_running_loop().create_future()
        self.play(session, request, outcome.set_result)
        if error := await asyncio.shield(outcome):
            raise error
        return ANSWERED

    @handles(m.Done, "guest")
    async def done(self, session: Session, request: m.Done) -> None:
        await _end(session, "done")

    @handles(m.Forfeit, "guest")
    async def forfeit(self, session: Session, request: m.Forfeit) -> None:
        await _end(session, "forfeit")

    @handles(m.Rematch, "player", cost=5)
    async def rematch(self, session: Session, request: m.Rematch) -> None:
        room, player = racer_of(session).room, session.player
        if request.answer == "no":
            await self.races.decline_rematch(room.log, player.id, room.absences.away)
            return
        if request.answer == "yes":
            await room.log.submit(lambda race, _: rematch.offer(race, player.id, room.absences.away))
            if not rematch.is_awaited(room.log.state, player.id, ()):
                # A client that is still at the result puts this away by itself.
                await self.tell_others(room.log.state, player, "rematch", _OFFER_NEWS_SECONDS)
        if rematch.is_awaited(room.log.state, player.id, room.absences.away) or request.answer == "now":
            await self.rooms.seat_in_rematch(session, room.log)

    async def tell_others(self, race: Race, of: Player, code: str, seconds: int, slot: str = "") -> None:
        others = [it.who.player for it in race.seats if it.who.has_account and it.who.player != of.id]
        id, until = f"{race.id} {code} {of.id}", self.runtime.clock.date() + seconds
        await self.inboxes.tell(others, Tiding(id, code, race.id, until, {"name": of.name}, slot))

    async def say(self, session: Session, typed: str) -> None:
        log, player, text = viewer_of(session).room.log, session.player, clean_chat(typed)
        person = next((it.who.person for it in log.state.seats if it.who.player == player.id), "")
        await self.sanctions.check_may_speak(player.id, person)
        await log.submit(lambda race, _: commands.say(race, player.id, player.name, text))

    async def resume(self, session: Session, log: RaceLog) -> None:
        # This is tried before the subscription ends, so that a refusal leaves the session where it was.
        commands.arrive(log.state, session.player.id, session.token)
        session.subscribe(None)
        await self.rooms.seat(session, log)

    async def _open(
        self,
        session: Session,
        options: m.Options,
        key: bytes,
        deal: Deal | None = None,
        ghosts: tuple[f.Ghost, ...] = (),
        retry: bool = False,
        played: Sequence[str] = (),
    ) -> None:
        """The same `key` leads to the same race, so a request that is sent twice opens one."""
        player, terms = session.player, check_options(options)
        # The moves are part of the ID, so that no key can lead them into a game that was not opened for them.
        moves = f"after {' '.join(played)}:" if played else ""
        source = (moves + player.id).encode() + (key or self.runtime.random.randbytes(16))
        log = await self.races.find(self.server.secret_id(source))
        if not log.exists:
            occupants = (f.Occupant(player.id, player.name), *bot_occupants(terms.bots))
            setup = replace(self.races.friendly(log.id, terms, occupants), ghosts=ghosts, retry=retry)
            self.limits.spend_on_game(
                player, cost_of(terms, dealt=deal is not None) + len(played) // MOVES_A_UNIT
            )
            log = await self.races.open(setup, deal, opener=player.id)
        # The seat is given only afterwards, so that no move of the player's comes between these.
        while await log.submit(partial(catch_up, played)):
            pass
        await self.resume(session, log)

    async def _end_wait(
        self, session: Session, decide: Callable[[Race, str, Absences], f.RaceFact | None], once: bool = False
    ) -> None:
        """Store each fact that `decide` gives in turn, knowing who is away."""
        room = racer_of(session).room
        seated = {seat.who.player for seat in room.log.state.seats}
        while await room.log.submit(lambda race, _: decide(race, session.player.id, room.absences)):
            if once or room.log.state.phase not in ("waiting", "racing"):
                break
        for player in seated - {seat.who.player for seat in room.log.state.seats}:
            await self.races.forget_seat(room.log, player)


async def _end(session: Session, status: Literal["done", "forfeit"]) -> None:
    def decide(race: Race, now: int) -> f.RaceFact | None:
        return commands.end(race, commands.held_seat(race, session.player.id, session.token), status, now)

    await racer_of(session).room.log.submit(decide)
