"""Opening, joining, playing and watching races."""

import secrets
from collections.abc import Callable
from typing import Literal

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.invites import RACE_ID, make_id
from thieves_protocol.messages import race as m
from thieves_protocol.messages.base import Ok, Reply
from thieves_protocol.messages.lobby import Queue
from thieves_protocol.text import clean_chat, quoted

from ..app.node import Node
from ..domain.race import commands
from ..domain.race import facts as f
from ..domain.race.options import bot_entrants, check_options
from ..domain.race.state import Race
from ..rules.games import find_game
from ..service.accounts import access
from ..service.live.room import Guest
from ..service.races.races import RaceLog, again, friendly, is_public
from ..service.session import Session
from .events import follow, join_event
from .registry import check_standing, handles


@handles(m.OpenRace, "player", cost=5)
async def open_race(node: Node, session: Session, request: m.OpenRace) -> Reply:
    return await open_for(node, session, check_options(request.options), request.key)


async def open_for(
    node: Node, session: Session, options: m.Options, key: bytes, deal: f.Deal | None = None
) -> Reply:
    player = session.player
    log = await node.races.find(make_id(player.id.encode() + (key or secrets.token_bytes(16))))
    if not log.exists:
        await node.races.check_room_for(player.id, "practice" if options.players == 1 else "race")
        entrants = (f.Entrant(player.id, player.name), *bot_entrants(options.bots))
        log = await node.races.open(friendly(log.id, options, entrants), deal)
    return await _seat(node, session, log)


@handles(m.Join, "guest")
async def join(node: Node, session: Session, request: m.Join) -> Reply:
    ticket = await node.accounts.look_up(request.code, session.peer.address)
    if ticket.opens.endswith("watch"):
        raise Refusal(RefusalCode.WATCH_ONLY, "that invite is for watching and takes no seat")
    if ticket.opens.startswith("event"):
        return await join_event(node, session, ticket, request.code)
    if ticket.opens != "race":
        raise Refusal(RefusalCode.BAD_INVITE, "that invite opens no race")
    check_standing(session, "player")
    log = await node.races.find(ticket.target)
    await node.races.join(log, f.Entrant(session.player.id, session.player.name))
    return await _seat(node, session, await node.rooms.latest(log, session.player.id))


@handles(m.Resume, "guest")
async def resume(node: Node, session: Session, request: m.Resume) -> Reply:
    log = await find_race(node, request.race)
    if log.state.setup.event and log.state.seat_of(session.player.id) is not None:
        return await follow(node, session, await node.events.find(log.state.setup.event), seat=True)
    return await _seat(node, session, log)


@handles(m.Watch, "guest")
async def watch(node: Node, session: Session, request: m.Watch) -> Reply:
    if request.code:
        ticket = await node.accounts.look_up(request.code, session.peer.address)
        if ticket.opens.startswith("event"):
            return await follow(node, session, await node.events.find(ticket.target), boards=True)
        if ticket.opens not in ("race", "race-watch"):
            raise Refusal(RefusalCode.BAD_INVITE, "that invite opens no race")
        check_standing(session, "watcher")
        log = await node.rooms.latest(await node.races.find(ticket.target), None)
    else:
        check_standing(session, "watcher")
        log = await find_race(node, request.race)
        if not is_public(log.state.setup) and log.state.seat_of(session.player.id) is None:
            raise Refusal(RefusalCode.PRIVATE, "that race is private: watch it with its watch invite")
    node.rooms.show(session, log)
    session.pursue(None)
    return Ok()


@handles(Queue, "player", cost=5)
async def queue(node: Node, session: Session, request: Queue) -> Reply:
    await node.matchmaker.queue(session, find_game(request.game).name)
    return Ok()


@handles(m.Focus, "guest", cost=2)
async def focus(node: Node, session: Session, request: m.Focus) -> Reply:
    guest_of(session).room.focus(session, request.seats)
    return Ok()


@handles(m.Leave, "guest")
async def leave(node: Node, session: Session, request: m.Leave) -> Reply:
    guest = session.visit
    session.pursue(None)
    session.go_to(None)
    if isinstance(guest, Guest) and guest.seat is not None:
        await node.races.leave(guest.room.log, session.player.id)
    return Ok()


@handles(m.Ready, "guest")
async def ready(node: Node, session: Session, request: m.Ready) -> Reply:
    return await _command(session, lambda race, player: commands.ready(race, player, request.ready))


@handles(m.Start, "guest")
async def start(node: Node, session: Session, request: m.Start) -> Reply:
    return await _command(session, commands.close_seats)


@handles(m.Cancel, "guest")
async def cancel(node: Node, session: Session, request: m.Cancel) -> Reply:
    return await _command(session, commands.cancel)


@handles(m.Play, "guest")
async def play(node: Node, session: Session, request: m.Play) -> None:
    guest = racer_of(session)

    def decide(race: Race, now: int) -> f.RaceFact:
        index = commands.held_seat(race, session.player.id, session.token, guest.seat)
        return commands.play(race, index, request.move, request.step, request.auto, now)

    # The room sends the board, so that it keeps its place among the race's other news.
    guest.answering = request.id
    try:
        await guest.room.log.submit(decide)
    finally:
        guest.answering = 0
    node.counts["moves"] += 1


@handles(m.Done, "guest")
async def done(node: Node, session: Session, request: m.Done) -> Reply:
    return await _end(session, "done")


@handles(m.Forfeit, "guest")
async def forfeit(node: Node, session: Session, request: m.Forfeit) -> Reply:
    return await _end(session, "forfeit")


@handles(m.Hurry, "guest")
async def hurry(node: Node, session: Session, request: m.Hurry) -> Reply:
    return await _command(session, commands.hurry)


@handles(m.Rematch, "player", cost=5)
async def rematch(node: Node, session: Session, request: m.Rematch) -> Reply:
    old, player = racer_of(session).room.log, session.player
    race, id = old.state, make_id(f"{old.id} rematch".encode())
    commands.ask_rematch(race, player.id, id)
    me = f.Entrant(player.id, player.name)
    await node.races.check_room_for(player.id, "practice" if race.practice else "race")
    log = await node.races.open(again(race, id, (me, *bot_entrants(race.options.bots))))
    await node.races.join(log, me)
    await old.submit(lambda race, _: commands.ask_rematch(race, player.id, id))
    await _seat(node, session, log)
    return await _command(session, lambda race, player: commands.ready(race, player, True))


@handles(m.Say, "guest")
async def say(node: Node, session: Session, request: m.Say) -> Reply:
    guest, player, text = guest_of(session), session.player, clean_chat(request.text)
    if not node.chatter.take(player.id):
        raise Refusal(RefusalCode.CHATTY, "you are chatting too fast: wait a moment")
    if await access.is_muted(node.store, player.id):
        raise Refusal(RefusalCode.MUTED, "an organiser has muted you")
    await guest.room.log.submit(lambda race, _: commands.say(race, player.id, player.name, text))
    return Ok()


async def find_race(node: Node, typed: str) -> RaceLog:
    if not RACE_ID.fullmatch(id := typed.strip().lower()):
        raise Refusal(RefusalCode.UNKNOWN, f"{quoted(typed)} is not a race's ID")
    return await node.races.find(id)


def guest_of(session: Session) -> Guest:
    if not isinstance(session.visit, Guest):
        raise Refusal(RefusalCode.NO_RACE, "you are not at a race")
    return session.visit


def racer_of(session: Session) -> Guest:
    guest = guest_of(session)
    if guest.seat is None:
        raise Refusal(RefusalCode.NO_SEAT, "you are watching this race, and have no seat in it")
    return guest


async def _seat(node: Node, session: Session, log: RaceLog) -> Reply:
    # Before the pursuit is dropped: a refusal should leave the session where it was.
    commands.arrive(log.state, session.player.id, session.token)
    session.pursue(None)
    await node.rooms.seat(session, log)
    return Ok()


async def _command(session: Session, decide: Callable[[Race, str], f.RaceFact | None]) -> Reply:
    await racer_of(session).room.log.submit(lambda race, _: decide(race, session.player.id))
    return Ok()


async def _end(session: Session, status: Literal["done", "forfeit"]) -> Reply:
    def decide(race: Race, now: int) -> f.RaceFact | None:
        return commands.end(race, commands.held_seat(race, session.player.id, session.token), status, now)

    await racer_of(session).room.log.submit(decide)
    return Ok()
